#!/usr/bin/env bash
# Lists the Debian packages of the libraries that the programs name. Installing them brings those that they need in turn.
# Usage: deploy/container/runtime-packages.sh PROGRAM...
set -euo pipefail

{
  # For a server whose certificate a public authority signed.
  echo ca-certificates
  readelf --dynamic "$@" | sed -nE 's|.*\(NEEDED\).*\[(.*)\]|*/lib/*-linux-gnu/\1|p' | sort -u |
    xargs dpkg-query --search | cut -d: -f1
} | sort -u
