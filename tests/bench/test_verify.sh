#!/usr/bin/env bash
# splitscan-bench verify, on the backends.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

test_every_backend_is_right_on_many_splits() {
    ends_with 0 splitscan-bench verify --all --size 200K --max-split-size 10K
    same "$(grep -c 'in 20 splits; [1-9][0-9]* backends right, 0 wrong' out)" 26
}

test_a_wrong_value_is_found() {
    splitscan-bench gen log --size 1M -o log
    GARBLE_FROM=1 ends_with 1 garbled splitscan-bench verify log --backend read
    contains "$(cat err)" 'read on log: wrong answer'
}

run_tests
