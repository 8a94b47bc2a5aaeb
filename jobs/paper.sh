#!/usr/bin/env bash
# The experiment of Zhang, Xiao and Liu (arXiv 2403.11565), on a ring of 8.
#
#   jobs/paper.sh [--small] DATA OUT [options for dunlin-dsgd train]
#   jobs/paper.sh --plots OUT
#
# DATA holds cifar10-train.h5, cifar10-test.h5, and the same for cifar100. The whole grid is
# ResNet-50 for 200 epochs: 2 data sets, 4 methods, 5 seeds. LAUNCH starts it, as "mpirun -n 8" or
# "srun -n 8". --small is ResNet-20 for 30 epochs on CIFAR-10 with one seed, on this machine.
# The same command again goes on where it stopped.
set -euo pipefail
# shellcheck source=jobs/usage.sh
source "$(dirname "$0")/usage.sh"
# shellcheck source=jobs/environment.sh
source "$(dirname "$0")/environment.sh"

draw() {
  for folder in "$1"/cifar*/; do
    for file in report.html plots.svg; do dunlin-report "$folder" --out "$folder$file" --overwrite || return; done
  done
}
if [[ ${1:-} == --plots ]]; then
  draw "${2:?give the folder of the runs}"
  exit
fi

sets=(cifar10 cifar100) seeds=(0 1 2 3 4) size=()
read -ra launch <<<"${LAUNCH:-mpirun -n 8}"
if [[ ${1:-} == --small ]]; then
  sets=(cifar10) seeds=(0) size=(--model resnet20 --epochs 30) launch=(on_this_machine 8)
  shift
fi
if (($# < 2)); then
  echo "usage: $0 [--small] DATA OUT [options for dunlin-dsgd train]" >&2
  exit 2
fi
data=$1 out=$2
# The user's --steps takes the place of the --epochs that ends `size`.
for word in "${@:3}"; do [[ ${word%%=*} != --steps ]] || size=("${size[@]:0:2}"); done

for set in "${sets[@]}"; do
  for file in "$data/$set"-{train,test}.h5; do
    [[ -e $file ]] && continue
    echo "$0: $file is missing; docs/paper.md shows how to import it" >&2
    exit 2
  done
done

status=0
for set in "${sets[@]}"; do
  for seed in "${seeds[@]}"; do
    for method in dsgd dsgd-m dsignsgd dsgd-t; do
      echo "== $set, $method, seed $seed"
      "${launch[@]}" dunlin-dsgd train --preset paper "${size[@]}" --method "$method" --seed "$seed" \
        --data "$data/$set-train.h5" --test "$data/$set-test.h5" --out "$out/$set/$method-$seed" \
        "${@:3}" || status=$?
      # A run that diverges is a finding, and the grid goes on.
      ((status == 0 || status == 3)) || exit "$status"
    done
  done
done
draw "$out" || echo "The runs are whole, and $0 --plots $out draws them."
exit "$status"
