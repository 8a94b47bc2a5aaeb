#!/usr/bin/env bash
# Times Dunlin beside its peers, in turns on this machine, and prints the ratios.
#
#   tests/bench/run.sh [--rounds N] [CASE...]    all cases, or those that start with these words
#   tests/bench/run.sh subgradients [MODEL...]   checks losses and subgradients against PyTorch
#   tests/bench/run.sh gossip                    a round beside MPI_Allreduce, and 100,000 random rounds
#   tests/bench/run.sh interfaces                a step through C++, C and Fortran, beside bare MPI
#   tests/bench/run.sh slow-link [overlap|accuracy]    over TCP at a limited rate; it needs iproute2
#   tests/bench/run.sh dictionaries [N...]       whole fits beside NumPy and scikit-learn
#   tests/bench/run.sh denoising [large]         beside the overlapping DCT; it needs GNU time
#   tests/bench/run.sh prediction [MODEL...]     checks and times predict beside PyTorch
#   tests/bench/run.sh sparse                    a million features, beside SciPy and scikit-learn
#   tests/bench/run.sh commands [CASE...]        whole commands at two sizes; it needs GNU time
#   tests/bench/run.sh tables                    CSV import beside numpy.loadtxt; it needs GNU time
#
# It needs micromamba, for the peers' Python, and Debian's dataset-fashion-mnist.
set -euo pipefail
here=$(dirname "$0")

"$here/../../cmake/install-deps.sh"
# shellcheck source=jobs/environment.sh
source "$here/../../jobs/environment.sh"
if [[ ${1:-} == interfaces ]]; then
  build release --target interfaces-bench >&2
  on_this_machine 2 --bind-to core "$root/build/release/tests/capi/interfaces-bench"
  exit
fi
build release --target dunlin-dsgd dunlin-dmsp dunlin-data dunlin-graph dunlin-report gossip-bench >&2
if [[ ${1:-} == gossip ]]; then
  on_this_machine 2 --bind-to core "$root/build/release/tests/gossip-bench"
  exit
fi

export DUNLIN_PEERS=${DUNLIN_PEERS:-${TMPDIR:-/tmp}/dunlin-peers} PYTHONDONTWRITEBYTECODE=1
inputs=${DUNLIN_INPUTS:-$root/build/bench}
"$here/peers/run" 1 make_inputs.py "$inputs"
if [[ ${1:-} == subgradients ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/subgradients.py" "$(command -v dunlin-dsgd)" "${@:2}"
elif [[ ${1:-} == prediction ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/prediction.py" "$inputs" "${@:2}"
elif [[ ${1:-} == dictionaries ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/dictionaries.py" "$inputs" "${@:2}"
elif [[ ${1:-} == sparse ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/sparse.py" "$inputs"
elif [[ ${1:-} == commands ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/commands.py" "${@:2}"
elif [[ ${1:-} == tables ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/tables.py"
elif [[ ${1:-} == denoising ]]; then
  exec "$DUNLIN_PEERS/bin/python" "$here/denoising.py" "${@:2}"
elif [[ ${1:-} == slow-link ]]; then
  PATH=$PATH:/usr/sbin exec unshare --map-root-user --net "$DUNLIN_PEERS/bin/python" "$here/slow_link.py" "$inputs" "${@:2}"
fi
exec "$DUNLIN_PEERS/bin/python" "$here/compare.py" "$inputs" "$@"
