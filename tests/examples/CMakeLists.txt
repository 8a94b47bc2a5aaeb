# Builds against an installed Dunlin, and as a part of Dunlin's own build:
#
#   cmake -S tests/examples -B examples -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build examples && ctest --test-dir examples
cmake_minimum_required(VERSION 4.4)
project(dunlin-examples LANGUAGES C CXX)

if(NOT TARGET dunlin::dunlin)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
  endif()
  find_package(dunlin REQUIRED)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
enable_testing()

# These let Open MPI 4 and 5 run as root, on one host and with more ranks than cores.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
  OMPI_MCA_btl=^tcp,openib,ofi,uct OMPI_MCA_osc=sm OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  ASAN_OPTIONS=detect_leaks=0)

# Each program checks its own answer, on any number of ranks.
function(example source library)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library} m)
  add_test(NAME example-${name}
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4 $<TARGET_FILE:${name}>)
  set_tests_properties(example-${name} PROPERTIES TIMEOUT 120 ENVIRONMENT "${environment}")
endfunction()

example(consensus.c dunlin::dunlin)
example(median.c dunlin::dunlin)
example(phase_retrieval.cpp dunlin::dunlin)
example(new_method.cpp dunlin::dunlin)
example(own_method_report.cpp dunlin::dunlin)
example(own_network.cpp dunlin::dunlin)
if(TARGET dunlin::fortran)
  example(snapshots.f90 dunlin::fortran)
endif()
