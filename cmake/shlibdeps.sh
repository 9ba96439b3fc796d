#!/usr/bin/env bash
# dpkg-shlibdeps without the CUDA back end, so that the package installs where there is no CUDA.
kept=()
for argument in "$@"; do
  [[ $argument == */cuda.so ]] || kept+=("$argument")
done
exec dpkg-shlibdeps "${kept[@]}"
