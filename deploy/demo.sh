#!/usr/bin/env bash
# Sets up and builds Vix, generates a noisy sample, and turns it into quads with a baked atlas.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/build.sh vixclient vixserver vixworker vixrunner vixsample
mkdir -p out
set -x
build/bin/vixsample out/raw.glb out/raw.png --painted
build/bin/vixclient submit retopo out/raw.glb -o out/asset.glb -o out/asset.obj \
  --thumbnail out/quads.png --atlas-picture out/atlas.png
{ set +x; } 2>/dev/null

cat <<END

The sample:  $PWD/out/raw.glb, pictured in $PWD/out/raw.png
The result:  $PWD/out/asset.glb, and with its quads whole in $PWD/out/asset.obj
Pictures:    $PWD/out/quads.png and $PWD/out/atlas.png
END
