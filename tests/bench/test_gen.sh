#!/usr/bin/env bash
# splitscan-bench gen.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

test_datasets_never_change_under_one_version() {
    for name in short csv-crlf log long multi jsonl cjk mixed prose numbers tagged only-terminators no-terminator near-misses overlaps; do
        splitscan-bench gen "$name" --size 100000 -o -
    done >all
    same "$(wc -c <all) $(cksum <all)" '1500000 2465997175 1500000'
    for name in multi-lf headers many-words; do
        splitscan-bench gen "$name" --size 100000 -o -
    done >all
    same "$(cksum <all)" '1007560895 300000'
    lacks "$(splitscan-bench gen log --size 200 --seed 2 -o -)" "$(splitscan-bench gen log --size 200 -o -)"
}

test_a_full_disk_is_named() {
    refuses 1 'MiB free' splitscan-bench gen log --size 9999T -o huge
    refuses 1 'No space left' splitscan-bench gen log -o /dev/full
}

run_tests
