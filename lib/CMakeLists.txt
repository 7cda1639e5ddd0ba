pybind11_add_module(_kernels MODULE NO_EXTRAS module.cc bind_arrays.cc bind_front_ends.cc bind_spectrogram.cc
    bind_rings.cc bind_regions.cc bind_bursts.cc bind_series.cc bind_symbols.cc bind_sync.cc)
# As one unit, since pybind11's headers take most of the time to compile.
set_target_properties(_kernels PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(_kernels PRIVATE -O3 -fno-math-errno -fno-trapping-math -fopenmp-simd)

# One source, compiled for each instruction set; module.cc picks among them at run time.
function(add_kernels target)
    add_library(kernels_${target} OBJECT kernels.cc)
    set_target_properties(kernels_${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
    target_compile_definitions(kernels_${target} PRIVATE WFM_TARGET=${target})
    target_compile_options(kernels_${target} PRIVATE
        -O3 -Wall -Wextra -fno-math-errno -fno-trapping-math -ffp-contract=fast -fopenmp-simd ${ARGN}
        "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
    target_link_libraries(_kernels PRIVATE kernels_${target})
endfunction()

add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    add_kernels(avx2 -mavx2 -mfma -mtune=skylake)
    add_kernels(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
endif()

install(TARGETS _kernels LIBRARY DESTINATION ${WFM_PACKAGE_DIR}/core)
