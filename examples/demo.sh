#!/usr/bin/env bash
# Trains on a synthetic bibliography, searches it, and assigns reviewers. usage: demo.sh FOLDER
set -euo pipefail
mkdir -p "$1"
cd "$1"
step() { printf '\n== %s\n' "$1"; }

step "Training on 2,000 synthetic papers"
carl_synth --papers 2006 >synthetic.jsonl
head -n 2000 synthetic.jsonl >papers.jsonl
carl_train --papers papers.jsonl --out model --device cpu >training.txt
grep -E '^(Read|Trained|Took|Wrote)' training.txt

text="We measure galaxy redshift in distant clusters with a radio telescope."
step "Papers for a new abstract: $text"
carl_search model --text "$text" -k 3 --details
step "Experts on it, and why"
carl_search model --text "$text" -k 3 --details --type author

step "Two reviewers for each of six submissions, from a committee of 60, with no conflict of interest"
tail -n 6 synthetic.jsonl >submissions.jsonl
seq -f 'Author %g' 100 159 >committee.txt
carl_assign model --papers submissions.jsonl --reviewers committee.txt --per-paper 2 --out round 2>assigning.txt
awk -F , 'NR > 1 { if ($1 != paper) print "\n" $5; paper = $1; split($0, part, "\""); print "  " $2 ": " part[2] }' \
  round/assignment.csv
printf '\nAll of this is in %s. To see the model in a browser, run:\n\n' "$1"
printf '    %q %q --open\n' "$(command -v carl_serve)" "$PWD/model"
