#!/usr/bin/env bash
# Everything that needs a GPU, in two calls of at most 570 seconds each, with the most valuable checks first. It runs
# from a checkout or a bundle, and docs/contributing/bench.md lists the checks.
#
#   bench/gpu_check.sh [--out FOLDER] [--only STAGE,...] [--papers FILE --split YEAR] [--set KEY=VALUE]...
#                      [--python PATH] [--rehearse]
#
# The stages main, tests, sanitizers and bench run by default, and `--only scale` is the second call. FOLDER, by
# default gpu_check, gets gpu_check.json and logs.tar.gz, which are kept up to date as the checks end. --papers gives
# the main job its data, with --split as the first year to leave out; without them, a bundle uses synthetic papers.
# --set changes that job's settings, and --python names an interpreter with PyTorch. --rehearse needs no GPU: the
# emulator takes its place, at small sizes. Exits with 1 if a check fails or runs out of time, and with 2 where there
# is no GPU.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=bench/checks.sh
source "$root/bench/checks.sh"

out=gpu_check only=main,tests,sanitizers,bench papers='' split='' python=python3 rehearse=false main=()
while (($#)); do
  case $1 in
    --out | --only | --papers | --split | --python) declare "${1#--}=${2:?$1 needs a value}" && shift ;;
    --set) main+=(--set "${2:?$1 needs a value}") && shift ;;
    --rehearse) rehearse=true ;;
    --help) usage 0 ;;
    *) usage 2 >&2 ;;
  esac
  shift
done
[[ ,$only =~ ^(,(main|tests|sanitizers|bench|scale))+$ ]] || usage 2 >&2
[[ $only == scale || $only != *scale* ]] || fail "the stage scale takes a whole call; give --only scale by itself" 2
[[ -z $papers$split || (-n $papers && $split =~ ^[0-9]{4}$) ]] || fail "give --papers FILE with --split YEAR" 2
need "${gpu_check_programs[@]}"
bin=$build/bin threads=$(nproc)

if $rehearse; then
  device=emulator module=cuda_emulated patience=20
  real_papers=$data/vis/papers.jsonl.gz real_split=2000 synthetic_papers=400 equal_steps=30
  kernel_cases=('[adam]') path_cases=('[top_k]') small_cases=('[adam]')
  short=(--set train.max_steps=3 --set train.walks_per_step=2 --set text.max_tokens=8 --set words.epochs=1) short_papers=50
  bench=(--quick --device cpu) step_device=(--module "$module") scale=(--device cpu --papers 100 --steps 2 --whole-run)
else
  device=cuda module=cuda patience=1
  real_papers=$data/hepth/papers.jsonl.gz real_split=2001 synthetic_papers=20000 equal_steps=300
  kernel_cases=() path_cases=() small_cases=('~[large]~[reference]')
  short=(--set train.max_steps=100 --set words.epochs=5) short_papers=2000
  bench=(--device cuda) step_device=() scale=(--device cuda)
fi
if [[ -n $papers ]]; then
  [[ -f $papers ]] || fail "there is no $papers" 2
elif [[ -f $real_papers ]]; then
  papers=$real_papers split=$real_split
else
  [[ ,$only, != *,main,* ]] || echo "The main job has synthetic papers; give real ones with --papers FILE --split YEAR"
  papers=$work/synthetic/papers.jsonl split=2014
  mkdir "$work/synthetic"
  "$bin/carl_synth" --preset aminer-2 --papers "$synthetic_papers" --venues 16 >"$papers"
fi

