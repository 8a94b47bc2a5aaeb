#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. -C Long adds the longest.
#
#   tests/run.sh [release|debug] [options for ctest]
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=jobs/usage.sh
source "$here/../jobs/usage.sh"
preset=release
if [[ $# -gt 0 && $1 != -* ]]; then
  preset=$1
  shift
fi

"$here/../cmake/install-deps.sh"
# shellcheck source=jobs/environment.sh
source "$here/../jobs/environment.sh"
build "$preset"
cd "$root"
ctest --preset "$preset" --parallel "$(nproc)" "$@"
