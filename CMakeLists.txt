cmake_minimum_required(VERSION 3.25)
project(warpscope VERSION 0.1.0 DESCRIPTION "An open CUDA kernel profiler" LANGUAGES CXX)

option(WARPSCOPE_TESTS "Build the tests and benchmarks" OFF)
option(WARPSCOPE_WERROR "Treat warnings as errors" OFF)
option(WARPSCOPE_FUZZ "Build the fuzzer, with Clang and the sanitizers" OFF)
set(WARPSCOPE_SANITIZE "" CACHE STRING "The sanitizers to build with, as -fsanitize takes them")

# The builds that are made once and never edited, such as those of the linter and the sanitizers, set CMAKE_UNITY_BUILD.
# Each target's files are then joined into one, for which the names in a layer's anonymous namespaces must differ.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
include(cmake/helpers.cmake)
include(cmake/layers.cmake)

# Only the toolkit's compiler and headers are needed: the driver and CUPTI are loaded at run time.
find_program(WARPSCOPE_NVCC nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin REQUIRED)
set(WARPSCOPE_KERNEL_NVCC "" CACHE FILEPATH "Another nvcc for the kernels that warpscope runs itself. That of CUDA 12 lets them run on its drivers")
file(REAL_PATH "${WARPSCOPE_NVCC}" toolkit)
cmake_path(SET toolkit NORMALIZE "${toolkit}/../..")
find_path(WARPSCOPE_CUDA_INCLUDE cuda_occupancy.h HINTS "${toolkit}/targets/x86_64-linux/include" "${toolkit}/include" REQUIRED)
find_path(WARPSCOPE_CUPTI_INCLUDE cupti_range_profiler.h HINTS "${WARPSCOPE_CUDA_INCLUDE}" "${toolkit}/extras/CUPTI/include" REQUIRED)
find_path(WARPSCOPE_CUDA_LIBRARIES libcudart_static.a HINTS "${toolkit}/lib64" "${WARPSCOPE_CUDA_INCLUDE}/../lib" REQUIRED)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE "${WARPSCOPE_CUDA_INCLUDE}" "${WARPSCOPE_CUPTI_INCLUDE}")

# Everything else is linked statically, so that one folder can be copied to any GPU host.
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_library(WARPSCOPE_SQLITE libsqlite3.a REQUIRED)
find_library(WARPSCOPE_ZSTD libzstd.a REQUIRED)
find_library(WARPSCOPE_NCURSES libncursesw.a REQUIRED)
find_library(WARPSCOPE_TERMINFO libtinfo.a REQUIRED)

