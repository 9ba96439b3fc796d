#!/usr/bin/env bash
# Makes an installation independent of the system's libraries, other than the C and C++ runtimes and NVIDIA's.
# The module for MPI is left as it is, since it must use the library of the launcher that starts it.
# usage: self_contain.sh PREFIX
#
# The others are copied to lib/carl/deps, with their licences where dpkg knows them. Each gets a name of its own,
# so that it is never confused with another copy in the same process, such as Python's zlib.
# auditwheel does the like, but only for wheels, and leaves zlib to the system.
set -euo pipefail
export LC_ALL=C
prefix=$(realpath "$1")
deps=$prefix/lib/carl/deps
left_out='^lib((c|m|dl|rt|mvec|pthread|resolv|stdc\+\+|gcc_s|carl)\.so|cu(da|blas)|nv|nccl)'

mapfile -t binaries < <(find "$prefix" -path "$deps" -prune -o -type f \( -path "$prefix/bin/*" -o -name '*.so*' \) ! -name mpi.so -print)
needed=$(ldd "${binaries[@]}" | awk '$2 == "=>" { print $1, $3 }' | grep -Ev "$left_out" | sort -u)
mkdir -p "$deps/licences"
renames=()
while read -r name path; do
  [[ -f $path ]] || { echo "${0##*/}: $name is not on this machine" >&2; exit 1; }
  copy=$deps/${name/.so/-carl.so}
  install -m 755 "$path" "$copy"
  patchelf --set-soname "${copy##*/}" "$copy"
  renames+=(--replace-needed "$name" "${copy##*/}")
  binaries+=("$copy")
done <<<"$needed"

for binary in "${binaries[@]}"; do
  patchelf "${renames[@]}" "$binary"
  [[ $(patchelf --print-needed "$binary") == *-carl.so* ]] || continue
  paths=$(patchelf --print-rpath "$binary")
  patchelf --set-rpath "\$ORIGIN/$(realpath --relative-to "${binary%/*}" "$deps")${paths:+:$paths}" "$binary"
done

if command -v dpkg-query >/dev/null; then
  mapfile -t patterns < <(awk '{ print "*/" $1 }' <<<"$needed")
  for package in $(dpkg-query --search "${patterns[@]}" 2>/dev/null | cut -d : -f 1 | sort -u); do
    [[ ! -f /usr/share/doc/$package/copyright ]] || cp "/usr/share/doc/$package/copyright" "$deps/licences/$package"
  done
fi
