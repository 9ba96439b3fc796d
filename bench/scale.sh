#!/usr/bin/env bash
# Measures how load time, peak memory and the time of a step grow from a tenth of AMiner-II's size to all of it,
# on synthetic papers with --preset paper, and prints a line of JSON as each result is known. On a GPU it also times a
# whole run of the default preset, from the file to the saved model, and gives the share of its training that waited
# for the sampler.
#
#   bench/scale.sh [--device cpu|cuda] [--threads N] [--papers N] [--steps N] [--whole-run]
#
# --papers replaces AMiner-II's 483,449, --steps the steps that are timed (200, or 5,000 on a GPU), and
# --whole-run adds that run on the CPU. Peak memory is the host's, and is null without GNU time.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

device=cpu threads=$(nproc) papers=483449 steps='' whole_run=false
while (($#)); do
  case $1 in
    --device | --threads | --papers | --steps) declare "${1#--}=${2:?$1 needs a value}" && shift ;;
    --whole-run) whole_run=true ;;
    --help) usage 0 ;;
    *) usage 2 >&2 ;;
  esac
  shift
done
[[ $device == cpu || $device == cuda ]] || fail "--device is cpu or cuda" 2
[[ $papers =~ ^[1-9][0-9]+$ ]] || fail "--papers is a whole number of 10 or more" 2
if [[ $device == cuda ]]; then whole_run=true steps=${steps:-5000}; else steps=${steps:-200}; fi
need carl_synth carl_train

meter=()
[[ ! -x /usr/bin/time ]] || meter=(/usr/bin/time --format %M --output "$work/kilobytes")

# Runs carl_train on the current papers, and prints its seconds.
train() {
  local start=$EPOCHREALTIME
  "${meter[@]}" "$build/bin/carl_train" --papers "$work/papers.jsonl" --out "$work/model" \
    --device "$device" --threads "$threads" "$@" >"$work/log" || exit
  awk "BEGIN { printf \"%.3f\", $EPOCHREALTIME - $start }"
  rm -rf "$work/model"
}

# Null where either figure is missing, or too small to have been measured.
ratio() {
  awk -v a="$1" -v b="$2" 'BEGIN { if (a + 0 > 0 && b + 0 > 0) printf "%.4g", a / b; else printf "null" }'
}

# print_result NAME MEMBERS
print_result() {
  echo "{\"result\": \"$1\", \"device\": \"$device\", \"threads\": $threads, $2}"
}

load=() memory=() step=() sizes=($((papers / 10)) "$papers") names=(tenth full)
for i in 0 1; do
  echo "${sizes[i]} papers" >&2
  "$build/bin/carl_synth" --preset aminer-2 --papers "${sizes[i]}" >"$work/papers.jsonl"
  load[i]=$(train --preset paper --dry-run)
  train --preset paper --set train.stop=never --set "train.max_steps=$steps" >/dev/null
  step[i]=$(ratio "$(trained seconds "$work/log")" "$(trained steps "$work/log")")
  memory[i]=$(ratio "$(cat "$work/kilobytes" 2>/dev/null)" 976.5625)
  print_result "${names[i]}" "\"papers\": ${sizes[i]}, \"steps\": $steps, \"load_seconds\": ${load[i]}, \
\"peak_megabytes\": ${memory[i]}, \"step_seconds\": ${step[i]}"
done
print_result ratios "\"load\": $(ratio "${load[1]}" "${load[0]}"), \
\"memory\": $(ratio "${memory[1]}" "${memory[0]}"), \"step\": $(ratio "${step[1]}" "${step[0]}")"

$whole_run || exit 0
seconds=$(train)
waiting=$(sed -n 's/^Trained .* \([0-9.]*\)% of the time waiting.*/\1/p' "$work/log")
print_result whole_run "\"papers\": $papers, \"seconds\": $seconds, \"waiting_percent\": $waiting"
