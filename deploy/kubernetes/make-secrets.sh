#!/usr/bin/env bash
# Makes the certificate and the tokens in secrets/, beside this script, where kustomization.yaml reads them.
# Usage: deploy/kubernetes/make-secrets.sh [NAME...]   Any further names by which clients reach the server.
set -euo pipefail
secrets=$(dirname "$0")/secrets

hosts=()
for name in vix vix.vix.svc localhost "$@"; do
  hosts+=(--host "$name")
done
vixserver init --data "$secrets/server" "${hosts[@]}" --out "$secrets"
