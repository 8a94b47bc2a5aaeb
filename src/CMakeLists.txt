# All that a user's compiler sees. It stays C++20, which is as far as nvcc goes.
add_library(dunlin_headers INTERFACE)
target_include_directories(dunlin_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(dunlin_headers INTERFACE $<BUILD_INTERFACE:MPI::MPI_CXX>)
if(PROJECT_IS_TOP_LEVEL OR inside_cxx_project)
  target_compile_features(dunlin_headers INTERFACE cxx_std_20)
endif()

# What the library, its executables and its tests share, and its users do not see.
add_library(dunlin_internal INTERFACE)
target_include_directories(dunlin_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(dunlin_internal INTERFACE
  DUNLIN_VERSION="${PROJECT_VERSION}" EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE)
target_link_libraries(dunlin_internal INTERFACE
  dunlin_dnnl PkgConfig::OpenBLAS dunlin_lapacke Eigen3::Eigen fmt::fmt HDF5::HDF5 hwy::hwy
  nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX tomlplusplus::tomlplusplus ZLIB::ZLIB
  LibArchive::LibArchive PNG::PNG PkgConfig::TurboJPEG dunlin_utf8proc dunlin_lzf dunlin_deflate)

# The executables and the tests link the static library, in which they can reach the internals.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/backends/cuda/[^/]+$")
if(DUNLIN_CUDA)
  list(FILTER sources EXCLUDE REGEX "/without_cuda.cpp$")
endif()
add_library(dunlin STATIC ${sources})
add_library(dunlin::static ALIAS dunlin)
target_link_libraries(dunlin PUBLIC dunlin_headers
  PRIVATE $<BUILD_INTERFACE:dunlin_internal> $<BUILD_INTERFACE:CLI11::CLI11>)

if(DUNLIN_CUDA OR DUNLIN_TEST_CUDA)
  add_subdirectory(backends/cuda)
endif()

if(BUILD_SHARED_LIBS)
  # The same objects again. Linking the static library adds only what they depend on.
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  add_library(dunlin_shared SHARED $<TARGET_OBJECTS:dunlin>)
  add_library(dunlin::dunlin ALIAS dunlin_shared)
  target_link_libraries(dunlin_shared PUBLIC dunlin_headers PRIVATE dunlin)
  target_link_options(dunlin_shared PRIVATE LINKER:--as-needed,--version-script=${exports})
  set_target_properties(dunlin_shared PROPERTIES OUTPUT_NAME dunlin LINK_DEPENDS ${exports})
else()
  add_library(dunlin::dunlin ALIAS dunlin)
endif()

# A unity build joins each large module's files, and all the small modules'. Kernels include
# themselves, and the tests of CUDA replace its refusal, so those must stay apart.
set_target_properties(dunlin PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source ${sources})
  if(source MATCHES "_kernels.cpp$")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  endif()
  if(NOT source MATCHES "(_kernels|without_cuda).cpp$")
    string(REGEX REPLACE ".*/src/([a-z]+)/.*" "\\1" module ${source})
    if(NOT module MATCHES "^(api|backends|dictionary|io)$")
      set(module small)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${module})
  endif()
endforeach()
