add_library(dunlin_command_line STATIC common/command_line.cpp common/shared_options.cpp
  common/source_options.cpp)
target_include_directories(dunlin_command_line PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(dunlin_command_line PUBLIC dunlin dunlin_internal)

add_library(dunlin_job STATIC common/job.cpp common/option_sources.cpp common/launch.cpp common/mpi_program.cpp
  common/progress.cpp common/stopping.cpp)
target_link_libraries(dunlin_job PUBLIC dunlin_command_line)

add_executable(dunlin-dsgd dsgd/main.cpp dsgd/predict.cpp dsgd/train.cpp)
add_executable(dunlin-dmsp dmsp/main.cpp dmsp/denoise.cpp dmsp/encode.cpp dmsp/learn.cpp)
target_link_libraries(dunlin-dsgd PRIVATE dunlin_job)
target_link_libraries(dunlin-dmsp PRIVATE dunlin_job)

add_executable(dunlin-data data/main.cpp data/import.cpp data/info.cpp data/patches.cpp
  data/shard.cpp data/synth.cpp)
target_link_libraries(dunlin-data PRIVATE dunlin_command_line)

add_executable(dunlin-graph graph.cpp)
target_link_libraries(dunlin-graph PRIVATE dunlin_command_line)

file(GLOB report_sources CONFIGURE_DEPENDS report/*.cpp)
add_executable(dunlin-report ${report_sources})
target_link_libraries(dunlin-report PRIVATE dunlin_command_line)
# Its small files share their headers, and compile several times faster as one.
set_target_properties(dunlin-report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
