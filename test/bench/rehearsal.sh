#!/usr/bin/env bash
# Packs a bundle, and rehearses gpu_check.sh from it with a short main job, on real papers where they are present.
# usage: rehearsal.sh BUILD_DIR DATA_DIR
set -euo pipefail
bench=$(cd "$(dirname "$0")/../../bench" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

CARL_BUILD=$1 "$bench/bundle.sh" bundle.tar.gz
tar --extract --file bundle.tar.gz
rehearse=(carl-bundle/bench/gpu_check.sh --rehearse --python none)
data=()
[[ ! -d $2/vis ]] || data=(--papers "$2/vis/papers.jsonl.gz" --split 2000)
"${rehearse[@]}" --out results "${data[@]}" --set train.max_steps=12 --set train.walks_per_step=4 --set model.dim=16
"${rehearse[@]}" --out scale --only scale
[[ $(ls -A results) == $'gpu_check.json\nlogs.tar.gz' ]]

# A card that fails carl_train's own check is still examined.
CARL_EMULATED_FAULT=update_rows "${rehearse[@]}" --out broken --only tests && exit 1

python3 - <<'PYTHON'
import json

def checks(folder, passed):
    results = json.load(open(folder + "/gpu_check.json"))
    assert results["passed"] is passed and results["device"].startswith("CUDA (emulated"), results
    return {check["name"]: check for check in results["checks"]}

first = checks("results", True)
assert first["main_vectors"]["status"] == "passed" and "scale" not in first
rows = {row["name"] for name in ("bench_step", "bench_rest") for row in first[name]["figures"][0]["results"]}
assert {"step", "step, no graphs", "step,  1 round_inputs", "transformer layer"} <= rows, rows
scale = checks("scale", True)["scale"]["figures"]
assert [line["result"] for line in scale] == ["tenth", "full", "ratios", "whole_run"]
assert checks("broken", False)["kernels_half"]["status"] == "failed"
PYTHON

# The comparison with the CPU can fail: first the word vectors were not trained, and then the model is another one.
carl-bundle/bin/carl_synth --papers 400 >papers.jsonl
job=(carl-bundle/bench/main_job.sh . papers.jsonl 2100 cpu)
settings=(--preset fast --set train.max_steps=30 --set train.patience=1000)
"${job[@]}" vectors "${settings[@]}" >/dev/null
"${job[@]}" search
train=(carl-bundle/bin/carl_train --papers papers.jsonl --out equal_model)
"${train[@]}" "${settings[@]}" --set train.word_rate=0 >/dev/null
"${job[@]}" compare >compare.txt && exit 1
grep "mean cosines" compare.txt
"${train[@]}" --preset paper --set train.max_steps=1 --set words.epochs=1 >/dev/null
"${job[@]}" search >search.txt && exit 1
grep "of 210 results" search.txt
