# Sourced by gpu_check.sh: runs checks under time limits, and keeps their results as one JSON file and one archive.
# shellcheck shell=bash disable=SC2154

logs=$work/logs
# The second of the script's run by which the current stage must end. Time that a stage leaves goes to the next.
stage_end=0

quote() {
  local text=${1//\\/\\\\}
  text=${text//\"/\\\"}
  printf '"%s"' "${text//[^[:print:]]/ }"
}

# write_results [VERDICT]: `passed` is null until the last check has ended. Checks that run side by side take turns.
write_results() (
  flock 9
  {
    echo "{\"passed\": ${1:-null}, \"seconds\": $SECONDS, $facts,"
    echo '"checks": ['
    sed '$!s/$/,/' "$work/checks"
    echo ']}'
  } >"$results/.gpu_check.json"
  mv "$results/.gpu_check.json" "$results/gpu_check.json"
  # Status 1 says that a log grew while it was read.
  tar --create --gzip --warning=no-file-changed --file "$results/.logs.tar.gz" --directory "$work" logs || (($? == 1))
  mv "$results/.logs.tar.gz" "$results/logs.tar.gz"
) 9>"$work/lock"

# begin_results FOLDER MEMBERS
begin_results() {
  results=$1 facts=$2
  mkdir -p "$results" "$logs"
  : >"$work/checks"
  write_results
}

end_results() {
  if grep -qE '^\{"name": "[a-z0-9_]*", "status": "(failed|timed out)"' "$work/checks"; then
    write_results false
    fail "some checks did not pass; see $results"
  fi
  write_results true
  echo "No check failed; the results are in $results"
}

# record NAME STATUS SECONDS DETAIL [FIGURES]
record() {
  printf '{"name": "%s", "status": "%s", "seconds": %s, "detail": %s, "figures": %s}\n' \
    "$1" "$2" "$3" "$(quote "$4")" "${5:-null}" >>"$work/checks"
  printf '%-22s %-9s %4s s  %s\n' "$1" "$2" "$3" "${4:0:120}"
  write_results
}

# objects_in FILE: as a JSON array. An object ends with a line that is not indented and ends with a brace.
objects_in() {
  awk '{ object = object $0 }
       /^([^ ].*)?}$/ { all = all (all == "" ? "" : ", ") object; object = "" }
       END { print "[" all "]" }' "$1"
}

# check NAME SECONDS COMMAND...: runs it for that long at most, and never past the stage's end. A test program that
# skips has failed. A failure whose output holds $excuse counts as not run, and with $figures set, each JSON object
# that the command has printed whole joins the results, even if it then ran out of time.
check() {
  local name=$1 start=$SECONDS code=124 status=failed json='' streams=(err out)
  local limit=$((patience * $2 < stage_end - SECONDS ? patience * $2 : stage_end - SECONDS))
  touch "$logs/$name".{out,err}
  if ((limit > 0)); then
    timeout --kill-after 3 "$limit" "${@:3}" >"$logs/$name.out" 2>"$logs/$name.err" && code=0 || code=$?
  fi
  if ((code == 0)); then
    status=passed
  elif ((SECONDS - start >= limit)); then
    status='timed out'
  elif [[ -n ${excuse:-} ]] && grep -q "$excuse" "$logs/$name".{out,err}; then
    status='not run'
  fi
  ! grep -q ': error: ' "$logs/$name.err" || streams=(out err)
  [[ -z ${figures:-} ]] || json=$(objects_in "$logs/$name.out")
  record "$name" "$status" $((SECONDS - start)) \
    "$(cat "${streams[@]/#/$logs/$name.}" | awk '/^[^{ ].*[a-z]/ { last = $0 } END { print last }')" "$json"
}

# start NAME COMMAND...: a check that times nothing, beside others, with all the time that its stage has left.
start() {
  while (($(jobs -pr | wc -l) >= threads)); do wait -n || true; done
  check "$1" "$stage_end" "${@:2}" &
}

run_stage() {
  "$1"
  wait
}
