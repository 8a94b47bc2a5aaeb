#!/usr/bin/env bash
# What the scripts of jobs/ say and start, installed in a prefix, with stand-ins for SLURM and mpirun.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset DUNLIN_BIN DUNLIN_JOBS SLURM_JOB_ID
mkdir -p bin share/dunlin data
cp -r "$checkout/jobs" share/dunlin
jobs=$work/share/dunlin/jobs
for name in srun mpirun dunlin-report; do printf '#!/bin/sh\necho "$@"\n' >"bin/$name"; done
printf '#!/bin/sh\nprintenv SUBMITTED || true\n' >bin/squeue
chmod +x bin/*
export PATH=$work/bin:$PATH DUNLIN_MPIRUN=$work/bin/mpirun

# expect STATUS PATTERN COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  ((status == $1)) && [[ $output =~ $2 ]] && return
  echo "${*:3} ended with $status, and said: $output"
  exit 1
}

for script in "$jobs"/{quickstart,paper,dictionary-paper}.sh "$jobs"/*.sbatch; do
  for option in -h --help; do expect 0 "jobs/${script##*/} " bash "$script" "$option"; done
done

for script in "$jobs"/*.sbatch; do
  cp "$script" my.sbatch
  expect 2 DUNLIN_JOBS env SLURM_JOB_ID=1 SUBMITTED="$work/my.sbatch" bash my.sbatch
done
cp "$jobs/train-gpu.sbatch" spooled
expect 0 " $work/bin/dunlin-dsgd train" env SLURM_JOB_ID=1 SUBMITTED="$jobs/train-gpu.sbatch" bash spooled
expect 0 /build/cuda/bin/dunlin-dsgd env SLURM_JOB_ID=1 DUNLIN_JOBS="$checkout/jobs" bash spooled

touch data/cifar10-{train,test}.h5
expect 0 "resnet20 --epochs" "$jobs/paper.sh" --small data out
expect 0 "resnet20 --method" "$jobs/paper.sh" --small data out --steps 2
