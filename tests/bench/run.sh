#!/usr/bin/env bash
# Builds Vix, and prints how it compares with its peers on this machine, as Markdown. See docs/benchmark.md, or --help.
# With VIX_PROGRAMS, it measures the programs in that folder and builds nothing.
set -euo pipefail
root=$(dirname "$0")/../..

"$root/deploy/install-packages.sh" "$root/tests/bench/packages.txt" >&2
[[ -n ${VIX_PROGRAMS-} ]] || "$root/deploy/build.sh" vixclient vixserver vixworker vixrunner vixsample load_bench >&2
exec /usr/bin/python3 -B "$root/tests/bench/benchmark.py" "$@"
