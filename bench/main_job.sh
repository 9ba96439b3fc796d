#!/usr/bin/env bash
# One step of the main job, for gpu_check.sh: the default preset from real papers to answers, on the device under
# test and beside the CPU. A step's last line says what it found, and its exit status whether that is right.
#
#   main_job.sh FOLDER PAPERS SPLIT DEVICE STEP [CARL_TRAIN FLAG...]
#
# The steps `train` and `train_cpu` leave models in FOLDER for `scores`, `resume`, `infer` and `search`.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

(($# >= 5)) || usage 2 >&2
folder=$1 papers=$2 split=$3 device=$4 step=$5
bin=$build/bin
carl_train=("$bin/carl_train" --papers "$papers" --set "data.before=$split" "${@:6}")

# train [DEVICE [MODEL]]
train() {
  local start=$EPOCHREALTIME
  "${carl_train[@]}" --device "${1:-$device}" --out "$folder/${2:-model}" | tee "$work/log"
  grep -q '^The held-out edges score' "$work/log" || fail "the data is too small to hold out edges"
  awk "BEGIN { printf \"%.1f s from file to model. \", $EPOCHREALTIME - $start }"
  grep '^Trained' "$work/log"
}

train_cpu() { train cpu cpu_model; }

# Two scores of n questions may differ by .01, plus the largest standard error of a share of n.
scores() {
  "$bin/carl_eval" score "$folder/model" --papers "$papers" --split "$split" --device "$device" >"$work/ours"
  "$bin/carl_eval" score "$folder/cpu_model" --papers "$papers" --split "$split" --device cpu >"$work/cpu"
  paste "$work/ours" "$work/cpu" | awk '
    $2 ~ /^[0-9]+$/ && $3 ~ /^[0-9.]+$/ {
      cpu = $(NF / 2 + 3)
      gap = $3 > cpu ? $3 - cpu : cpu - $3
      if (gap > 0.01 + 0.5 / sqrt($2)) ++wrong
      if (gap >= most) most = gap
      all = all sprintf("%s%s %s (%s)", count++ ? ", " : "", $1, $3, cpu)
    }
    END {
      printf "%d of %d scores are too far from the CPU scores, and the largest gap is %.4f: %s\n", wrong, count, most, all
      exit wrong || !count
    }'
}

resume() {
  local run=("${carl_train[@]}" --device "$device" --out "$folder/resumed")
  "${run[@]}" --checkpoint-every 0.05 &
  until grep -qaE 'step [0-9]+ of training' "$folder/resumed.checkpoint" 2>/dev/null; do
    kill -0 $! || fail "the run ended before it could be stopped"
    sleep 0.02
  done
  kill -KILL $!
  wait || true
  "${run[@]}" --resume | tee "$work/log"
  diff -r "$folder/model" "$folder/resumed"
  grep -o 'saved at step [0-9]* of training' "$work/log" | sed 's/^/the same bytes as an unbroken run, from a checkpoint /'
}

# The first test year's papers, with their new authors and venues, from one model on both devices.
infer() {
  local run=("$bin/carl_infer" "$folder/model" --papers "$papers" --set "data.since=$split" --set "data.before=$((split + 1))")
  "${run[@]}" --device "$device" >"$work/ours"
  "${run[@]}" --device cpu >"$work/cpu"
  paste "$work/ours" "$work/cpu" | awk -F '\t' '
    {
      half = NF / 2; both = ours = cpu = 0
      for (i = 3; i <= half; ++i) { both += $i * $(i + half); ours += $i ^ 2; cpu += $(i + half) ^ 2 }
      cosine = ours * cpu > 0 ? both / sqrt(ours * cpu) : ours == cpu
      if ($2 != $(2 + half) || /\t-?(nan|inf)(\t|$)/) cosine = -1
      if (NR == 1 || cosine < least) least = cosine
    }
    END { printf "%d new nodes; the least cosine with the CPU vectors is %.6f\n", NR, least; exit !(least > 0.99) }'
}

# The ten nearest authors of 20 papers, and of one text, in both models.
search() {
  local model id ids
  mapfile -t ids < <(tail -n 20 "$folder/model/paper.ids")
  for model in model cpu_model; do
    {
      for id in "${ids[@]}"; do
        "$bin/carl_search" "$folder/$model" --node "paper:$id" --type author | cut -f 2 | awk -v id="$id" '{ print id, $0 }'
      done
      "$bin/carl_search" "$folder/$model" --text "$(tail -n 1 "$folder/model/state/paper.names")" --type author | cut -f 2
    } | sort >"$work/$model"
  done
  local shared
  shared=$(comm -12 "$work/model" "$work/cpu_model" | wc -l)
  echo "$shared of 210 results are among those of the CPU model"
  ((shared >= 210 * 7 / 10))
}

"$step"
