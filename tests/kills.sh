#!/usr/bin/env bash
# Kills runs at random moments, and checks that each restart begins at the last whole checkpoint
# and that the end is that of a run left alone.
#
#   tests/kills.sh [KILLS] [SEED]
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=jobs/environment.sh
source "$here/../jobs/environment.sh"
kills=${1:-100} ranks=3
RANDOM=${2:-1}
work=$(mktemp -d)
trap 'pkill -KILL -f -- "--out $work/" || true; rm -rf "$work"' EXIT
cd "$work"
export OMPI_MCA_odls_base_sigkill_timeout=0 TMPDIR=$work OMPI_MCA_btl_vader_backing_directory=$work

give_up() {
  tail -n 20 log
  echo "FAILED: $*"
  exit 1
}

last_whole_step() {
  local folder parts last=0
  for folder in run/checkpoints/step-*; do
    parts=("$folder"/agent-*.h5)
    ((${#parts[@]} == ranks && ${folder##*-} > last)) && last=${folder##*-}
  done
  echo "$last"
}

started() { grep -q '^epoch\|^iteration' log || [[ -e run/summary.json ]]; }
without_times() { cut -d, -f "$timeless" "$1/metrics.csv"; }

# One rank, the launcher, or all of them, as when a node loses power.
kill_some() {
  local own="^dunlin-d.* --out $work/run" launcher="^[^ ]*(mpirun|mpiexec|prterun)[^ ]* .* --out $work/run" pids
  mapfile -t pids < <(pgrep -f "$own")
  ((${#pids[@]} > 0)) || return 0
  case $((RANDOM % 3)) in
    0) kill -KILL "${pids[RANDOM % ${#pids[@]}]}" 2>/dev/null || true ;;
    1) pkill -KILL -f "$launcher" || true ;;
    2) pkill -KILL -f "$own|$launcher" || true ;;
  esac
  for _ in {1..100}; do
    pgrep -f "$own|$launcher" >/dev/null || return 0
    sleep 0.1
  done
  give_up "a process still runs ten seconds after the kill"
}

# attempt [kill]: one job of the run, which must begin at the last whole checkpoint.
attempt() {
  local from
  from=$(last_whole_step)
  : >log
  on_this_machine $ranks "${command[@]}" --checkpoint-every 2 --out "$work/run" >>log 2>&1 &
  if [[ ${1:-} == kill ]]; then
    until started || ! kill -0 $! 2>/dev/null; do sleep 0.01; done
    sleep "0.$((RANDOM % 2))$((RANDOM % 10))$((RANDOM % 10))"
    kill_some
  fi
  wait $! || [[ ${1:-} == kill ]] || give_up "the run failed"
  ((from == 0)) || grep -q "\(from\|back to\) the checkpoint of step $from\.\$" log ||
    give_up "it did not resume from step $from"
}

dunlin-data synth --dimension 16 --samples 3000 --condition 5 --out signals.h5 >/dev/null
killed=0 torn=0
for ((round = 0; killed < kills; round++)); do
  if ((round % 2 == 0)); then
    timeless=1,2,4- command=(dunlin-dsgd train --data "$here/fixtures/1/images.h5" --model resnet20
      --augment --method dsgd-t --batch 4 --steps 40 --seed "$round")
  else
    timeless=1,3- command=(dunlin-dmsp learn --data signals.h5 --iterations 30 --refine 120 --seed "$round")
  fi
  rm -rf alone run
  on_this_machine $ranks "${command[@]}" --out alone >log 2>&1
  for ((left = 3; left > 0 && killed < kills; left--)); do
    attempt kill 2>/dev/null
    [[ -e run/summary.json ]] && break
    killed=$((killed + 1))
    for folder in run/checkpoints/step-*; do
      [[ -d $folder ]] && ((${folder##*-} > $(last_whole_step))) && torn=$((torn + 1))
    done
  done
  [[ -e run/summary.json ]] || attempt
  cmp alone/result.h5 run/result.h5 || give_up "the result has other bits"
  cmp <(without_times alone) <(without_times run) || give_up "metrics.csv has other rows"
done
echo "$killed kills in $round runs, $torn of them in the middle of a checkpoint: nothing was lost"
