find_package(GTest REQUIRED)
include(GoogleTest)

# These use clusters, so they need compute capability 9.0 or later.
foreach(name zoo hazards more_hazards harm early_launch planted stress to_capture)
  warpscope_program(tests/programs/${name}.cu --extended-lambda -gencode=arch=compute_90,code=[sm_90,compute_90] -L${WARPSCOPE_CUDA_LIBRARIES}/stubs -lcuda)
endforeach()

warpscope_program(tests/programs/solver_loop.cu -g -arch=sm_90)
warpscope_program(tests/programs/graph_loop.cu -g -arch=sm_90)
warpscope_program(tests/programs/advice_traps.cu -arch=sm_90 -rdc=true -lcudadevrt)

# Tests find the tree from where they lie, so that a build can be copied to a GPU host with it.
file(RELATIVE_PATH source_from_build "${PROJECT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}")
add_library(test_support STATIC support.cpp known_answers.cpp)
target_compile_definitions(test_support PRIVATE WARPSCOPE_SOURCE_FROM_BUILD="${source_from_build}")
if(WARPSCOPE_SANITIZE)
  target_compile_definitions(test_support PUBLIC WARPSCOPE_SANITIZED)
endif()
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC warpscope_cli GTest::gmock GTest::gtest_main)

# warpscope_tests(NAME FOLDER...) makes NAME_tests from the files in the folders.
function(warpscope_tests name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support)
  add_dependencies(${name}_tests warpscope)
endfunction()

warpscope_tests(gpu gpu)
add_dependencies(gpu_tests program_zoo program_hazards program_more_hazards program_harm program_early_launch program_planted program_stress program_to_capture program_advice_traps program_solver_loop program_graph_loop program_transpose program_matmul program_ladders)
gtest_discover_tests(gpu_tests DISCOVERY_MODE PRE_TEST PROPERTIES RESOURCE_LOCK gpu LABELS gpu)

add_subdirectory(fakes)

add_executable(recorded_program recorded_program.cpp)
target_link_libraries(recorded_program PRIVATE warpscope_report warpscope_select warpscope_spool)

# These run the collector in their own process, so they link the fake driver.
find_library(WARPSCOPE_RAPIDCHECK rapidcheck REQUIRED)
file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.cpp)
add_executable(engine_tests ${engine_sources})
target_link_libraries(engine_tests PRIVATE scripts warpscope_inject warpscope_run GTest::gmock GTest::gtest_main ${WARPSCOPE_RAPIDCHECK})
target_compile_definitions(engine_tests PRIVATE WARPSCOPE_RUNNER="$<TARGET_FILE:runner>")
add_dependencies(engine_tests runner)
gtest_discover_tests(engine_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS engine TIMEOUT 900)

warpscope_tests(unit analysis api attach cli inject model render report rerun run sites spool trials)
target_link_libraries(unit_tests PRIVATE warpscope_engine cuda_headers)
target_compile_definitions(unit_tests PRIVATE WARPSCOPE_NVCC="${WARPSCOPE_NVCC}")
add_dependencies(unit_tests recorded_program running_job scripted_program calls_for_python tensor_allocator unknown_pytorch)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS unit)

# A layer that includes a header which it may not see must fail the build.
add_test(NAME Layers.AForbiddenIncludeIsRefused
         COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DFILES=${PROJECT_SOURCE_DIR}/src/api/run.h
                 -DVISIBLE=${PROJECT_SOURCE_DIR}/src/base/basics.h -P ${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake)
set_tests_properties(Layers.AForbiddenIncludeIsRefused PROPERTIES PASS_REGULAR_EXPRESSION "may[ \n]+not[ \n]+include[ \n]+api/options.h")
