#!/usr/bin/env bash
# Everything that needs a GPU, within eight minutes: the tests, compute-sanitizer, short trainings that must
# agree, carl_bench with its peers, and scale.sh. Runs from a checkout or a bundle.
#
#   bench/gpu_check.sh [--out FILE.json] [--python PATH] [--rehearse]
#
# Writes gpu_check.json, and each check's log to the folder gpu_check.logs beside it. --python names an
# interpreter with PyTorch. --rehearse runs the same script on the CPU at tiny sizes, which tests the script
# alone. Exits with 1 if a check fails or runs out of time, and with 2 where there is no GPU.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

readonly deadline=465 skip_code=77 loss_tolerance=0.02
out=gpu_check.json python=python3 rehearse=false
while (($#)); do
  case $1 in
    --out | --python) declare "${1#--}=${2:?$1 needs a value}" && shift ;;
    --rehearse) rehearse=true ;;
    --help) usage 0 ;;
    *) usage 2 >&2 ;;
  esac
  shift
done
need carl_bench carl_synth carl_train carl_test_kernels carl_test_cuda carl_test_step
bin=$build/bin

if $rehearse; then
  device=cpu module=cpu threads=1 papers=200
  kernel_cases=('[adam]') path_cases=('[top_k]') step_cases=('[against_cpu]') sanitized_cases=('[adam]')
  training=(--set train.max_steps=3 --set text.max_tokens=8 --set words.epochs=1)
  bench=(--quick) scale=(--papers 100 --steps 2 --whole-run)
else
  device=cuda module=cuda threads=$(nproc) papers=2000
  kernel_cases=() path_cases=() step_cases=() sanitized_cases=('~[large]~[reference]')
  training=(--set train.max_steps=100 --set words.epochs=5)
  bench=() scale=()
fi