add_library(warpscope_settings INTERFACE)
target_include_directories(warpscope_settings INTERFACE src "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(warpscope_settings INTERFACE Boost::headers fmt::fmt-header-only Threads::Threads)
target_compile_options(warpscope_settings INTERFACE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                       -Wno-missing-field-initializers $<$<BOOL:${WARPSCOPE_WERROR}>:-Werror>
                       # GCC 12 reports overlaps that cannot happen when strings are joined (its bug 105651).
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(WARPSCOPE_SANITIZE)
  target_compile_options(warpscope_settings INTERFACE -fsanitize=${WARPSCOPE_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(warpscope_settings INTERFACE -fsanitize=${WARPSCOPE_SANITIZE})
endif()
if(WARPSCOPE_FUZZ)
  target_compile_options(warpscope_settings INTERFACE -fsanitize=fuzzer-no-link)
endif()

# Most of the time of compiling a file goes on these headers, so they are compiled once for all layers.
add_library(precompiled_headers OBJECT cmake/precompiled_headers.cpp)
target_link_libraries(precompiled_headers PRIVATE warpscope_settings)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(precompiled_headers PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map>
                            <mutex> <optional> <set> <span> <thread> <unordered_map> <variant> <fmt/format.h>)
endif()

warpscope_layer(base)
warpscope_layer(sandbox USES base)
warpscope_layer(agent)
warpscope_layer(attach USES agent base)
warpscope_layer(model USES base)
warpscope_layer(select USES model)
warpscope_layer(symbols USES model)
warpscope_layer(spool USES model)
warpscope_layer(report USES model LINKS ${WARPSCOPE_SQLITE} ${WARPSCOPE_ZSTD})
warpscope_layer(sites USES model LINKS ${CMAKE_DL_LIBS})
warpscope_layer(engine/core USES select sites symbols)
warpscope_layer(engine USES engine/core spool LINKS ${WARPSCOPE_ZSTD})
warpscope_layer(nvidia/occupancy USES model LINKS cuda_headers)
warpscope_layer(nvidia USES engine/core LINKS cuda_headers ${CMAKE_DL_LIBS})
warpscope_layer(inject USES engine nvidia)
warpscope_layer(runner USES engine nvidia)
warpscope_layer(analysis USES select nvidia/occupancy)
warpscope_layer(recipes USES model)
warpscope_layer(trials USES recipes sandbox)
warpscope_layer(view USES analysis recipes)
warpscope_layer(render USES view)
warpscope_layer(run USES analysis spool symbols)
warpscope_layer(rerun USES engine LINKS ${WARPSCOPE_ZSTD})
warpscope_layer(api USES attach run rerun trials report view nvidia)
warpscope_layer(cli USES api render LINKS ${WARPSCOPE_NCURSES} ${WARPSCOPE_TERMINFO} ${CMAKE_DL_LIBS})
target_compile_definitions(warpscope_api PUBLIC WARPSCOPE_VERSION="${PROJECT_VERSION}")
warpscope_embed_kernels(warpscope_nvidia calibration_kernels "${PROJECT_SOURCE_DIR}/src/nvidia/driver/calibration_kernels.cu")
warpscope_build_id(warpscope_base)
warpscope_embed(warpscope_report schema "${PROJECT_SOURCE_DIR}/src/report/schema.sql")
file(GLOB sections CONFIGURE_DEPENDS src/analysis/sections/*.toml)
warpscope_embed(warpscope_analysis sections ${sections})
file(GLOB probe CONFIGURE_DEPENDS src/trials/probe/*.py)
warpscope_embed(warpscope_trials probe ${probe})
warpscope_embed(warpscope_rerun triton_script "${PROJECT_SOURCE_DIR}/src/rerun/compile_triton.py")
# `npm run bundle` makes report.js from the modules in web. It is committed, so that this build needs no Node.
file(GLOB page CONFIGURE_DEPENDS src/render/html/page/*)
warpscope_embed(warpscope_render page ${page})
warpscope_embed_kernels(warpscope_nvidia memory_kernels "${PROJECT_SOURCE_DIR}/src/nvidia/driver/memory_kernels.cu")

# Clang's sanitizers leave their symbols for the program to define, and see no exception that a static library throws.
if(NOT WARPSCOPE_SANITIZE)
  set(self_contained -static-libstdc++ -static-libgcc -Wl,-z,defs)
endif()

# The build tree is laid out like an installation, so that the launcher finds the collector in the same way.
add_library(collector MODULE src/inject/entry.cpp)
target_link_libraries(collector PRIVATE warpscope_inject)
# Its own C++ library, because the program's may be older. It is never unloaded, because its threads run on.
target_link_options(collector PRIVATE ${self_contained} -Wl,-z,nodelete
                    "-Wl,--version-script=${PROJECT_SOURCE_DIR}/src/inject/exports.map")
set_target_properties(collector PROPERTIES OUTPUT_NAME warpscope_inject LIBRARY_OUTPUT_DIRECTORY lib/warpscope)

add_library(agent MODULE src/agent/entry.cpp)
target_link_libraries(agent PRIVATE warpscope_agent ${CMAKE_DL_LIBS})
target_link_options(agent PRIVATE ${self_contained} -Wl,-z,nodelete -Wl,--exclude-libs,ALL)
set_target_properties(agent PROPERTIES OUTPUT_NAME warpscope_agent LIBRARY_OUTPUT_DIRECTORY lib/warpscope)

add_executable(runner src/runner/main.cpp)
target_link_libraries(runner PRIVATE warpscope_runner)
# It starts in the program's environment, whose C++ library may be older.
target_link_options(runner PRIVATE ${self_contained})
set_target_properties(runner PROPERTIES OUTPUT_NAME warpscope-runner RUNTIME_OUTPUT_DIRECTORY lib/warpscope)

add_executable(sandbox src/sandbox/main.cpp)
target_link_libraries(sandbox PRIVATE warpscope_sandbox)
target_link_options(sandbox PRIVATE ${self_contained})
set_target_properties(sandbox PROPERTIES OUTPUT_NAME warpscope-sandbox RUNTIME_OUTPUT_DIRECTORY lib/warpscope)

add_executable(warpscope src/cli/main.cpp)
target_link_libraries(warpscope PRIVATE warpscope_cli)
# So that it starts on a host whose C++ library is older than that of the build.
target_link_options(warpscope PRIVATE ${self_contained})
set_target_properties(warpscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
add_dependencies(warpscope agent collector runner sandbox)

warpscope_program(examples/transpose.cu -arch=all-major)
warpscope_program(examples/matmul.cu -arch=all-major -lcublas -Xlinker=-rpath=${WARPSCOPE_CUDA_LIBRARIES})

if(WARPSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

# Declared in every build, so that clang-tidy knows its flags.
add_executable(fuzz_readers EXCLUDE_FROM_ALL tests/fuzz/readers.cpp)
target_link_libraries(fuzz_readers PRIVATE warpscope_rerun warpscope_render warpscope_report warpscope_run -fsanitize=fuzzer)

include(cmake/packaging.cmake)