# A host may have NVIDIA's libraries only inside PyTorch's packages. Those go first, so PyTorch keeps its own.
libraries=$("$python" -c 'import glob, nvidia
print(*(lib for root in nvidia.__path__ for lib in glob.glob(root + "/*/lib")), sep=":")' 2>/dev/null) || true
export LD_LIBRARY_PATH=${libraries:+$libraries:}${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/usr/local/cuda/lib64
PATH=$PATH:/usr/local/cuda/bin

"$bin/carl_synth" --preset aminer-2 --papers "$short_papers" --authors $((short_papers * 3 / 4)) --venues 16 >"$work/synthetic.jsonl"
short_run=("$bin/carl_train" --preset paper --papers "$work/synthetic.jsonl" --set train.stop=never "${short[@]}")
# A card that fails carl_train's own check gives status 1. The stages then go on, as they show what is wrong with it.
"${short_run[@]}" --device "$device" --dry-run >"$work/probe" 2>&1 || (($? == 1)) ||
  fail "no usable GPU; --rehearse runs without one. $(tail -n 1 "$work/probe")" 2
begin_results "$out" "\"rehearsal\": $rehearse, \"stages\": $(quote "$only"), \"commit\": $(quote "$(commit)"),
\"device\": $(quote "$(grep -m 1 -o 'CUDA ([^:]*)' "$work/probe")"),
\"driver\": $(quote "$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null)"),
\"papers\": $(quote "$(basename "$(dirname "$papers")")/${papers##*/}"), \"split\": $split"

stage_main() {
  local job=("$root/bench/main_job.sh" "$work" "$papers" "$split" "$device") step
  local equal=(--set "train.max_steps=$equal_steps")
  # The trainings are timed, so each has the machine to itself.
  check main_train 40 "${job[@]}" train "${main[@]}"
  check main_train_cpu 90 "${job[@]}" train_cpu "${main[@]}"
  start main_vectors "${job[@]}" vectors "${equal[@]}" "${main[@]}"
  for step in resume infer; do start "main_$step" "${job[@]}" "$step" "${main[@]}"; done
  wait
  start main_search "${job[@]}" search
}

# on_device PRECISION: sets `on`, the start of a command that runs a test program on the device.
on_device() {
  on=(env "CARL_TEST_BACKEND=$module" "CARL_TEST_HALF=$([[ $1 == half ]] && echo 1 || echo 0)")
}

# same_loss NAME FIRST SECOND: two trainings must end within 2% of each other.
same_loss() {
  local first='' second='' status=failed
  first=$(trained loss "$logs/$2.out") && second=$(trained loss "$logs/$3.out") &&
    awk -v a="$first" -v b="$second" 'BEGIN { exit !(a > 0 && (a - b) ^ 2 <= (0.02 * a) ^ 2) }' && status=passed
  record "$1" "$status" 0 "$2 ${first:-has no loss}, $3 ${second:-has no loss}"
}

stage_tests() {
  local precision run name where
  for precision in half fp32; do
    on_device "$precision"
    start "kernels_$precision" "${on[@]}" "$bin/carl_test_kernels" "${kernel_cases[@]}"
    start "paths_$precision" "${on[@]}" "$bin/carl_test_cuda" "${path_cases[@]}"
    start "step_$precision" "${on[@]}" "$bin/carl_test_step" '[against_cpu],[device_check]'
  done
  start gradients "${on[@]}" "$bin/carl_test_step" '[differences]'
  for run in "cpu cpu fp32" "fp32 $device fp32" "half $device half" "again $device half"; do
    read -r name where precision <<<"$run"
    start "paper_$name" "${short_run[@]}" --out "$work/$name" --device "$where" --threads 2 \
      --set "train.precision=$precision"
  done
  for name in avx512 avx512_bf16; do
    excuse='lacks the instructions' start "kernels_$name" \
      env "CARL_TEST_BACKEND=cpu_$name" "$bin/carl_test_kernels" "${kernel_cases[@]}"
  done
  wait
  same_loss loss_cpu_gpu paper_cpu paper_fp32
  same_loss loss_fp32_half paper_fp32 paper_half
  start same_bytes diff -r "$work/half" "$work/again"
}

stage_sanitizers() {
  local precision tool sanitizer second
  if ! $rehearse && ! command -v compute-sanitizer >/dev/null; then
    record sanitizers 'not run' 0 'compute-sanitizer is not installed'
    return
  fi
  for precision in half fp32; do
    on_device "$precision"
    for tool in racecheck memcheck; do
      # Some cases provoke errors from the runtime on purpose.
      sanitizer=(compute-sanitizer --tool "$tool" --target-processes all --report-api-errors no --error-exitcode 1)
      second=("$bin/carl_test_kernels" "${small_cases[@]}")
      # Racecheck must watch cuBLAS's kernels too: under --kernel-name, its version 2025.3 crashes in half precision.
      [[ $tool != racecheck ]] || second=("$bin/carl_test_step" '[against_cpu]')
      # It cannot watch the emulator, so a rehearsal runs the cases alone, under a name that says so.
      ! $rehearse || sanitizer=() tool=no_$tool
      excuse='Device not supported' start "${tool}_tiles_$precision" \
        "${on[@]}" "${sanitizer[@]}" "$bin/carl_test_cuda" '[sanitize]'
      excuse='Device not supported' start "${tool}_rest_$precision" "${on[@]}" "${sanitizer[@]}" "${second[@]}"
    done
  done
}

# A part's limit is its own work, plus what each of its peers may take.
stage_bench() {
  local run=("$bin/carl_bench" "${bench[@]}" --json --peers --python "$python")
  figures=1 check bench_step $((30 + 50)) "${run[@]}" "${step_device[@]}" --peer-seconds 50 --only step
  figures=1 check bench_gru $((20 + 2 * 55)) "${run[@]}" --peer-seconds 55 --only gru
  figures=1 check bench_rest 30 "${run[@]}" --only transformer triplet softmax regulariser adam top-k sampler \
    word2vec skip-gram
}

stage_scale() {
  figures=1 check scale "$((stage_end - SECONDS))" "$root/bench/scale.sh" "${scale[@]}"
}

# A call has 565 seconds, and ending its last check may take five more.
stages=(main:170 tests:90 sanitizers:85 bench:220)
[[ $only != scale ]] || stages=(scale:565)
for stage in "${stages[@]}"; do
  stage_end=$((stage_end + patience * ${stage#*:}))
  [[ ,$only, != *,${stage%:*},* ]] || run_stage "stage_${stage%:*}"
done
end_results
