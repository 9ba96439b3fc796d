#!/usr/bin/env bash
# Packs a bundle, and rehearses gpu_check.sh from it with a short main job. usage: rehearsal.sh BUILD_DIR DATA_DIR
set -euo pipefail
[[ -d $2/vis ]] || { echo "SKIPPED: $2/vis is absent"; exit 77; }
bench=$(cd "$(dirname "$0")/../../bench" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

CARL_BUILD=$1 "$bench/bundle.sh" bundle.tar.gz
tar --extract --file bundle.tar.gz
carl-bundle/bench/gpu_check.sh --rehearse --out results --python none \
  --set train.max_steps=12 --set train.walks_per_step=4 --set model.dim=16
[[ $(ls -A results) == $'gpu_check.json\nlogs.tar.gz' ]]
python3 -c 'import json
results = json.load(open("results/gpu_check.json"))
checks = {check["name"]: check for check in results["checks"]}
assert results["passed"] and checks["main_scores"]["status"] == "passed" and checks["bench_gru"]["figures"]["results"]'

# The comparison with the CPU can fail: here the other model has learned nothing.
papers=carl-bundle/data/vis/papers.jsonl.gz
job=(carl-bundle/bench/main_job.sh . "$papers" 1997 cpu)
"${job[@]}" train --preset fast --set train.max_steps=30 >/dev/null
carl-bundle/bin/carl_train --papers "$papers" --set data.before=1997 --preset paper --set train.max_steps=1 \
  --set words.epochs=1 --out cpu_model >/dev/null
for step in scores search; do
  "${job[@]}" "$step" >"$step.txt" 2>&1 && exit 1
done
grep "^[1-9][0-9]* of .* too far" scores.txt
grep "of 210 results" search.txt
