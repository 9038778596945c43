#!/usr/bin/env bash
# Builds Vix, and makes its Debian packages and its relocatable archive in build/packages.
# Usage: deploy/package.sh [deb] [archive]
set -euo pipefail
cd "$(dirname "$0")/.."

(($# > 0)) || set -- deb archive
for kind; do
  [[ $kind == deb || $kind == archive ]] || { echo "Usage: $0 [deb] [archive]" >&2 && exit 2; }
done
deploy/build.sh installable
deploy/install-packages.sh deploy/debian/packages.txt
umask 022
out=$PWD/build/packages
mkdir -p "$out"
scratch=$(mktemp --directory "$out/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# The same sources give the same packages.
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || stat --format=%Y CMakeLists.txt)}
export SOURCE_DATE_EPOCH

if [[ $* == *deb* ]]; then
  cpack --config build/CPackConfig.cmake -B "$scratch"
  mv "$scratch"/*.deb "$out"
fi
if [[ $* == *archive* ]]; then
  version=$(build/bin/vixclient --version | sed -E 's/.* ([0-9.]+),.*/\1/')
  deploy/archive/bundle.sh build "$scratch/vix-$version"
  tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" \
    --directory="$scratch" --file="$out/vix-$version-linux-x86_64.tar.gz" "vix-$version"
fi
find "$out" -maxdepth 1 -type f
