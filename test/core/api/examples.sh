#!/usr/bin/env bash
# Runs the examples as a user would, away from the source tree. usage: examples.sh python|installed BUILD_DIR
set -euo pipefail
examples=$(cd "$(dirname "$0")/../../../examples" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_WAIT_POLICY=passive CUDA_VISIBLE_DEVICES=

if [[ $1 == installed ]]; then
  "$CMAKE" --install "$2" --prefix first >/dev/null
  mv first moved
  PATH=$scratch/moved/bin:$PATH
else
  command -v python3 >/dev/null || { echo "skipped: no python3"; exit 77; }
  PATH=$2/bin:$PATH
fi
carl_synth --papers 300 --authors 200 --venues 3 >synthetic.jsonl
carl_train --papers synthetic.jsonl --out model --preset fast --set model.dim=16 --set train.max_steps=30
words="galaxy redshift telescope"
best=$(carl_search model --text "$words" -k 1 | cut -f 2)

if [[ $1 == installed ]]; then
  "$CMAKE" -S moved/share/doc/carl/examples/cpp -B app -G Ninja -DCMAKE_PREFIX_PATH="$scratch/moved" >/dev/null
  "$CMAKE" --build app
  app/nearest model "$words" | tee found.txt
  grep -q "^16 dimensions" found.txt
  grep -q "^reviewer: Author" found.txt
  app/nearest model xyzzy 2>error.txt && exit 1
  grep -q "no word that the model knows" error.txt
else
  python3 "$examples/serve.py" model "$words" | tee found.txt
  grep -q "no word that the model knows" found.txt
fi
[[ $(grep -m 1 -o 'paper:[a-z0-9-]*' found.txt) == "$best" ]]
