#!/usr/bin/env bash
# Builds the fuzzers in build/fuzz and runs each for a while. An input that fails is saved there as TARGET-crash-HASH.
# Usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1-60}
targets=("${@:2}")
((${#targets[@]})) || targets=(obj ply stl gltf vxspline image)

deploy/install-packages.sh deploy/packages.txt
deploy/install-packages.sh tests/fuzz/packages.txt
CC=clang-19 CXX=clang++-19 cmake -S tests/fuzz -B build/fuzz -G Ninja --log-level=WARNING
cmake --build build/fuzz --parallel "$(nproc)" --target "${targets[@]/%/_fuzzer}"
/usr/bin/python3 tests/fuzz/seeds.py build/fuzz/corpus

cd build/fuzz
failed=0
for target in "${targets[@]}"; do
  if "./${target}_fuzzer" -max_total_time="$seconds" -max_len=8192 -timeout=10 -artifact_prefix="$target-" \
    "corpus/$target" >"$target.log" 2>&1; then
    echo "$target: $(tail -n 1 "$target.log")"
  else
    echo "$target FAILED. The end of build/fuzz/$target.log:"
    tail -n 60 "$target.log"
    failed=1
  fi
done
exit "$failed"
