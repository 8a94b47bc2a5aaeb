# shellcheck shell=bash
# What the tests of the packages share. Sourcing it moves to an empty folder outside the checkout.

# shellcheck source=jobs/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../jobs/environment.sh"
examples=$root/tests/examples
export CMAKE_GENERATOR=Ninja
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

give_up() {
  echo "FAILED: $*"
  exit 1
}

# quietly COMMAND...: shows the output only of a failure.
quietly() {
  "$@" >log 2>&1 || { cat log && give_up "$*"; }
}

# configure_host LANGUAGE EXAMPLE LIBRARY [OPTIONS FOR CMAKE...]: in the folder host-LANGUAGE.
configure_host() {
  quietly cmake -S "$root/tests/package/host" -B "host-$1" -DLANGUAGE="$1" \
    -DSOURCE="$examples/$2" -DLIBRARY="$3" "${@:4}"
}

# run_host takes the same, and builds and runs the program too.
run_host() {
  configure_host "$@"
  quietly cmake --build "host-$1"
  quietly on_this_machine 2 "host-$1/program"
  echo "a project of $1 alone links $3"
}

# figure_is NAME RUN CONDITION
figure_is() {
  awk -F '[:,]' "/\"$1\"/ { x = \$2 + 0; ok = $3 } END { exit !ok }" "$2/summary.json" ||
    give_up "$1 in $2 is not such that $3: $(cat "$2/summary.json")"
}

# run_solvers BIN
run_solvers() {
  rm -rf runs
  quietly "$1/dunlin-data" synth --dimension 16 --samples 4000 --sparsity 0.5 --classes 2 --out runs/classes.h5
  quietly "$1/dunlin-data" synth --dimension 16 --samples 4000 --condition 5 --out runs/signals.h5
  quietly on_this_machine 2 "$1/dunlin-dsgd" train --data runs/classes.h5 --test runs/classes.h5 \
    --hidden 32 --method dsgd-m --step-size 0.5 --epochs 15 --out runs/train
  quietly on_this_machine 2 "$1/dunlin-dmsp" learn --data runs/signals.h5 --out runs/learn
  figure_is test_accuracy runs/train 'x > 0.8'
  figure_is atom_error runs/learn 'x < 1e-3'
  quietly "$1/dunlin-report" runs/train runs/learn --out runs/report.html
  echo "the solvers in $1 train, learn and report"
}

# run_installed PREFIX: the solvers, and the copy of the examples that is installed with them.
run_installed() {
  run_solvers "$1/bin"
  rm -rf examples
  quietly cmake -S "$1/share/dunlin/examples" -B examples -DCMAKE_PREFIX_PATH="$1"
  grep -q "^dunlin_DIR:PATH=$1/" examples/CMakeCache.txt || give_up "another Dunlin was found"
  quietly cmake --build examples
  quietly ctest --test-dir examples --output-on-failure --no-tests=error
  echo "examples against $1: $(grep 'tests passed' log)"
}
