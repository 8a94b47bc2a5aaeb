# The host's side and the kernels are apart, so that the tests can link the first with a stand-in.
file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
add_library(dunlin_cuda OBJECT ${host_sources})
target_include_directories(dunlin_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} ${cudnn_INCLUDE_DIR})
target_link_libraries(dunlin_cuda PRIVATE dunlin_headers dunlin_internal)
set_target_properties(dunlin_cuda PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_library(dunlin_cuda_kernels OBJECT kernels/launch.cu)
target_include_directories(dunlin_cuda_kernels PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
# These replace the options for C++.
set_target_properties(dunlin_cuda_kernels PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF
  CUDA_STANDARD 20 COMPILE_OPTIONS "--expt-relaxed-constexpr;--threads=0;-Xcompiler=-Wall,-Wextra")

if(DUNLIN_CUDA)
  target_sources(dunlin PRIVATE $<TARGET_OBJECTS:dunlin_cuda> $<TARGET_OBJECTS:dunlin_cuda_kernels>)
  target_link_libraries(dunlin_internal INTERFACE dunlin_cudnn CUDA::cublas CUDA::cudart)
endif()
