#!/usr/bin/env bash
# Checks the CUDA back end on a GPU: the conformance suite, whole runs beside the CPU's, and the
# speed of the ResNets beside PyTorch's. After the build it takes under ten minutes.
#
#   tests/gpu.sh                 builds the cuda preset, and checks it
#   tests/gpu.sh pack FILE       on Debian: builds it, and packs it with the libraries that it needs
#   tests/gpu.sh unpack FILE     checks such a pack, on a machine where nothing can be installed
#
# The GPU's machine needs CUDA's libraries, and a python3 with PyTorch, NumPy and h5py.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=jobs/environment.sh
source "$here/../jobs/environment.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
built=$root/build/cuda
programs=(bin/dunlin-dsgd bin/dunlin-dmsp bin/dunlin-data tests/conformance-tests)

# Open MPI's files keep their paths. Every Linux has the C runtime, and CUDA's are too large.
pack() {
  (cd "$built" && cp --parents "${programs[@]}" "$work")
  dpkg --listfiles openmpi-bin openmpi-common libopenmpi3 libpmix2 | grep -Ev '/(doc|man)/' |
    xargs cp --parents --no-dereference --target-directory="$work" 2>/dev/null || true
  mkdir "$work/lib"
  ldd "$work"/{bin,tests}/* /usr/bin/orterun /usr/lib/*/libpmix.so.* |
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|cu[bd].*)\.so/ { print $3 }' | sort -u |
    xargs cp --no-clobber --target-directory="$work/lib"
  strip --strip-debug "$work"/lib/*
  ln -s ../usr/bin/orterun "$work/bin/mpirun"
  tar --use-compress-program="xz -1 -T0" -cf "$1" -C "$work" .
}

# What Dunlin's programs, and not PyTorch, run with.
settings=()
if [[ ${1:-} == unpack ]]; then
  built=$work
  tar -xf "$2" -C "$work"
  wheels=$(python3 -c 'import site; print(site.getsitepackages()[0])')/nvidia
  settings=("LD_LIBRARY_PATH=$work/lib:$work/usr/lib/x86_64-linux-gnu:${LD_LIBRARY_PATH:-/usr/local/cuda/lib64}:$wheels/cudnn/lib:$wheels/cu13/lib"
    "OPAL_DESTDIR=$work" "PMIX_DESTDIR=$work" OMPI_MCA_plm=isolated
    "PMIX_MCA_mca_base_component_path=$work/usr/lib/x86_64-linux-gnu/pmix2/lib/pmix"
    OMPI_MCA_mca_base_component_show_load_errors=0)
else
  "$root/cmake/install-deps.sh"
  build cuda --target "${programs[@]}"
  if [[ ${1:-} == pack ]]; then
    pack "$2"
    exit
  fi
fi
settings+=("DUNLIN_BIN=$built/bin")

# A part that fails or hangs leaves the others their turn.
status=0
export DUNLIN_TEST_DEVICE=${DUNLIN_TEST_DEVICE:-cuda} PYTHONUNBUFFERED=1 PYTHONDONTWRITEBYTECODE=1
timeout 120 env "${settings[@]}" "$built/tests/conformance-tests" --gtest_brief=1 || status=1
timeout 150 python3 "$here/bench/gpu.py" runs "$work" "${settings[@]}" || status=1
timeout 300 python3 "$here/bench/gpu.py" speed "$work" "${settings[@]}" || status=1
exit "$status"
