#!/usr/bin/env bash
# From a fresh clone: installs what is missing, builds, trains a network over a ring of 4 agents,
# and learns a dictionary. The results go to runs/quickstart, or to the folder given,
# where they replace those of an earlier quickstart.
#
#   jobs/quickstart.sh [OUT]
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=jobs/usage.sh
source "$here/usage.sh"

"$here/../cmake/install-deps.sh"
# shellcheck source=jobs/environment.sh
source "$here/environment.sh"
build release --target dunlin-dsgd dunlin-dmsp dunlin-data dunlin-report

out=${1:-$root/runs/quickstart}
fashion=${FASHION_MNIST:-/usr/share/datasets/fashion-mnist}

# once FILE ARGUMENTS...: runs dunlin-data unless FILE is there from an earlier time.
once() { [[ -e $1 ]] || dunlin-data "${@:2}" --out "$1"; }

if [[ -f $fashion/train-images-idx3-ubyte.gz ]]; then
  echo "== Training on Fashion-MNIST"
  run=$out/fashion train=$out/data/fashion-train.h5 test=$out/data/fashion-test.h5
  once "$train" import "$fashion"/train-{images-idx3,labels-idx1}-ubyte.gz
  once "$test" import "$fashion"/t10k-{images-idx3,labels-idx1}-ubyte.gz
else
  echo "== Fashion-MNIST is not in $fashion, so this trains on synthetic data"
  run=$out/synthetic train=$out/data/halves/shard-000.h5 test=$out/data/halves/shard-001.h5
  once "$out/data/synthetic.h5" synth --dimension 32 --samples 100000 --sparsity 0.5 --classes 10
  once "$out/data/halves" shard "$out/data/synthetic.h5" --shards 2
fi
on_this_machine 4 dunlin-dsgd train --data "$train" --test "$test" --method dsignsgd --epochs 10 \
  --out "$run" --overwrite

echo "== Learning a dictionary"
once "$out/data/signals.h5" synth --dimension 50 --samples 20000 --sparsity 0.3 --condition 10
on_this_machine 4 dunlin-dmsp learn --data "$out/data/signals.h5" --out "$out/dictionary" --overwrite

echo "== Drawing both"
dunlin-report "$run" "$out/dictionary" --out "$out/report.html" --overwrite || echo "Going on without the report."

echo "== Done. See summary.json, metrics.csv and result.h5 in $run and $out/dictionary."
