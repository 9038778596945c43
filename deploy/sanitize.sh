#!/usr/bin/env bash
# Builds the server and its tests with a sanitizer in build/SANITIZER, and runs them. With `address`, the fault test and
# the end-to-end tests then use that server beside ordinary workers and clients. Any report fails the run.
# Usage: deploy/sanitize.sh address|thread
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ $# != 1 || ! $1 =~ ^(address|thread)$ ]]; then
  echo "Usage: deploy/sanitize.sh address|thread" >&2
  exit 2
fi
folder=$PWD/build/$1

deploy/build.sh -DVIX_TESTS=ON chaos_test e2e_tests
cmake -S . -B "$folder" -G Ninja --log-level=WARNING "-DVIX_SANITIZE=$1"
cmake --build "$folder" --parallel "$(nproc)" --target server_tests storage_tests vixserver

rm -rf "$folder/programs" "$folder/reports"
mkdir "$folder/programs" "$folder/reports"
cp build/tests/scripted_runner/bin/{vixclient,vixworker,vixrunner} "$folder/bin/vixserver" "$folder/programs"

# To files, since a server that is killed has no exit code to tell by.
export ASAN_OPTIONS="log_path='$folder/reports/report':detect_stack_use_after_return=1"
export TSAN_OPTIONS="log_path='$folder/reports/report'"

status=0
"$folder/tests/storage_tests" --gtest_brief=1 || status=1
"$folder/tests/server_tests" --gtest_brief=1 || status=1
# ThreadSanitizer can't see the atomics by which an uninstrumented gRPC hands buffers from thread to thread.
if [[ $1 == address ]]; then
  build/tests/chaos_test --jobs 400 --programs "$folder/programs" || [[ $? == 77 ]] || status=1
  VIX_TEST_PROGRAMS=$folder/programs build/tests/e2e_tests --gtest_brief=1 \
    --gtest_filter='-Retopo.*:Characters.*:Assets.*' || status=1
fi

for report in "$folder"/reports/*; do
  [[ -e $report ]] || continue
  cat "$report"
  status=1
done
[[ $status == 0 ]] && echo "The $1 sanitizer found nothing."
exit "$status"
