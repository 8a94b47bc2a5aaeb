# The suite can run on a GPU if there is one...
target_sources(conformance-tests PRIVATE libraries_test.cpp)
target_link_libraries(conformance-tests PRIVATE
  dunlin_cuda dunlin_cuda_kernels dunlin_cudnn CUDA::cublas CUDA::cudart)

# ...and always runs on the stand-in. The back end's objects come before the library's refusal.
add_executable(stand-in-tests ../support/mpi_main.cpp backend_test.cpp stand_in_launch.cpp
  stand_in_libraries.cpp stand_in_runtime.cpp)
target_link_libraries(stand-in-tests PRIVATE dunlin_cuda dunlin_conformance dunlin_test_support)
target_compile_options(stand-in-tests PRIVATE -O1)
set_target_properties(stand-in-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set_source_files_properties(stand_in_launch.cpp PROPERTIES
  COMPILE_OPTIONS "-fsanitize=alignment;-fsanitize-undefined-trap-on-error")

set(stand_in $<TARGET_FILE:stand-in-tests>)
# These are too much for its plain loops.
set(slow *.LowerPrecisions*:*.Replaying*:*.TheNamedModelsAgree*)
dunlin_test(cuda-stand-in ${CMAKE_COMMAND} -E env DUNLIN_TEST_DEVICE=cuda ${launch} 1 ${stand_in}
            --gtest_filter=-${slow})
foreach(ranks 2 3 7)
  dunlin_test(cuda-stand-in-${ranks} ${launch} ${ranks} ${stand_in} --gtest_filter=Agents*)
endforeach()
