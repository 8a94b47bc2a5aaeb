#!/usr/bin/env bash
# The experiments of DMSP's paper (arXiv 2211.03628), with 36 agents.
#
#   jobs/dictionary-paper.sh OUT [IMAGE]
#
# It writes OUT/table.md, and a page and an SVG each for the rounds and for the baselines, on
# synthetic data and on the patches of IMAGE. LAUNCH starts the agents, as "srun -n 36"; by default
# they share this machine. The same command again goes on where it stopped.
set -euo pipefail
# shellcheck source=jobs/usage.sh
source "$(dirname "$0")/usage.sh"
# shellcheck source=jobs/environment.sh
source "$(dirname "$0")/environment.sh"

if (($# < 1)); then
  echo "usage: $0 OUT [IMAGE]" >&2
  exit 2
fi
image=${2:+$(realpath -- "$2")} seeds=${SEEDS:-5}
read -ra launch <<<"${LAUNCH:-on_this_machine 36}"
mkdir -p -- "$1"
cd -- "$1"

# learn OUT OPTIONS...
learn() { [[ -e $1/summary.json ]] || "${launch[@]}" dunlin-dmsp learn --progress none --out "$@"; }

# signals N THETA SEED prints the name of the file.
signals() {
  local file=data/$1-$2-$3.h5
  [[ -e $file ]] || dunlin-data synth --dimension "$1" --samples $((400 * $1)) --sparsity "$2" --seed "$3" --out "$file" >/dev/null
  echo "$file"
}

# median_error ITERATION RUN...: of the recovery error, in percent.
median_error() {
  for run in "${@:2}"; do awk -F, -v row="$1" '$1 == row { print 100 * $5 }' "$run/metrics.csv"; done |
    sort -g | awk '{ all[NR] = $1 } END { printf "%.2f", (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 }'
}

table() {
  echo "| n, θ | P | T = 1 | 2 | 3 | 5 |"
  echo "| --- | --- | --- | --- | --- | --- |"
  for setting in "25 0.1 0.2" "25 0.3 0.2" "25 0.3 0.5" "50 0.3 0.2"; do
    read -r n theta chance <<<"$setting"
    printf "| %s, %s | %s |" "$n" "$theta" "$chance"
    for rounds in 1 2 3 5; do
      runs=()
      for ((seed = 0; seed < seeds; seed++)); do
        runs+=("table/$n-$theta-$chance/$rounds-$seed")
        learn "${runs[-1]}" --data "$(signals "$n" "$theta" "$seed")" --plain --iterations 30 --rounds "$rounds" \
          --topology "erdos-renyi:$chance" --directed --time-varying --seed "$seed" </dev/null
      done
      printf " %s, %s |" "$(median_error 15 "${runs[@]}")" "$(median_error 30 "${runs[@]}")"
    done
    echo
  done
}

# compare FOLDER OPTIONS...: on a fixed graph, with the paper's rounds.
compare() {
  local common=(--topology erdos-renyi:0.5 --precision f64 --orthogonal "${@:2}")
  learn "$1/paper" "${common[@]}" --plain --rounds 2 --iterations 50
  learn "$1/default" "${common[@]}" --rounds 2 --iterations 12 --refine 20
  learn "$1/cloud-ksvd" "${common[@]}" --method cloud-ksvd --rounds 1 --iterations 50
  learn "$1/d4l" "${common[@]}" --method d4l --iterations 200
  learn "$1/destiny" "${common[@]}" --method destiny --iterations 200
}

# draw NAME COLUMN RUNS...: the experiments go on without gnuplot.
draw() {
  dunlin-report "${@:3}" --out "$1.html" --overwrite || return 0
  dunlin-report "${@:3}" --out "$1.svg" --overwrite --metrics "$2" --against iterations,bytes,time
}

table | tee table.md
learn table/25-0.3-0.2/default --data "$(signals 25 0.3 0)" --orthogonal --iterations 30 --refine 0 \
  --topology erdos-renyi:0.2 --directed --time-varying
# The links' names are those in the legend.
mkdir -p rounds
for rounds in 1 2 3 5; do ln -sfn "../table/25-0.3-0.2/$rounds-0" "rounds/T=$rounds"; done
ln -sfn ../table/25-0.3-0.2/default rounds/default
draw rounds recovery_error rounds

compare synthetic --data "$(signals 25 0.3 0)"
draw synthetic recovery_error synthetic
if [[ -n $image ]]; then
  [[ -e data/patches.h5 ]] || dunlin-data patches "$image" --stride 4 --remove-means --out data/patches.h5
  compare image --data data/patches.h5 --score 6
  draw image approximation_error image
fi
echo "The table, of errors in % after 15 and 30 iterations, and the plots are in $PWD."
