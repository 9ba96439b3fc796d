#!/usr/bin/env bash
# One step of the main job, for gpu_check.sh: the default preset from real papers to answers, on the device under
# test and beside the CPU. A step's last line says what it found, and its exit status whether that is right.
#
#   main_job.sh FOLDER PAPERS SPLIT DEVICE STEP [CARL_TRAIN FLAG...]
#
# The step `train` leaves a model in FOLDER for `resume` and `infer`, and `vectors` leaves two for `search`.
# `train_cpu` is only timed.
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
  grep -q '^Chosen by validation' "$work/log" || [[ $step == vectors ]] || fail "the data is too small to validate on"
  awk "BEGIN { printf \"%.1f s from file to model. \", $EPOCHREALTIME - $start }"
  grep '^Trained' "$work/log"
}

train_cpu() { train cpu cpu_model; }

# Each vector of a .npy file as a line.
rows_of() {
  local header dim
  header=$(head -n 1 "$1" | wc -c)
  dim=$(head -n 1 "$1" | grep -ao '[0-9]*)' | tail -n 1 | tr -d ')')
  od --skip-bytes "$header" --address-radix n --format f4 --width=$((4 * dim)) --output-duplicates "$1"
}

# cosines FIRST SECOND: prints how many vectors each file has, one a line, and the mean and the least of their cosines.
cosines() {
  paste "$1" "$2" | awk '
    {
      half = NF / 2; both = first = second = 0
      for (i = 1; i <= half; ++i) { both += $i * $(i + half); first += $i ^ 2; second += $(i + half) ^ 2 }
      cosine = first * second > 0 ? both / sqrt(first * second) : first == second
      if (NF % 2 || /nan|inf/) cosine = -1
      if (NR == 1 || cosine < least) least = cosine
      sum += cosine
    }
    END { printf "%d %.6f %.6f\n", NR, NR ? sum / NR : -1, NR ? least : -1 }'
}

holds() { awk "BEGIN { exit !($1) }"; }

# Rounding may decide what validation chooses, which moves the vectors as far as a fault does. So these two runs
# leave it nothing to choose, and have the GRU.
vectors() {
  local setting
  for setting in train.stop=never text.encoder=gru+bag model.temperature=0.06 walks.window=7 finish.text_blend=0.4 \
    finish.activity=0.5 finish.hub_pull=1 finish.textless_rounds=3 finish.rounds=1; do
    carl_train+=(--set "$setting")
  done
  train "$device" equal_model
  train cpu equal_cpu_model
  compare
}

compare() {
  local file count mean least found='' status=0
  for file in "$folder"/equal_cpu_model/*.npy; do
    read -r count mean least < <(cosines <(rows_of "$folder/equal_model/${file##*/}") <(rows_of "$file"))
    ((count > 0)) || continue
    found+="; $(basename "$file" .npy) $mean, least $least"
    holds "$mean >= 0.9995 && $least >= 0.98" || status=1
  done
  echo "mean cosines with the CPU's vectors of the same seed$found"
  [[ -n $found ]] && return "$status"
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
  cmp <(cut -f 1,2 "$work/ours") <(cut -f 1,2 "$work/cpu")
  local count mean least
  read -r count mean least < <(cosines <(cut -f 3- "$work/ours") <(cut -f 3- "$work/cpu"))
  echo "$count new nodes; the least cosine with the CPU vectors is $least"
  holds "$least > 0.99"
}

# The ten nearest authors of 20 papers, and of one text, in both models.
search() {
  local model id ids
  mapfile -t ids < <(tail -n 20 "$folder/equal_model/paper.ids")
  for model in equal_model equal_cpu_model; do
    {
      for id in "${ids[@]}"; do
        "$bin/carl_search" "$folder/$model" --node "paper:$id" --type author | cut -f 2 | awk -v id="$id" '{ print id, $0 }'
      done
      "$bin/carl_search" "$folder/$model" --text "$(tail -n 1 "$folder/equal_model/state/paper.names")" --type author | cut -f 2
    } | sort >"$work/$model"
  done
  local shared
  shared=$(comm -12 "$work/equal_model" "$work/equal_cpu_model" | wc -l)
  echo "$shared of 210 results are among those of the CPU model"
  ((shared >= 210 * 8 / 10))
}

"$step"
