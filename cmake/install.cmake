# What `cmake --install` writes. No file names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Appends to `files` the libraries that linking the given targets and flags comes down to.
function(dunlin_add_library_files files)
  list(TRANSFORM ARGN REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  foreach(item ${ARGN})
    if(TARGET ${item})
      get_target_property(type ${item} TYPE)
      if(NOT type STREQUAL INTERFACE_LIBRARY)
        get_target_property(file ${item} LOCATION)
        list(APPEND ${files} ${file})
      endif()
      get_property(more TARGET ${item} PROPERTY INTERFACE_LINK_LIBRARIES)
      dunlin_add_library_files(${files} ${more})
    elseif(item MATCHES "^[/-]")
      list(APPEND ${files} ${item})
    elseif(item MATCHES "^[a-zA-Z0-9_+]+$")
      list(APPEND ${files} -l${item})
    endif()
  endforeach()
  return(PROPAGATE ${files})
endfunction()

# The static library needs the very libraries that it was compiled for, and none of their headers.
# A C or Fortran compiler does not add those of C++ by itself.
dunlin_add_library_files(private_libraries dunlin_internal stdc++ m)
list(REMOVE_DUPLICATES private_libraries)
target_link_libraries(dunlin INTERFACE "$<INSTALL_INTERFACE:${private_libraries}>")

set(libraries dunlin_headers dunlin)
set_target_properties(dunlin_headers PROPERTIES EXPORT_NAME headers)
if(BUILD_SHARED_LIBS)
  list(APPEND libraries dunlin_shared)
  set_target_properties(dunlin PROPERTIES EXPORT_NAME static)
  set_target_properties(dunlin_shared PROPERTIES EXPORT_NAME dunlin)
endif()
# Until 1.0, each minor version may change the binary interface.
set_target_properties(${libraries} PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(DUNLIN_PROGRAMS)
  get_directory_property(programs DIRECTORY apps BUILDSYSTEM_TARGETS)
  list(FILTER programs INCLUDE REGEX "^dunlin-")
endif()

# Libraries in the prefix are found from where a file lies, and others where the build found them.
file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET ${libraries} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${lib_from_bin})
set_property(TARGET ${libraries} ${programs} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ${libraries} EXPORT dunlin INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${programs})
install(DIRECTORY include/dunlin TYPE INCLUDE)
install(DIRECTORY jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/dunlin
  USE_SOURCE_PERMISSIONS PATTERN quickstart.sh EXCLUDE PATTERN build EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/dunlin)
configure_file(cmake/dunlin-config.cmake.in dunlin-config.cmake @ONLY)
write_basic_package_version_file(dunlin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT dunlin NAMESPACE dunlin:: FILE dunlin-targets.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/dunlin-config.cmake
  ${PROJECT_BINARY_DIR}/dunlin-config-version.cmake DESTINATION ${package})

block()
  set(here ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${here} OUTPUT_VARIABLE prefix)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${here} OUTPUT_VARIABLE includedir)
  list(TRANSFORM MPI_CXX_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_includes)
  set(public_libraries ${MPI_CXX_LIBRARIES})
  if(NOT BUILD_SHARED_LIBS)
    list(PREPEND public_libraries ${private_libraries})
  endif()
  foreach(words mpi_includes public_libraries private_libraries)
    list(JOIN ${words} " " ${words})
  endforeach()
  configure_file(cmake/dunlin.pc.in dunlin.pc @ONLY)
endblock()
install(FILES ${PROJECT_BINARY_DIR}/dunlin.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
