find_package(GTest REQUIRED)

add_library(dunlin_test_support STATIC support/files.cpp)
target_include_directories(dunlin_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(dunlin_test_support PUBLIC dunlin dunlin_internal GTest::gmock)

# What every back end must pass. It uses neither MPI nor HDF5.
file(GLOB conformance CONFIGURE_DEPENDS conformance/*.cpp nn/network_test.cpp support/reference_network.cpp)
add_library(dunlin_conformance OBJECT ${conformance})
target_link_libraries(dunlin_conformance PUBLIC dunlin_test_support)
target_compile_options(dunlin_conformance PRIVATE -O1)
add_executable(conformance-tests)
target_link_libraries(conformance-tests PRIVATE dunlin_conformance GTest::gmock_main)
target_link_options(conformance-tests PRIVATE LINKER:--as-needed)
set_target_properties(conformance-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB library_tests CONFIGURE_DEPENDS */*_test.cpp)
file(GLOB command_tests CONFIGURE_DEPENDS apps/*_test.cpp)
list(REMOVE_ITEM library_tests ${command_tests} ${conformance})
list(FILTER library_tests EXCLUDE REGEX "/tests/cuda/[^/]+$")

add_executable(library-tests support/mpi_main.cpp ${library_tests})
add_executable(command-tests support/commands.cpp ${command_tests})
target_link_libraries(library-tests PRIVATE dunlin_conformance)
target_link_libraries(command-tests PRIVATE dunlin_test_support GTest::gmock_main)
target_compile_definitions(command-tests PRIVATE
  DUNLIN_ROOT="${PROJECT_SOURCE_DIR}" DUNLIN_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(command-tests dunlin-dsgd dunlin-dmsp dunlin-data dunlin-graph dunlin-report)
set_target_properties(library-tests command-tests PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Tests are not timed, and compile in half the time this way.
target_compile_options(library-tests PRIVATE -Og)
target_compile_options(command-tests PRIVATE -O0)

function(dunlin_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  # Open MPI never frees some of its own memory, and OpenBLAS's idle threads would spin in each launch.
  set_property(TEST ${name} PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0 GTEST_BRIEF=1 GTEST_COLOR=no
    OPENBLAS_THREAD_TIMEOUT=20 DUNLIN_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} DUNLIN_MPIRUN=${MPIEXEC_EXECUTABLE})
  set_tests_properties(${name} PROPERTIES TIMEOUT 400)
  if(ARGN MATCHES "launch.sh;([0-9]+)")
    set_tests_properties(${name} PROPERTIES PROCESSORS ${CMAKE_MATCH_1})
  endif()
endfunction()

set(launch ${CMAKE_CURRENT_SOURCE_DIR}/support/launch.sh)
set(tests $<TARGET_FILE:library-tests>)

dunlin_test(conformance conformance-tests)
if(TARGET dunlin_cuda)
  add_subdirectory(cuda)
endif()

# The suites whose names start with Agents run at each number of ranks, and the others on one.
dunlin_test(one-agent ${launch} 1 ${tests} --gtest_filter=-Agents*)
foreach(ranks 1 2 3 4 7)
  dunlin_test(agents-${ranks} ${launch} ${ranks} ${tests} --gtest_filter=Agents*)
endforeach()
if(NOT DUNLIN_SANITIZE)
  dunlin_test(agents-64 ${launch} 64 ${tests} --gtest_filter=*.Dsgd:*.PushSum:*.BuffersFollow*
              CONFIGURATIONS Long)
endif()
foreach(instructions AVX2 SSE41)
  dunlin_test(kernels-${instructions} ${CMAKE_COMMAND} -E env ONEDNN_MAX_CPU_ISA=${instructions}
              ${launch} 1 ${tests} --gtest_filter=Cpu*:Network*:Vectors*:Codecs*:SamplePasses*)
endforeach()
foreach(suite Report BadInput DataTool Import Tables Train Learn RunFolder Faults StartFrom Formats Graphs
              DictionaryTools Predict Manual Reference)
  dunlin_test(commands-${suite} command-tests --gtest_filter=${suite}.*)
endforeach()
dunlin_test(commands-MoreReferences command-tests --gtest_filter=MoreReferences.* CONFIGURATIONS Long)
set_tests_properties(commands-Reference commands-MoreReferences PROPERTIES
  PROCESSORS 8 SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
dunlin_test(kills ${CMAKE_CURRENT_SOURCE_DIR}/kills.sh 5)
dunlin_test(slurm ${CMAKE_CURRENT_SOURCE_DIR}/slurm/run.sh)
set_tests_properties(slurm PROPERTIES SKIP_RETURN_CODE 77)
dunlin_test(layers ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)
dunlin_test(manual ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh)
dunlin_test(scripts ${CMAKE_CURRENT_SOURCE_DIR}/apps/scripts.sh)

add_subdirectory(examples)
add_subdirectory(capi)

add_executable(gossip-bench bench/gossip.cpp)
target_link_libraries(gossip-bench PRIVATE dunlin dunlin_internal)
set_target_properties(gossip-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

if(DUNLIN_INSTALL AND NOT DUNLIN_SANITIZE)
  add_subdirectory(package)
endif()
