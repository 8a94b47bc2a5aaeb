#!/usr/bin/env bash
# Each public header compiles alone, without the headers of the libraries behind Dunlin, and the
# shared library exports what the headers declare and nothing else.
#
#   tests/package/interface.sh STATIC SHARED COMPILER [OPTIONS...]
set -euo pipefail
static=$1 shared=$2 compiler=("${@:3}")
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# compile_alone COMPILER [OPTIONS...] HEADER: prints the files that it includes.
compile_alone() {
  local header=${*: -1} language=(-xc++ -std=c++20)
  [[ $header == *.h ]] && language=(-xc -std=c99)
  # ISO C has no empty files.
  printf '#include <%s>\ntypedef int something;\n' "$header" |
    "${@:1:$#-1}" "${language[@]}" -Wall -Wextra -Wpedantic -Werror -fsyntax-only -MD -MF - -
}
export -f compile_alone
headers=$(find "$root/include" -name '*.h*' -printf '%P\n')
xargs -n 1 -P "$(nproc)" bash -c 'compile_alone "$@"' _ "${compiler[@]}" -I"$root/include" \
  <<<"$headers" >>included
if grep -iE '/(oneapi|dnnl|hwy|hdf5|Eigen|fmt|CLI|nlohmann|toml\+\+)(/|\.h)|/cu(da|dnn|blas)\w*\.h' included; then
  give_up "public headers include these"
fi
grep -q '/mpi\.h' included || give_up "the compiler listed no includes"
echo "$(wc -l <<<"$headers") headers compile alone"

# The class or function in the namespace that each symbol belongs to. Other symbols stay whole.
owners() {
  cut -d' ' -f3- | sed -E 's/^(typeinfo( name)?|vtable) for //; s/^dunlin::(nn::)?(\w+).*/\2/' | sort -u
}
# declared PATTERN: the classes and functions whose declarations start a line so.
declared() {
  grep -rhzoP "(?m)^$1[^;{}()/=]*?\b\K\w+(?=\(| (final )?[{:] ?\w*\s)" "$root/include" | tr '\0' '\n' | sort -u
}
nm --demangle --dynamic --defined-only "$shared" >symbols
owners <symbols >exported
nm --demangle --defined-only "$static" | grep ' T ' | owners >defined
declared '(class |struct )?DUNLIN_API' >marked
declared '(?!inline|constexpr|namespace|enum|typedef)(?=[A-Za-z])' >public

if comm -23 exported marked | grep . || grep '^[^(]*::Run::' symbols; then
  give_up "these are exported, but not public"
fi
if comm -12 defined public | comm -23 - exported | grep .; then
  give_up "these are public, but lack DUNLIN_API"
fi
echo "$(wc -l <symbols) symbols of $(wc -l <exported) public classes and functions are exported"
