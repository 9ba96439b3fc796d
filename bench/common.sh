# Sourced by the scripts beside it: finds the programs, and makes a temporary folder, $work.
# shellcheck shell=bash
set -euo pipefail
export LC_ALL=C

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

fail() {
  echo "${0##*/}: error: $1" >&2
  exit "${2:-1}"
}

# Prints the comment that opens the script.
usage() {
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit "$1"
}

# A bundle is laid out like a build folder, and holds no data.
if [[ -d $root/libexec ]]; then
  build=$root data=''
else
  build=${CARL_BUILD:-$root/build}
  data=$(sed -n 's/^CARL_DATA_DIR:PATH=//p' "$build/CMakeCache.txt" 2>/dev/null) || true
fi
gpu_check_programs=(carl_{bench,infer,search,synth,train} carl_test_{cuda,kernels,step})

need() {
  local program
  for program; do
    [[ -x $build/bin/$program ]] || fail "there is no $build/bin/$program; build it, or set CARL_BUILD" 2
  done
}

commit() {
  cat "$root/COMMIT" 2>/dev/null || git -C "$root" describe --always --dirty 2>/dev/null || echo unknown
}

# trained FIELD LOG: the steps, seconds or loss of carl_train's "Trained N steps in S s: loss L, ...".
trained() {
  awk -v field="$1" '
    /^Trained [0-9]+ steps in / { value["steps"] = $2; value["seconds"] = $5; value["loss"] = $8 + 0; found = 1 }
    END { if (found) print value[field]; else exit 1 }' "$2"
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
