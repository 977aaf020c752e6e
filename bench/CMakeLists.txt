add_library(baseline MODULE baseline.cpp)
target_link_libraries(baseline PRIVATE warpscope_nvidia cuda_headers warpscope_analysis)

add_executable(scale_report scale_report.cpp)
target_link_libraries(scale_report PRIVATE warpscope_report)

warpscope_program(bench/ladders/ladders.cu -gencode=arch=compute_80,code=compute_80 -gencode=arch=compute_90,code=sm_90)
