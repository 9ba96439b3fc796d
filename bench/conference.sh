#!/usr/bin/env bash
# Times carl_assign on a synthetic conference of 10,000 submissions and 5,000 reviewers.
#
#   bench/conference.sh [FLAG...]      the flags go to carl_assign, such as --threads 2 or --max-load 10
#
# The model has 100,000 papers, and the committee is its authors with the most. It needs GNU time.
source "$(dirname "$0")/common.sh"

[[ ${1:-} != --help ]] || usage 0
need carl_synth carl_train carl_assign
readonly submissions=10000 members=5000 papers=100000

"$build/bin/carl_synth" --preset aminer-2 --papers $((papers + submissions)) >"$work/all.jsonl"
head -n $papers "$work/all.jsonl" >"$work/past.jsonl"
tail -n $submissions "$work/all.jsonl" >"$work/new.jsonl"
"$build/bin/carl_train" --papers "$work/past.jsonl" --out "$work/model" --preset fast --device cpu \
  --set ranking.weights=built-in >/dev/null
tr '\t' '\n' <"$work/model/state/paper.bylines" | sort | uniq -c | sort -rn |
  awk -v most=$members 'NR <= most { $1 = ""; print }' >"$work/committee.txt"
env time --format '%e s, %M kB at the peak' --output /dev/stdout --append \
  "$build/bin/carl_assign" "$work/model" --papers "$work/new.jsonl" \
  --reviewers "$work/committee.txt" --out "$work/round" "$@"
