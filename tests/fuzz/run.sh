#!/usr/bin/env bash
# Fuzzes Dunlin's own parsers under the address and undefined-behaviour sanitizers.
#
#   tests/fuzz/run.sh [SECONDS [PARSER...]]    600 s of processor time each for table, libsvm, graph, idx, cifar and npy
#
# It needs clang++ 22 with libFuzzer, and the release preset built: only the parsers are compiled again.
# Corpora, logs and failing inputs stay in build/fuzz.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$root/build/fuzz
seconds=${1:-600}
compiler=$(command -v clang++-22 || echo clang++)
parsers=("${@:2}")
((${#parsers[@]} > 0)) || parsers=(table libsvm graph idx cifar npy)

build() {
  local flags libraries
  read -ra flags <<<"$(pkg-config --cflags hdf5 mpi-c)"
  flags+=(-std=c++23 -O1 -gline-tables-only -DOMPI_SKIP_MPICXX -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
    '-fsanitize=fuzzer,address,undefined,float-cast-overflow')
  read -ra libraries <<<"$(pkg-config --libs hdf5 fmt zlib libarchive libutf8proc liblzf libdeflate libpng libturbojpeg \
    tomlplusplus mpi-c openblas lapacke)"
  local sources=("$root"/tests/fuzz/parsers.cpp "$root"/src/io/{table_*,text*,column_reader,spellings,parsed_table,row_store}.cpp
    "$root"/src/io/{line_reader,input_stream,import_{table,libsvm,idx,cifar},graph_{file,edge_list,matrices},npy_header}.cpp)
  rm -f ./*.o
  printf '%s\0' "${sources[@]}" | xargs -0 -n 1 -P "$(nproc)" "$compiler" "${flags[@]}" -I"$root/src" -I"$root/include" -c
  # The library's objects hold the parsers too, and the first definition counts.
  "$compiler" "${flags[@]}" ./*.o "$root/build/release/src/libdunlin.a" "${libraries[@]}" -l:libgomp.so.1 \
    -Wl,--allow-multiple-definition -o parsers
}

seed() {
  mkdir -p table libsvm graph idx cifar npy
  printf 'Title\n\nid,a,"b ""c""",when,y\n1,1.5,x,2024-01-31 10:00+01:00,p\n2,NA,"y\nz",2024-02-01,q\nTotal,2,,,\n' >table/commas
  printf 'sep=;\r\na;b;c;d\r\nkg;-;-;-\r\n1.234,5;(7) €;31/01/2024;5%%\r\n-2e3;8 €;1/2/2024;6%%\r\n' >table/semicolons
  printf '# a b\n0.1234567890123456789  2\n3\t4\n' >table/spaces
  printf '+1 qid:3 1:0.5 7:-2e3 # note\n-1 0:1\n2\n' >libsvm/lines
  printf "4 3\n0 1 {'weight': 4}\n1 2 {}\n2 3 {}\n" >graph/edges
  printf 'source;target;weight\na;b;0,5\nb;c;1/3\n' >graph/named
  printf ',a,b\na,0.5,0.5\nb,0.5,0.5\n' >graph/dense
  printf '%%%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1\n3 2 1\n' >graph/coordinates
  printf '%%%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n' >graph/array
  printf '\0\0\10\2\0\0\0\2\0\0\0\1ablabels\0\0\10\1\0\0\0\2\1\2' >idx/both
  head -c 14 idx/both | gzip >idx/packed
  head -c 3073 /dev/zero >cifar/test_batch.bin
  head -c 6148 /dev/zero >cifar/hundred
  seq 10 >cifar/batches.meta.txt
  tar -C cifar -b1 -cf cifar/archive test_batch.bin batches.meta.txt
  printf "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }" >npy/plain
  printf "{'descr': [('a', '|S3')], 'fortran_order': True, 'shape': (3L,), }" >npy/records
}

mkdir -p "$work"
cd "$work"
build
seed
scratch=$(mktemp -d -p /dev/shm)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=5
# The limit is on processor time, so that a busy machine fuzzes as much. Reaching it is a pass.
for parser in "${parsers[@]}"; do
  status=0
  DUNLIN_PARSER=$parser prlimit --core=0 --cpu="$seconds:" "$work/parsers" "$work/$parser" -timeout=600 \
    -entropic=0 -artifact_prefix="$work/$parser-" 2>"$work/$parser.log" || status=$?
  ((status == 128 + $(kill -l XCPU))) || { tail -n 40 "$work/$parser.log"; exit 1; }
  echo "$parser: $(grep '^#' "$work/$parser.log" | tail -n 1)"
done
