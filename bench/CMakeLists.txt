add_library(baseline MODULE baseline.cpp)
target_link_libraries(baseline PRIVATE warpscope_cuda warpscope_analysis)

add_executable(scale_report scale_report.cpp)
target_link_libraries(scale_report PRIVATE warpscope_report)
