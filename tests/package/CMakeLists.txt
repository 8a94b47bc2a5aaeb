# Waiting ranks yield their core, and a compiler beside them would keep it. So these run alone.
dunlin_test(package-moved ${CMAKE_CURRENT_SOURCE_DIR}/moved.sh ${PROJECT_BINARY_DIR})
set_tests_properties(package-moved PROPERTIES RUN_SERIAL ON)

if(BUILD_SHARED_LIBS)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE mpi)
  dunlin_test(package-interface ${CMAKE_CURRENT_SOURCE_DIR}/interface.sh $<TARGET_FILE:dunlin>
    $<TARGET_FILE:dunlin_shared> ${CMAKE_CXX_COMPILER} ${mpi} -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
  set_tests_properties(package-interface PROPERTIES RUN_SERIAL ON)
endif()
