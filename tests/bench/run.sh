#!/usr/bin/env bash
# Times Dunlin beside its peers, in turns on this machine, and prints the ratios.
#
#   tests/bench/run.sh [--rounds N] [CASE...]    all cases, or those that start with these words
#   tests/bench/run.sh subgradients [MODEL...]   checks losses and subgradients against PyTorch
#
# It needs micromamba, for the peers' Python, and Debian's dataset-fashion-mnist.
set -euo pipefail
here=$(dirname "$0")

"$here/../../cmake/install-deps.sh"
# shellcheck source=jobs/environment.sh
source "$here/../../jobs/environment.sh"
build release --target dunlin-dsgd dunlin-dmsp >&2

export DUNLIN_PEERS=${DUNLIN_PEERS:-${TMPDIR:-/tmp}/dunlin-peers} PYTHONDONTWRITEBYTECODE=1
inputs=${DUNLIN_INPUTS:-$root/build/bench}
"$here/peers/run" 1 make_inputs.py "$inputs"
if [[ ${1:-} == subgradients ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/subgradients.py" "$(command -v dunlin-dsgd)" "${@:2}"
fi
exec "$DUNLIN_PEERS/bin/python" "$here/compare.py" "$inputs" "$@"
