#!/usr/bin/env bash
# Each block of C++, C or Fortran in the library's manual is a part of a program in tests/examples.
set -euo pipefail
cd "$(dirname "$0")/.."

programs=$(sed 's/^ *//' tests/examples/*.{cpp,c,f90})
checked=0 faults=0 inside=false block=
while read -r line; do
  if [[ $line =~ ^\`{3}(cpp|c|fortran)$ ]]; then
    inside=true block=
  elif $inside && [[ $line =~ ^\`{3}$ ]]; then
    inside=false checked=$((checked + 1))
    [[ $programs == *"$block"* ]] && continue
    echo "not in tests/examples:$block"
    faults=$((faults + 1))
  elif $inside; then
    block+=$'\n'$line
  fi
done < <(cat docs/library.md docs/c-and-fortran.md)
echo "$checked blocks, $faults faults"
((checked > 0 && faults == 0))
