#!/usr/bin/env bash
# Sets up and builds Vix, generates a noisy sample, and remeshes it into quads.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/build.sh vixclient vixserver vixworker vixrunner vixsample
mkdir -p out
set -x
build/bin/vixsample out/raw.ply out/raw.png
build/bin/vixclient submit retopo out/raw.ply -o out/quads.obj --quads 5000 --thumbnail out/quads.png
{ set +x; } 2>/dev/null

cat <<END

The sample:  $PWD/out/raw.ply, pictured in $PWD/out/raw.png
The result:  $PWD/out/quads.obj, pictured in $PWD/out/quads.png
END
