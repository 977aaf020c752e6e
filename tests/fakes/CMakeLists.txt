# One library stands in for libcuda.so.1, for CUPTI, and for the libnvperf_host.so that must lie beside CUPTI.
add_library(fake_driver SHARED fake_gpu.cpp fake_kernels.cpp driver_contexts.cpp driver_memory.cpp driver_work.cpp
                               cupti_trace.cpp cupti_counters.cpp)
target_include_directories(fake_driver PUBLIC ..)
target_link_libraries(fake_driver PUBLIC warpscope_settings cuda_headers ${CMAKE_DL_LIBS})
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 CXX_VISIBILITY_PRESET default)
file(CREATE_LINK libcuda.so.1 "${CMAKE_CURRENT_BINARY_DIR}/libnvperf_host.so" SYMBOLIC)

# The collector knows these three by their names.
add_library(fake_cublas SHARED library.cpp)
target_link_libraries(fake_cublas PUBLIC fake_driver)
set_target_properties(fake_cublas PROPERTIES OUTPUT_NAME cublas)
add_library(tensor_allocator SHARED tensor_allocator.cpp)
target_link_libraries(tensor_allocator PRIVATE fake_driver -Wl,-z,lazy)
set_target_properties(tensor_allocator PROPERTIES OUTPUT_NAME c10_cuda LIBRARY_OUTPUT_DIRECTORY tensor_allocator)
add_library(unknown_pytorch SHARED unknown_pytorch.cpp)
set_target_properties(unknown_pytorch PROPERTIES OUTPUT_NAME torch_cpu LIBRARY_OUTPUT_DIRECTORY unknown_pytorch)

add_library(scripts STATIC script.cpp programs.cpp delicate_programs.cpp)
target_link_libraries(scripts PUBLIC fake_driver fake_cublas)
warpscope_nvcc("${CMAKE_CURRENT_BINARY_DIR}/kernels.cubin" "${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu" -cubin -arch=sm_90)
warpscope_embed(scripts fake_kernels "${CMAKE_CURRENT_BINARY_DIR}/kernels.cubin")

add_executable(scripted_program scripted_program.cpp)
target_link_libraries(scripted_program PRIVATE scripts)

add_library(empty_library MODULE empty_library.cpp)
add_executable(running_job running_job.cpp)
target_link_libraries(running_job PRIVATE scripts)
add_dependencies(running_job empty_library)

add_library(calls_for_python MODULE calls_for_python.cpp)
target_link_libraries(calls_for_python PRIVATE scripts)
