#!/usr/bin/env bash
# Installs what building and testing Dunlin needs, if it is missing: Debian's libraries where there are
# GCC 16, CMake 4.4 and root or sudo, and otherwise everything from conda-forge into build/deps (or
# $DUNLIN_PREFIX). --conda chooses the latter.
set -euo pipefail
# shellcheck source=jobs/usage.sh
source "$(dirname "$0")/../jobs/usage.sh"
# shellcheck source=jobs/environment.sh
source "$(dirname "$0")/../jobs/environment.sh"

debian=(gfortran ninja-build pkg-config openmpi-bin libopenmpi-dev libeigen3-dev libopenblas-dev
  liblapacke-dev libhdf5-dev libdnnl-dev libhwy-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  libtomlplusplus-dev zlib1g-dev libarchive-dev libpng-dev libturbojpeg0-dev libgtest-dev libgmock-dev
  libutf8proc-dev liblzf-dev libdeflate-dev)
# Dunlin builds and runs without these.
debian_extras=(dataset-fashion-mnist)
# It would displace another of Debian's gnuplots.
command -v gnuplot >/dev/null || debian_extras+=(gnuplot-nox)
conda=('gcc>=16' 'gxx>=16' 'gfortran>=16' 'cmake>=4.4' ninja pkg-config openmpi eigen openblas
  'liblapacke=*=*openblas' hdf5 'onednn=*=omp*' libhwy fmt cli11 nlohmann_json tomlplusplus
  zlib libarchive libpng libjpeg-turbo libutf8proc liblzf libdeflate gtest gmock gnuplot)

installed() {
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || return 1
  done
}

at_least() { printf '%s\n' "$1" "$2" | sort --version-sort --check=quiet; }

has_toolchain() {
  at_least 16 "$("${CXX:-c++}" -dumpversion 2>/dev/null)" &&
    at_least 4.4 "$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }')"
}

apt_get() {
  local as_root=(env)
  ((EUID == 0)) || as_root=(sudo --non-interactive env)
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get --yes -qq --no-install-recommends "$@" >/dev/null
}

from_debian() {
  installed "${debian[@]}" "${debian_extras[@]}" && return
  echo "Installing Debian packages..."
  apt_get update || true
  apt_get install "${debian[@]}"
  for package in "${debian_extras[@]}"; do
    apt_get install "$package" || echo "Going on without $package."
  done
}

from_conda() {
  local manager action=create
  [[ -f $dunlin_prefix/.complete ]] && action=install
  if ! manager=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "$0: without root, GCC 16 or CMake 4.4, this needs micromamba, mamba or conda on the PATH" >&2
    exit 1
  fi
  # These would hold GCC at their own version.
  if grep -qs cxx-compiler "$dunlin_prefix/.complete"; then
    "$manager" remove --yes --quiet --prefix "$dunlin_prefix" --force {c,cxx,fortran}-compiler
  fi
  echo "Installing conda-forge packages into $dunlin_prefix..."
  "$manager" $action --yes --quiet --prefix "$dunlin_prefix" --override-channels -c conda-forge "${conda[@]}"
  echo "${conda[*]}" >"$dunlin_prefix/.complete"
}

if [[ -f $dunlin_prefix/.complete ]]; then
  # A newer Dunlin may need more packages.
  [[ $(<"$dunlin_prefix/.complete") == "${conda[*]}" ]] || from_conda
elif [[ ${1:-} == --conda ]] || ! has_toolchain; then
  from_conda
elif command -v apt-get >/dev/null && { ((EUID == 0)) || sudo --non-interactive true 2>/dev/null; }; then
  from_debian
elif ! installed "${debian[@]}"; then
  from_conda
fi
