# shellcheck shell=bash
# For the tests of splitscan-bench. None depends on how fast anything runs: verdicts are tested on figures that they write.
# shellcheck disable=SC2034 # the suites use it
stored=$(realpath "$(dirname "$0")/../stored")
# shellcheck source=tests/support.sh
source "$(dirname "$0")/../support.sh"

quick_run() { splitscan-bench run --size 256K --repetitions 2 "$@"; }
garbled() { LD_PRELOAD=$build/lib/libgarbling_pread.so ASAN_OPTIONS=verify_asan_link_order=0 "$@"; }
rows_of() { jq -r '[.benchmarks[] | select(.run_type == "iteration") | .name | split("/")[1]] | unique | join(" ")' "$1"; }

# scaled FILE PATTERN FACTOR prints the run with the rates of the matching rows multiplied.
scaled() { jq --arg rows "$2" "(.benchmarks[] | select(.name | test(\$rows)) | .bytes_per_second) *= $3" "$1"; }
