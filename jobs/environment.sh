# shellcheck shell=bash
# Sourced by the other scripts: finds the executables, and launches them on one machine.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
dunlin_prefix=${DUNLIN_PREFIX:-$root/build/deps}

# What cmake/install-deps.sh took from conda-forge, for a user without root.
if [[ -f $dunlin_prefix/.complete ]]; then
  export PATH=$dunlin_prefix/bin:$PATH CMAKE_PREFIX_PATH=$dunlin_prefix
  export CC=$dunlin_prefix/bin/gcc CXX=$dunlin_prefix/bin/g++
  [[ ! -x $dunlin_prefix/bin/gfortran ]] || export FC=$dunlin_prefix/bin/gfortran
fi

# bin_of PRESET prints the executables' folder. These scripts lie in a checkout, or are installed in
# PREFIX/share/dunlin.
bin_of() {
  local bin=$root/build/$1/bin
  [[ -f $root/CMakeLists.txt ]] || bin=${root%/*/*}/bin
  echo "${DUNLIN_BIN:-$bin}"
}
PATH=$(bin_of release):$PATH
export PATH

# on_this_machine RANKS COMMAND...: as root too, with more ranks than cores, in shared memory.
# The variables are Open MPI's, of versions 4 and 5. MPICH needs none. OpenMP would bind every rank
# to the same core.
on_this_machine() {
  OMP_PROC_BIND=false OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 \
    OMPI_MCA_btl=^tcp,openib,ofi,uct OMPI_MCA_osc=sm \
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
    "${DUNLIN_MPIRUN:-mpirun}" --bind-to none -n "$@"
}

# build [PRESET] [CMAKE-BUILD-OPTIONS...]
build() (
  cd "$root" || exit
  cmake --preset "${1:-release}" --log-level=WARNING >/dev/null
  cmake --build --preset "${1:-release}" "${@:2}"
)
