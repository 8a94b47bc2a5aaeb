#!/usr/bin/env bash
# launch.sh RANKS COMMAND...
set -euo pipefail
# shellcheck source=jobs/environment.sh
source "$(dirname "$0")/../../jobs/environment.sh"
export MPIEXEC_TIMEOUT=300
on_this_machine "$@"
