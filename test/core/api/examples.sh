#!/usr/bin/env bash
# Packs the archive, and runs the demo and the C++ example from it, as a user would. usage: examples.sh BUILD_DIR
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CUDA_VISIBLE_DEVICES=

"$CPACK" --config "$1/CPackConfig.cmake" -G TGZ -B packed >/dev/null
mkdir moved
tar --extract --file packed/*.tar.gz --directory moved --strip-components 1
PATH=$scratch/moved/bin:$PATH
examples=$scratch/moved/share/doc/carl/examples

rm -f moved/lib/carl/{mpi,nccl}.so # only a launcher loads these, and they must use its libraries
outside=$(ldd moved/bin/* moved/lib/libcarl.so moved/lib/carl/*.so | awk '$2 == "=>" && $3 !~ /\/moved\// { print $1 }' |
  grep -Ev '^lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s|cublas|cublasLt)\.so' | sort -u) || true
[[ -z $outside ]] || { echo "the archive needs the system's $outside"; exit 1; }

"$examples/demo.sh" demo | tee demo.txt
grep -q "galaxy redshift.*(synthetic-[0-9]*).*words: " demo.txt
[[ $(grep -c '^  Author [0-9]*: wrote ' demo.txt) == 12 ]]

words="galaxy redshift telescope"
"$CMAKE" -S "$examples/cpp" -B app -G Ninja -DCMAKE_PREFIX_PATH="$scratch/moved" >/dev/null
"$CMAKE" --build app
app/nearest demo/model "$words" | tee found.txt
grep -q "^128 dimensions" found.txt
grep -q "^reviewer: Author" found.txt
[[ $(grep -m 1 -o 'paper:[a-z0-9-]*' found.txt) == $(carl_search demo/model --text "$words" -k 1 | cut -f 2) ]]
app/nearest demo/model xyzzy 2>error.txt && exit 1
grep -q "no word that the model knows" error.txt
