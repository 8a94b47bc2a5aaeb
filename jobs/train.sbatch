#!/usr/bin/env bash
# Trains a model, and requeues itself until that is done.
#
#   sbatch [options for SLURM] jobs/train.sbatch --data train.h5 --model cnn --out runs/cnn ...
#
##SBATCH --account=ACCOUNT
##SBATCH --partition=PARTITION
#SBATCH --job-name=dunlin-train
#SBATCH --ntasks=8
#SBATCH --time=04:00:00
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

run_or_requeue dunlin-dsgd train "$@"
