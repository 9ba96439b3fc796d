#!/usr/bin/env bash
# dpkg-shlibdeps without the optional modules, so that the package installs where there is no CUDA or MPI.
kept=()
for argument in "$@"; do
  [[ $argument =~ /(cuda|mpi|nccl)\.so$ ]] || kept+=("$argument")
done
exec dpkg-shlibdeps "${kept[@]}"
