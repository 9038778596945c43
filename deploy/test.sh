#!/usr/bin/env bash
# Sets up and builds Vix, runs every test, and lists the slowest: a slow test is often slow product code.
# Usage: deploy/test.sh [-DOPTION=VALUE...]
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/build.sh -DVIX_TESTS=ON "$@"
deploy/install-packages.sh tests/packages.txt

if [[ ! tests/node_modules/.package-lock.json -nt tests/package-lock.json ]]; then
  npm ci --prefix tests --ignore-scripts --no-audit --no-fund
fi

log=$PWD/build/tests.log
status=0
ctest --test-dir build --parallel "$(nproc)" --no-tests=error --output-on-failure --output-log "$log" || status=$?

echo
echo "The slowest tests:"
sed -nE 's/.* Test +#[0-9]+: ([^ ]+) .* ([0-9.]+) sec$/\2 \1/p' "$log" | sort -rn |
  awk 'NR <= 10 { printf "%8s s  %s\n", $1, $2 }'
exit "$status"
