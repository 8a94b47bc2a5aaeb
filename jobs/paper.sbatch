#!/usr/bin/env bash
# The grid of jobs/paper.sh as a job array: 2 data sets, 5 seeds and 4 methods. Each run requeues
# itself until it is done. Afterwards `jobs/paper.sh --plots OUT` draws them.
#
#   sbatch [options for SLURM] jobs/paper.sbatch DATA OUT [options for dunlin-dsgd train]
#
##SBATCH --account=ACCOUNT
##SBATCH --partition=PARTITION
#SBATCH --job-name=dunlin-paper
#SBATCH --array=0-39
#SBATCH --ntasks=8
#SBATCH --cpus-per-task=4
#SBATCH --mem-per-cpu=1250M
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# SLURM runs a copy of this script, and knows where the original lies.
original=$0
if [[ -v SLURM_JOB_ID && -z ${DUNLIN_JOBS:-} ]]; then
  original=$(unset "${!SQUEUE_@}" && squeue --noheader --jobs="$SLURM_JOB_ID" --format=%o)
  [[ $original == /* ]] || original=$SLURM_SUBMIT_DIR/$original
fi
jobs=${DUNLIN_JOBS:-$(dirname "${original%%.sbatch*}")}
if [[ ! -f $jobs/slurm.sh ]]; then
  echo "There is no slurm.sh in $jobs; export DUNLIN_JOBS=CHECKOUT/jobs or PREFIX/share/dunlin/jobs." >&2
  exit 2
fi
# shellcheck source=jobs/slurm.sh
source "$jobs/slurm.sh"

if (($# < 2)); then
  echo "usage: sbatch jobs/paper.sbatch DATA OUT [options for dunlin-dsgd train]" >&2
  exit 2
fi
sets=(cifar10 cifar100) methods=(dsgd dsgd-m dsignsgd dsgd-t) task=$SLURM_ARRAY_TASK_ID
set=${sets[task / 20]} seed=$((task / 4 % 5)) method=${methods[task % 4]}
run_or_requeue dunlin-dsgd train --preset paper --method "$method" --seed "$seed" \
  --data "$1/$set-train.h5" --test "$1/$set-test.h5" --out "$2/$set/$method-$seed" "${@:3}"
