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
    for name in csv-quoted csv-excel csv-stray java-log fixed csv-only-quotes csv-no-quotes log-no-match; do
        splitscan-bench gen "$name" --size 100000 -o -
    done >all
    same "$(cksum <all)" '3288083112 800000'
    lacks "$(splitscan-bench gen log --size 200 --seed 2 -o -)" "$(splitscan-bench gen log --size 200 -o -)"
}

columns_by_python() {
    python3 -c 'import csv; print(*{len(row) or 1 for row in csv.reader(open(0, newline=""), strict=True)})'
}

test_a_dataset_of_any_size_ends_with_a_whole_record() {
    local pair size
    for pair in csv-quoted:7 csv-excel:7 csv-stray:7 csv-only-quotes:1; do
        for size in 40 777 $((4 * 1024 * 1024 + 9)); do
            splitscan-bench gen "${pair%:*}" --size "$size" -o rows
            same "$(wc -c <rows) ${pair%:*}:$(columns_by_python <rows)" "$size $pair"
        done
    done
    same "$(splitscan-bench gen fixed --size 1K -o - | wc -c)" 1100
}

test_a_full_disk_is_named() {
    refuses 1 'MiB free' splitscan-bench gen log --size 9999T -o huge
    refuses 1 'No space left' splitscan-bench gen log -o /dev/full
}

run_tests
