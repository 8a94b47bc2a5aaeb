#!/usr/bin/env bash
# Installs a build, moves the prefix, and uses it in each way that a user can.
#
#   tests/package/moved.sh BUILD
set -euo pipefail
build=$(realpath "$1")
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

quietly cmake --install "$build" --prefix "$work/first"
prefix=$work/moved
mv first "$prefix"
lib=$prefix/$(cached CMAKE_INSTALL_LIBDIR)
if grep -rlI -e "$work/first" -e "$build" -e "$root/include" "$prefix"; then
  give_up "these files name the first prefix or the build"
fi

run_installed "$prefix"
[[ $(unset DUNLIN_BIN && bash -c "source $prefix/share/dunlin/jobs/environment.sh; type -p dunlin-dsgd") == "$prefix"/bin/* ]] ||
  give_up "the job scripts do not find the executables"

static=dunlin::dunlin
[[ -e $lib/libdunlin.so ]] && static=dunlin::static
run_host C consensus.c dunlin::dunlin -DCMAKE_PREFIX_PATH="$prefix"
run_host C consensus.c $static

# by_pkg_config PACKAGE COMPILER EXAMPLE
by_pkg_config() {
  read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs "$1")
  quietly "$2" "$examples/$3" -o program "${flags[@]}" -lm
  quietly on_this_machine 2 ./program
  echo "pkg-config knows $1"
}
by_pkg_config dunlin "$(cached CMAKE_C_COMPILER)" consensus.c
if [[ -e $lib/libdunlin_fortran.a ]]; then
  by_pkg_config dunlin-fortran "$(cached MPI_Fortran_COMPILER)" snapshots.f90
  run_host Fortran snapshots.f90 dunlin::fortran -DCMAKE_PREFIX_PATH="$prefix"
fi

# As a subproject, Dunlin brings the host no tests, nothing to install, and none of its flags.
configure_host CXX new_method.cpp dunlin::dunlin -DCHECKOUT="$root" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
ctest --test-dir host-CXX --show-only | grep -q 'Total Tests: 0' || give_up "the host has Dunlin's tests"
quietly cmake --install host-CXX --prefix "$work/nothing"
[[ ! -e nothing ]] || give_up "the host installs Dunlin"
command=$(grep '"command".*/program.dir/' host-CXX/compile_commands.json)
[[ ! $command =~ \ -(W|O|D|f)|/src\ |eigen|hdf5 ]] || give_up "the host has Dunlin's flags: $command"
echo "add_subdirectory leaves the host as it was"
