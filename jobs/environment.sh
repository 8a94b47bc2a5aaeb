# shellcheck shell=bash
# Sourced by the other scripts: finds the executables, and launches them on one machine.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
dunlin_prefix=${DUNLIN_PREFIX:-$root/build/deps}

# What cmake/install-deps.sh took from conda-forge, for a user without root.
if [[ -f $dunlin_prefix/.complete ]]; then
  export PATH=$dunlin_prefix/bin:$PATH CMAKE_PREFIX_PATH=$dunlin_prefix
  export CC=$dunlin_prefix/bin/cc CXX=$dunlin_prefix/bin/c++
fi
export PATH=${DUNLIN_BIN:-$root/build/release/bin}:$PATH

# on_this_machine RANKS COMMAND...: as root too, with more ranks than cores, in shared memory.
on_this_machine() {
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 \
    OMPI_MCA_btl=^tcp,openib,ofi,uct OMPI_MCA_osc=sm \
    mpirun --oversubscribe --bind-to none -n "$@"
}

# build [PRESET] [CMAKE-BUILD-OPTIONS...]
build() (
  cd "$root" || exit
  cmake --preset "${1:-release}" --log-level=WARNING >/dev/null
  cmake --build --preset "${1:-release}" "${@:2}"
)
