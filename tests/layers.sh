#!/usr/bin/env bash
# A module includes only modules of lower layers, and a public header only public ones.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A layer=([base]=1 [graph]=2 [compute]=2 [comm]=2 [data]=2 [gossip]=3 [objective]=3 [io]=3
  [methods]=4 [dictionary]=4 [nn]=4 [backends]=5 [solver]=5 [api]=6 [capi]=7)
pattern='^(src|include/dunlin)/([a-z]+)/[^:]+:#include ("|<dunlin/)([a-z]+)/'
checked=0 faults=0
while read -r line; do
  [[ $line =~ $pattern ]] || continue
  tree=${BASH_REMATCH[1]} from=${BASH_REMATCH[2]} style=${BASH_REMATCH[3]} to=${BASH_REMATCH[4]}
  checked=$((checked + 1))
  if [[ $from != "$to" && ${layer[$to]} -ge ${layer[$from]} ]] || [[ $tree != src && $style == '"' ]]; then
    echo "not allowed: $line"
    faults=$((faults + 1))
  fi
done < <(grep -r '^#include' src include)
echo "$checked includes, $faults faults"
((checked > 0 && faults == 0))
