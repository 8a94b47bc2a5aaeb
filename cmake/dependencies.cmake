# cmake/install-deps.sh installs all of these.
find_package(MPI 3 REQUIRED COMPONENTS C CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(LibArchive REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(TurboJPEG REQUIRED IMPORTED_TARGET libturbojpeg)

function(dunlin_import target library header)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  find_path(${library}_INCLUDE_DIR ${header} REQUIRED)
  add_library(${target} UNKNOWN IMPORTED)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION ${${library}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
endfunction()

# LAPACKE has no CMake package, and Debian's for oneDNN demands OpenCL.
dunlin_import(dunlin_lapacke lapacke lapacke.h)
dunlin_import(dunlin_dnnl dnnl oneapi/dnnl/dnnl.hpp)
dunlin_import(dunlin_lzf lzf liblzf/lzf.h)
# Nor has utf8proc, and its pkg-config file defines macros.
dunlin_import(dunlin_utf8proc utf8proc utf8proc.h)
