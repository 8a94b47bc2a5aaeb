# Programs that see only the public interface, as a host program does.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(lifetimes lifetimes.c)
target_link_libraries(lifetimes PRIVATE dunlin::dunlin)
dunlin_test(lifetimes ${launch} 2 $<TARGET_FILE:lifetimes>)

if(TARGET dunlin::fortran)
  add_executable(fortran-tests fortran_test.f90)
  target_link_libraries(fortran-tests PRIVATE dunlin::fortran)
  dunlin_test(fortran ${launch} 3 $<TARGET_FILE:fortran-tests>)

  # FindMPI would give MPICH's flags for Fortran to the C++ compiler too.
  set_property(TARGET MPI::MPI_Fortran PROPERTY INTERFACE_COMPILE_OPTIONS
    "$<$<COMPILE_LANGUAGE:Fortran>:${MPI_Fortran_COMPILE_OPTIONS}>")
  add_executable(interfaces-bench ../bench/interfaces.cpp ../bench/interfaces.f90)
  target_link_libraries(interfaces-bench PRIVATE dunlin::fortran)
endif()
