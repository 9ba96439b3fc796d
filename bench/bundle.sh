#!/usr/bin/env bash
# Packs a build into one archive that runs from any folder, on a machine with no compiler or package manager.
#
#   bench/bundle.sh [FILE.tar.gz]       the default is carl-bundle.tar.gz in the build folder
#
# It holds the programs, the test programs that gpu_check.sh runs, the back ends, the scripts, and every shared
# library but glibc's and NVIDIA's. It holds no data; give that to gpu_check.sh with --papers. The host needs a glibc
# at least as new as this machine's.
# shellcheck source=bench/common.sh
source "$(dirname "$0")/common.sh"

readonly most_bytes=30000000
[[ ${1:-} != --help ]] || usage 0
[[ $# -le 1 && ${1:-} != -* ]] || usage 2 >&2
archive=${1:-$build/carl-bundle.tar.gz}

programs=("${gpu_check_programs[@]}")
need "${programs[@]}"
[[ ! -x $build/bin/carl_peer_cudnn ]] || programs+=(carl_peer_cudnn)
[[ -f $build/lib/carl/cuda.so ]] || echo "warning: this build has no CUDA back end" >&2

bundle=$work/carl-bundle
mkdir -p "$bundle"/{bench,bin,lib/carl,libexec,share/carl}
cp "$root"/bench/{checks,common,gpu_check,main_job,scale}.sh "$bundle/bench"
cp "$build"/share/carl/*.py "$bundle/share/carl"
cp "$build"/lib/carl/{cpu,cuda}*.so "$bundle/lib/carl"
cp "$build/lib/$(readlink "$build/lib/libcarl.so")" "$bundle/lib"
cp "$root/LICENSE" "$bundle"
commit >"$bundle/COMMIT"

# Each program in bin/ is this launcher. The real one, in libexec/, finds its modules at ../lib/carl.
cat >"$work/launcher" <<'LAUNCHER'
#!/bin/sh
program=$(readlink -f "$0")
root=${program%/bin/*}
export CARL_HOST_LIBRARY_PATH="${LD_LIBRARY_PATH:-}"
export LD_LIBRARY_PATH="$root/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "$root/libexec/${program##*/}" "$@"
LAUNCHER
for program in "${programs[@]}"; do
  cp "$build/bin/$program" "$bundle/libexec"
  install -m 755 "$work/launcher" "$bundle/bin/$program"
done

ldd "$bundle"/libexec/* "$bundle"/lib/carl/*.so |
  awk '$2 == "=>" && $1 !~ /^lib((c|m|dl|rt|mvec|pthread|carl)\.so|cu(da|blas|dnn|rand)|nv)/ { print $1, $3 }' |
  sort -u |
  while read -r name path; do
    [[ -f $path ]] || fail "$name is not on this machine"
    cp "$path" "$bundle/lib/$name"
  done

# ICU's data is over a third of the bundle. Half of it is for sorting, and for the calendars, currencies, places and
# units of every language. CARL uses none of that, nor the characters' names or the encodings of mainframes and X11,
# so ICU's own tools build the library again without them.
trim_icu_data() (
  local library=$1 name=icudt${1##*.}l
  PATH=$PATH:/usr/sbin
  cd "$work"
  objcopy --output-target binary --only-section .rodata "$library" "$name.dat"
  icupkg --list "$name.dat" | grep -E '^((coll|curr|lang|rbnf|region|unit|zone)/|[a-z]{2,3}(_[A-Z0-9].*)?\.res$)' >unused.txt
  icupkg --list "$name.dat" | grep -E '^(unames|icu-internal-compound|ibm-(93[03579]|13(64|71|88|90|99)|16684)_)' >>unused.txt
  icupkg --remove unused.txt "$name.dat"
  genccode --quiet --assembly gcc --entrypoint "${name%l}" --filename data "$name.dat"
  c++ -shared -nostdlib "-Wl,-soname,${library##*/}" -o "$library" data.S
)

trim_icu_data "$bundle"/lib/libicudata.so.*
strip --strip-unneeded "$bundle"/libexec/* "$bundle"/lib/lib{carl,stdc++}.so.* "$bundle"/lib/carl/*.so
tar --create --use-compress-program "gzip --best" --owner=0 --group=0 --file "$archive" --directory "$work" carl-bundle
bytes=$(stat --format %s "$archive")
((bytes < most_bytes)) || fail "$archive has $bytes bytes, which is over $most_bytes; is this a debug build?"
echo "$archive: $((bytes / 1000000)) MB"
