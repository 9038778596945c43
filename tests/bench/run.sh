#!/usr/bin/env bash
# Sets up Vix and its peers, and prints how they compare on this machine. Takes the options of benchmark.py.
set -euo pipefail
root=$(dirname "$0")/../..

"$root/deploy/install-packages.sh" "$root/tests/bench/packages.txt"
"$root/deploy/build.sh" vixclient vixserver vixworker vixrunner vixsample load_bench >&2
exec /usr/bin/python3 "$root/tests/bench/benchmark.py" "$@"
