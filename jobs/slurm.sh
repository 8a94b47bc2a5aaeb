# shellcheck shell=bash
# Sourced by the SLURM scripts: runs a solver, and requeues the job if that stops with a checkpoint.

# shellcheck source=jobs/usage.sh
source "$(dirname "${BASH_SOURCE[0]}")/usage.sh"
# shellcheck source=jobs/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
: "${SLURM_JOB_ID:?submit this script with sbatch}"

# run_or_requeue COMMAND...
run_or_requeue() {
  local signalled=false status=0 job=$SLURM_JOB_ID step
  # SLURM's warning of the time limit reaches only this shell, and only while it is in `wait`.
  trap 'signalled=true; kill -USR1 "${step:-}" 2>/dev/null || true' USR1
  srun --kill-on-bad-exit --export=ALL --mpi="${SLURM_MPI_TYPE:-pmix}" \
    ${SLURM_CPUS_PER_TASK:+--cpus-per-task="$SLURM_CPUS_PER_TASK"} "$@" &
  step=$!
  while kill -0 "$step" 2>/dev/null; do wait "$step" || true; done
  wait "$step" || status=$?
  # When the first rank ends with 75, SLURM may kill the others, which changes srun's status.
  if ((status == 75)) || { $signalled && ((status > 128)); }; then
    # One task of an array has the id of the whole array.
    [[ -v SLURM_ARRAY_JOB_ID ]] && job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
    echo "Requeueing job $job."
    scontrol requeue "$job"
  fi
  return "$status"
}
