#!/usr/bin/env bash
# Sets up and builds Vix, generates a mannequin, and dresses it.
# Usage: deploy/dress.sh [OUTFIT [BUILD]]
set -euo pipefail
cd "$(dirname "$0")/.."
outfit=${1:-knight-fitted}
build=${2:-man}

deploy/build.sh vixclient vixserver vixworker vixrunner vixsample
mkdir -p out
set -x
build/bin/vixsample out/mannequin.glb --mannequin "$build"
build/bin/vixclient submit garment out/mannequin.glb --outfit "$outfit" -o out/dressed
{ set +x; } 2>/dev/null

echo
echo "The dressed mannequin: $PWD/out/dressed/outfit.glb, pictured in $PWD/out/dressed/sheet.png"
