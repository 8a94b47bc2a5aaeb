#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test.
#
#   tests/run.sh [release|debug] [options for ctest]
set -euo pipefail
here=$(dirname "$0")
preset=${1:-release}

"$here/../cmake/install-deps.sh"
# shellcheck source=jobs/environment.sh
source "$here/../jobs/environment.sh"
build "$preset"
cd "$root"
ctest --preset "$preset" "${@:2}"
