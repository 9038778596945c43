#!/usr/bin/env bash
# Installs what is missing, and builds the targets (by default, everything) in build/.
# Usage: deploy/build.sh [-DOPTION=VALUE...] [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."

options=()
while [[ ${1-} == -D* ]]; do
  options+=("$1")
  shift
done

deploy/install-packages.sh deploy/packages.txt
[[ ${options[*]} == *-DVIX_TESTS=OFF* ]] || deploy/install-packages.sh tests/build-packages.txt
# Node bundles the web page. One that is not Debian's serves as well.
command -v npm >/dev/null || deploy/install-packages.sh deploy/node-packages.txt
cmake -S . -B build -G Ninja --log-level=WARNING "${options[@]}"
cmake --build build --parallel "$(nproc)" --target "${@:-all}"