# A host may have NVIDIA's libraries only inside PyTorch's packages. Those go first, so PyTorch keeps its own.
libraries=$("$python" -c 'import glob, nvidia
print(*(lib for root in nvidia.__path__ for lib in glob.glob(root + "/*/lib")), sep=":")' 2>/dev/null) || true
export LD_LIBRARY_PATH=${libraries:+$libraries:}${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}/usr/local/cuda/lib64
PATH=$PATH:/usr/local/cuda/bin

"$bin/carl_synth" --papers "$papers" >"$work/papers.jsonl"
train=("$bin/carl_train" --preset paper --papers "$work/papers.jsonl" --set train.stop=never "${training[@]}")
"${train[@]}" --device "$device" --dry-run >"$work/probe" 2>&1 ||
  fail "no usable GPU; --rehearse runs without one. $(tail -n 1 "$work/probe")" 2

logs=${out%.json}.logs
mkdir -p "$logs" "$work/checks"

quote() {
  local text=${1//\\/\\\\}
  text=${text//\"/\\\"}
  printf '"%s"' "${text//[^[:print:]]/ }"
}

# record NAME STATUS SECONDS DETAIL
record() {
  printf '{"name": "%s", "status": "%s", "seconds": %s, "detail": %s}\n' "$1" "$2" "$3" "$(quote "$4")" \
    >"$work/checks/$1"
  printf '%-22s %-9s %4s s  %s\n' "$1" "$2" "$3" "${4:0:120}"
}

# check NAME LIMIT COMMAND...: its output goes to NAME.out and NAME.err among the logs. A program that skips
# has failed, unless may_skip is set.
check() {
  local name=$1 start=$SECONDS code=0 status=failed limit=$(($2 < deadline - SECONDS ? $2 : deadline - SECONDS))
  timeout --kill-after 5 $((limit > 0 ? limit : 1)) "${@:3}" >"$logs/$name.out" 2>"$logs/$name.err" || code=$?
  case $code in
    0) status=passed ;;
    124) status='timed out' ;;
    "$skip_code") [[ -z ${may_skip:-} ]] || status='not run' ;;
  esac
  local streams=(err out)
  [[ $status == passed ]] || streams=(out err)
  record "$name" "$status" $((SECONDS - start)) \
    "$(cat "${streams[@]/#/$logs/$name.}" | awk '/^[^{ ].*[a-z]/ { last = $0 } END { print last }')"
}

# Checks that time nothing share the machine.
start() {
  while (($(jobs -pr | wc -l) >= threads)); do wait -n || true; done
  check "$@" &
}

# same_loss NAME FIRST SECOND: compares the logs of two trainings.
same_loss() {
  local first second status=failed
  first=$(trained loss "$logs/$2.out") && second=$(trained loss "$logs/$3.out") &&
    awk -v a="$first" -v b="$second" -v most="$loss_tolerance" \
      'BEGIN { exit !(a > 0 && (a - b) ^ 2 <= (most * a) ^ 2) }' && status=passed
  record "$1" "$status" 0 "$2 ${first:-has no loss}, $3 ${second:-has no loss}"
}

for half in 0 1; do
  on_gpu=(env OMP_WAIT_POLICY=passive "CARL_TEST_BACKEND=$module" "CARL_TEST_HALF=$half")
  suffix=_fp32
  ((half == 0)) || suffix=_half step_cases=('[against_cpu]')
  start "kernels$suffix" 140 "${on_gpu[@]}" "$bin/carl_test_kernels" "${kernel_cases[@]}"
  start "paths$suffix" 140 "${on_gpu[@]}" "$bin/carl_test_cuda" "${path_cases[@]}"
  start "step$suffix" 140 "${on_gpu[@]}" "$bin/carl_test_step" "${step_cases[@]}"
  for tool in memcheck racecheck; do
    if ! command -v compute-sanitizer >/dev/null; then
      record "$tool$suffix" 'not run' 0 'compute-sanitizer is not installed'
      continue
    fi
    # Some cases provoke errors from the runtime on purpose. racecheck is too slow for more than whole steps.
    target=("$bin/carl_test_kernels" "${sanitized_cases[@]}")
    [[ $tool == memcheck ]] || target=("$bin/carl_test_step" '[against_cpu]')
    start "$tool$suffix" 140 "${on_gpu[@]}" compute-sanitizer --tool "$tool" --target-processes all \
      --report-api-errors no --error-exitcode 1 "${target[@]}"
  done
done
may_skip=1 start kernels_avx512 140 env OMP_WAIT_POLICY=passive CARL_TEST_BACKEND=cpu_avx512 \
  "$bin/carl_test_kernels" "${kernel_cases[@]}"

for run in "cpu cpu fp32" "fp32 $device fp32" "half $device half" "again $device half"; do
  read -r name where precision <<<"$run"
  start "train_$name" 100 env OMP_WAIT_POLICY=passive "${train[@]}" --out "$work/$name" --device "$where" \
    --threads $((threads < 2 ? threads : 2)) --set "train.precision=$precision"
done
wait
same_loss loss_cpu_gpu train_cpu train_fp32
same_loss loss_fp32_half train_fp32 train_half
check same_bytes 10 diff -r "$work/half" "$work/again"

# In three parts, so that a peer that hangs costs only its own figures.
bench+=(--device "$device" --threads "$threads" --json --peers --python "$python")
check bench_rest 60 "$bin/carl_bench" "${bench[@]}" \
  --only triplet softmax regulariser adam top-k sampler word2vec skip-gram
check bench_gru 170 "$bin/carl_bench" "${bench[@]}" --only gru
check bench_step 70 "$bin/carl_bench" "${bench[@]}" --only step
check scale 180 "$root/bench/scale.sh" --device "$device" --threads "$threads" "${scale[@]}"

# A program's JSON, or null if it did not get to the end.
json_of() {
  if [[ $(tail -c 2 "$logs/$1.out") == '}' ]]; then cat "$logs/$1.out"; else echo null; fi
}
passed=true
! grep -qE '"status": "(failed|timed out)"' "$work"/checks/* || passed=false
cat >"$out" <<JSON
{"passed": $passed, "rehearsal": $rehearse, "commit": $(quote "$(commit)"), "seconds": $SECONDS,
"device": $(quote "$(sed -n 's/^Running on //p' "$work/probe")"),
"driver": $(quote "$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null)"),
"checks": [
$(sed '$!s/$/,/' "$work"/checks/*)],
"bench": {"gru": $(json_of bench_gru), "step": $(json_of bench_step), "rest": $(json_of bench_rest)},
"scale": $(json_of scale)}
JSON
$passed || fail "some checks did not pass; see $out and $logs"
echo "No check failed; the results are in $out"
