#!/usr/bin/env bash
# Runs libFuzzer on each parser. usage: fuzz.sh BUILD_DIR [SECONDS [TARGET...]]
# The corpus, the logs and any finding stay in BUILD_DIR/fuzz.
set -euo pipefail
seeds=$(cd "$(dirname "$0")/seeds" && pwd)
build=$(cd "$1" && pwd)
seconds=${2:-600}
targets=("${@:3}")
((${#targets[@]})) || mapfile -t targets < <(ls "$seeds")

fuzz() {
  local folder=$build/fuzz/$1 outcome=clean
  mkdir -p "$folder/corpus"
  CARL_FUZZ=$1 "$build/bin/carl_fuzz" "$folder/corpus" "$seeds/$1" -max_total_time="$seconds" -max_len=8192 \
    -timeout=10 -artifact_prefix="$folder/" -print_final_stats=1 >"$folder/log" 2>&1 || outcome=FINDING
  echo "$1: $outcome after $(sed -n 's/^stat::number_of_executed_units: *//p' "$folder/log") inputs"
  [[ $outcome == clean ]]
}
export -f fuzz
export seeds build seconds
# shellcheck disable=SC2016
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz "$0"'
