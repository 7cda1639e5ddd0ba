# One build for `pip install .` (which sets SKBUILD) and for `cmake && make install`.
cmake_minimum_required(VERSION 3.18)
project(gr-wfm LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

if(NOT SKBUILD AND NOT Python_EXECUTABLE)
    # The python3 on PATH need not be the one that GNU Radio was built for.
    execute_process(COMMAND sh ${PROJECT_SOURCE_DIR}/cmake/find-gnuradio-python
        OUTPUT_VARIABLE Python_EXECUTABLE OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT Python_EXECUTABLE)
        unset(Python_EXECUTABLE)
    endif()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
    OUTPUT_VARIABLE pybind11_HINT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 2.9 CONFIG REQUIRED HINTS ${pybind11_HINT})

if(SKBUILD)
    set(WFM_PACKAGE_DIR gnuradio/wfm)
else()
    execute_process(
        COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/cmake/python_dir.py ${CMAKE_INSTALL_PREFIX}
        OUTPUT_VARIABLE default_python_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT GR_PYTHON_DIR)
        set(GR_PYTHON_DIR ${default_python_dir})
    endif()
    message(STATUS "gnuradio.wfm goes to ${GR_PYTHON_DIR}, for ${Python_EXECUTABLE}")
    set(WFM_PACKAGE_DIR ${GR_PYTHON_DIR}/gnuradio/wfm)
    configure_file(cmake/wfm.in wfm @ONLY)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/wfm DESTINATION bin)
    install(DIRECTORY grc/ DESTINATION share/gnuradio/grc/blocks)
    install(DIRECTORY examples/ DESTINATION share/gnuradio/examples/wfm PATTERN __pycache__ EXCLUDE)
endif()

add_subdirectory(lib)
if(NOT SKBUILD)
    enable_testing()
    add_subdirectory(tests/blocks)
endif()
install(DIRECTORY python/wfm/ DESTINATION ${WFM_PACKAGE_DIR}
    PATTERN __pycache__ EXCLUDE PATTERN *.so EXCLUDE)
install(DIRECTORY grc/ DESTINATION ${WFM_PACKAGE_DIR}/grc)
