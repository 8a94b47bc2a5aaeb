# A user's project in one LANGUAGE, whose program SOURCE links LIBRARY. Dunlin is installed, or
# comes from the folder CHECKOUT, or from the git repository at URL.
cmake_minimum_required(VERSION 4.4)
project(host LANGUAGES ${LANGUAGE})
enable_testing()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

function(describe_settings result)
  get_directory_property(options COMPILE_OPTIONS)
  set(${result} "${options} ${CMAKE_BUILD_TYPE} ${BUILD_SHARED_LIBS} ${CMAKE_CXX_STANDARD} \
${CMAKE_${LANGUAGE}_FLAGS} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${CMAKE_INSTALL_LIBDIR} \
${MPI_CXX_COMPILE_DEFINITIONS} ${CPACK_GENERATOR}" PARENT_SCOPE)
endfunction()

describe_settings(before)
if(URL)
  include(FetchContent)
  FetchContent_Declare(dunlin GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(dunlin)
elseif(CHECKOUT)
  add_subdirectory(${CHECKOUT} dunlin)
else()
  find_package(dunlin 0.3 REQUIRED)
endif()
describe_settings(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "Dunlin changed the host's settings from '${before}' to '${after}'")
endif()

add_executable(program ${SOURCE})
target_link_libraries(program PRIVATE ${LIBRARY} m)
