# `ctest` runs the blocks' tests on the build tree, without installing.
set(modules ${PROJECT_BINARY_DIR}/test_modules)
add_custom_target(test_modules ALL
    COMMAND ${CMAKE_COMMAND} -E remove_directory ${modules}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/python/wfm ${modules}/gnuradio/wfm
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:_kernels> ${modules}/gnuradio/wfm/core)
add_dependencies(test_modules _kernels)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    string(REPLACE test_ qa_ name ${name})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT PYTHONPATH=${modules})
endforeach()
