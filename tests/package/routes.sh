#!/usr/bin/env bash
# Takes Dunlin by each of the slower routes, and runs the solvers and the examples from there.
#
#   tests/package/routes.sh [tarball] [deb] [clone] [fetch]
#
# The first two pack build/release, and deb needs root: it installs the package and removes it. The
# others build the last commit from a file:// URL: clone installs it with only a static library, and
# fetch takes it into a C project by FetchContent.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
build=${DUNLIN_BUILD:-$root/build/release}

pack() { quietly cpack --config "$build/CPackConfig.cmake" -G "$1" -B "$work"; }

from_tarball() {
  pack TGZ
  tar -xf dunlin-*.tar.gz
  run_installed "$work/$(basename dunlin-*.tar.gz .tar.gz)"
}

from_deb() (
  ! dpkg --status dunlin &>/dev/null || give_up "a Dunlin is installed, which this would remove"
  pack DEB
  dpkg --field dunlin_*.deb Depends
  trap 'dpkg --purge dunlin >/dev/null' EXIT
  quietly apt-get install --yes --no-install-recommends ./dunlin_*.deb
  run_installed /usr
)

from_clone() {
  quietly git clone "file://$root" clone
  quietly cmake -S clone --preset release -DDUNLIN_TESTS=OFF -DBUILD_SHARED_LIBS=OFF
  quietly cmake --build clone/build/release
  quietly cmake --install clone/build/release --prefix "$work/cloned"
  rm -rf clone
  run_installed "$work/cloned"
}

from_fetch() {
  run_host C consensus.c dunlin::dunlin -DURL="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)"
  run_solvers "$work/host-C/_deps/dunlin-build/bin"
}

(($# > 0)) || set -- tarball deb clone fetch
for route; do
  echo "== $route"
  "from_$route"
done
