# shellcheck shell=bash
# Comes before the commands of each page.
set -euo pipefail

# Runs a command in the background, and waits until it says that it is ready, as a person would before typing the next.
in_background() {
  local log
  log=$(mktemp -p .)
  "$@" >"$log" 2>&1 &
  started+=("$!")
  until grep -qE ': (listening|connected) |"event":"listening"|^Watching ' "$log"; do
    kill -0 "$!" || { cat "$log" && return 1; }
    sleep 0.05
  done
}
started=()

# Each command in the background must stop cleanly, the newest first.
stop_all() {
  for ((i = ${#started[@]} - 1; i >= 0; i--)); do
    kill "${started[i]}" 2>/dev/null || true
    wait "${started[i]}"
  done
}
