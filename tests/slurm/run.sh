#!/usr/bin/env bash
# Submits the scripts of jobs/ to a real SLURM, and sees each job signalled, requeued and finished.
# It ends with status 77, a skip, where it cannot have root or SLURM is not installed.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
PATH=$PATH:/usr/sbin:/sbin

if [[ ${1:-} != --inside ]]; then
  alone=(unshare --net --pid --mount-proc --kill-child)
  if ((EUID != 0)) || ! "${alone[@]}" true || ! hash slurmctld slurmd sbatch munged ip; then
    echo "Skipped: this needs root, namespaces, and Debian's SLURM."
    exit 77
  fi
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  timeout --signal=KILL 300 "${alone[@]}" "$0" --inside "$work"
  exit
fi

# shellcheck source=jobs/environment.sh
source "$here/../../jobs/environment.sh"
# shellcheck source=tests/slurm/cluster.sh
source "$here/cluster.sh"
cd "$2"
unset "${!SLURM_@}" "${!SBATCH_@}"
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,openib,ofi,uct OMPI_MCA_osc=sm

give_up() {
  tail -n 15 ./*.log cluster/*.log
  echo "FAILED: $*"
  exit 1
}

# await COMMAND...
await() {
  local end=$((SECONDS + 60))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < end)) || give_up "waited in vain for: $*"
    sleep 0.2
  done
}

job_has() { scontrol show job "$1" | grep -q "$2"; }
node_is_idle() { [[ $(sinfo --noheader --format=%t) == idle ]]; }
has_rows() { (($(wc -l <"$1/metrics.csv") > 1)); }

# submit NAME [OPTIONS FOR SLURM...] SCRIPT ARGUMENTS...
submit() { sbatch --parsable --output="$1.log" "${@:2}"; }

# expect_requeued NAME JOB RUN: the job stops, comes back, and ends as the run in alone/ did.
expect_requeued() {
  await job_has "$2" Restarts=1
  await job_has "$2" 'JobState=\(COMPLETED\|FAILED\)'
  job_has "$2" JobState=COMPLETED || give_up "$1 did not complete"
  grep -q 'stopped after step' "$1.log" || give_up "the log of $1 lacks the stop"
  grep -q 'Resuming from the checkpoint' "$1.log" || give_up "the log of $1 lacks the restart"
  cmp "$3/result.h5" "alone/$1/result.h5" || give_up "$1 ended with other bits"
  (($(wc -l <"$3/metrics.csv") == $(wc -l <"alone/$1/metrics.csv"))) || give_up "$1 has other rows"
  echo "$1: signalled, requeued and finished"
}

start_cluster "$PWD/cluster"
await node_is_idle
dunlin-data synth --dimension 32 --samples 8000 --out signals.h5 >/dev/null
mkdir data
cp "$here/../fixtures/1/images.h5" data/cifar10-train.h5
cp data/cifar10-{train,test}.h5
train=(--data data/cifar10-train.h5 --model cnn --method dsgd-m --steps 3000 --threads 1)
learn=(--data signals.h5 --iterations 10 --refine 1500 --threads 1)
paper=(--model resnet20 --epochs 150 --threads 1)
srun -n 2 --mpi=pmix dunlin-dsgd train "${train[@]}" --out alone/train >/dev/null
srun -n 2 --mpi=pmix dunlin-dmsp learn "${learn[@]}" --out alone/learn >/dev/null
srun -n 2 --mpi=pmix dunlin-dsgd train --preset paper "${paper[@]}" --method dsignsgd --seed 1 \
  --data data/cifar10-train.h5 --test data/cifar10-test.h5 --out alone/paper >/dev/null

# The scripts ask for this signal three minutes before their time limit.
warn() { await has_rows "$2" && scancel --batch --signal=USR1 "$1"; }
train_job=$(submit train -n 2 "$root/jobs/train.sbatch" "${train[@]}" --out "my run")
warn "$train_job" "my run"
# From another folder, with a filter for squeue in the profile, and with little of the environment.
learn_job=$(cd "$root" && SQUEUE_STATES=PENDING submit learn -n 2 --chdir="$2" \
  --export=SLURM_CONF,SQUEUE_STATES,OMPI_MCA_pml,OMPI_MCA_btl,DUNLIN_BIN,PATH ./jobs/learn.sbatch "${learn[@]}" --out atoms)
warn "$learn_job" atoms
array=$(submit paper -n 2 --array=5-6 --hold "$root/jobs/paper.sbatch" data grid "${paper[@]}")
paper_job=${array}_6
scancel "${array}_5"
scontrol release "$paper_job"
warn "$paper_job" grid/cifar10/dsignsgd-1
expect_requeued train "$train_job" "my run"
expect_requeued learn "$learn_job" atoms
expect_requeued paper "$paper_job" grid/cifar10/dsignsgd-1
if job_has "$array" JobState=PENDING || [[ -e grid/cifar10/dsgd-m-1 ]]; then
  give_up "a cancelled task came back"
fi

bad_job=$(submit bad -n 2 "$root/jobs/train.sbatch" --data missing.h5)
await job_has "$bad_job" JobState=FAILED
job_has "$bad_job" Restarts=0 || give_up "a job with bad input was requeued"

for pmi in none pmi2; do
  status=0
  srun -n 3 --mpi=$pmi dunlin-dsgd train "${train[@]}" --out astray >"$pmi.log" 2>&1 || status=$?
  ((status == 2)) || give_up "--mpi=$pmi gave status $status"
  [[ $(grep -c '^dunlin-dsgd: .*PMI' "$pmi.log") == 1 && ! -e astray ]] || give_up "--mpi=$pmi was not refused"
done
echo "the wrong PMI: refused"
