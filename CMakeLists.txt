cmake_minimum_required(VERSION 4.4)

# Inside a C++ project, Dunlin is static unless that project asks otherwise.
set(inside_cxx_project ${CMAKE_CXX_COMPILER_LOADED})
if(NOT DEFINED BUILD_SHARED_LIBS AND NOT inside_cxx_project)
  set(BUILD_SHARED_LIBS ON)
endif()

project(dunlin VERSION 0.4.2 DESCRIPTION "Learning without a server" LANGUAGES C CXX)

option(DUNLIN_PROGRAMS "Build the executables" ON)
option(DUNLIN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DUNLIN_INSTALL "Add Dunlin to what is installed" ${PROJECT_IS_TOP_LEVEL})
option(DUNLIN_CUDA "Build with the CUDA back end" OFF)
option(DUNLIN_TEST_CUDA "Compile and test the CUDA back end, even if the library goes without it" OFF)
option(DUNLIN_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Dunlin needs GCC 16, not ${CMAKE_CXX_COMPILER_VERSION}. "
                      "cmake/install-deps.sh --conda installs it without root. "
                      "Then delete ${CMAKE_BINARY_DIR}, which remembers this compiler.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(MPI_CXX_SKIP_MPICXX ON)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<COMPILE_LANGUAGE:C,CXX>:-Wfloat-conversion>)
  # Clang reports each `omp simd` loop that it leaves as it is.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>)
else()
  set(CMAKE_UNITY_BUILD ON)
  # A host that names no build type still wants fast kernels, and its -Ofast must not hide a NaN.
  add_compile_options("$<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:CXX>>:-O3;-DNDEBUG>"
                      $<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math>)
endif()
# Only the kernels gain from -O3, and the rest compiles a third faster without it.
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O2>)
if(CMAKE_UNITY_BUILD)
  # GCC takes the joined sources for headers.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()
if(DUNLIN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/dependencies.cmake)

add_subdirectory(src)
include(cmake/fortran.cmake)
if(DUNLIN_PROGRAMS)
  add_subdirectory(apps)
endif()
if(DUNLIN_INSTALL)
  include(cmake/install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/reference.cmake)
  include(cmake/packages.cmake)
endif()
if(DUNLIN_TESTS AND DUNLIN_PROGRAMS)
  enable_testing()
  add_subdirectory(tests)
endif()
