#!/usr/bin/env bash
# Times adding, replacing and removing one paper, in synthetic models of several sizes.
#
#   bench/updates.sh [PAPERS...]      by default, 10000 and 100000
#
# Each time is the median of five runs of the whole command, on two threads. It needs GNU time.
source "$(dirname "$0")/common.sh"

[[ ${1:-} != --help ]] || usage 0
need carl_synth carl_train carl_infer carl_edit
(($#)) || set -- 10000 100000

# Each run changes a fresh copy of the model in place.
median_seconds() {
  for _ in 1 2 3 4 5; do
    rm -rf "$work/copy"
    cp -r "$work/model" "$work/copy"
    sync "$work"/copy/* "$work"/copy/state/*
    env time --format %e --output "$work/seconds" "$build/bin/$1" "$work/copy" "${@:2}" --device cpu --threads 2 >/dev/null
    cat "$work/seconds"
  done | sort -n | sed -n 3p
}

printf 'papers\tadd\treplace\tremove\n'
for papers; do
  "$build/bin/carl_synth" --preset aminer-2 --papers $((papers + 1)) --authors $((papers * 6 / 5)) >"$work/all.jsonl"
  head -n "$papers" "$work/all.jsonl" >"$work/past.jsonl"
  tail -n 1 "$work/all.jsonl" >"$work/new.jsonl"
  sed -n '7s/"title": *"/&Corrected /p' "$work/all.jsonl" >"$work/corrected.jsonl"
  "$build/bin/carl_train" --papers "$work/past.jsonl" --out "$work/model" --force --preset fast --device cpu >/dev/null
  add=$(median_seconds carl_infer --papers "$work/new.jsonl" --extend "$work/copy")
  replace=$(median_seconds carl_edit --replace "$work/corrected.jsonl")
  remove=$(median_seconds carl_edit --remove paper:synthetic-7)
  printf '%s\t%s\t%s\t%s\n' "$papers" "$add" "$replace" "$remove"
done
