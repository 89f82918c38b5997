#!/usr/bin/env bash
# The benchmark on files as people have them: compressed, growing, rotated, cut and sparse.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

# once_solved COMMAND runs `splitscan-bench run`, with COMMAND at the first read of a backend.
once_solved() { AT_FIRST_PREAD=$1 garbled splitscan-bench run --repetitions 2 --backend read --json run.json "${@:2}"; }

test_compressed_input_says_why_it_has_no_peers() {
    mkdir logs
    seq 1000 >logs/new
    seq 2000 | gzip >logs/old.gz
    ends_with 0 splitscan-bench run --repetitions 2 --backend auto --json run.json logs
    same "$(jq '.context.splitscan.datasets[0].records' run.json)" 3000
    contains "$(grep peer:memchr out)" 'plain text only, and this input has gzip'
}

test_a_small_file_has_a_readable_size() {
    echo abc >tiny
    contains "$(splitscan-bench run --repetitions 2 --backend read --no-peers tiny)" 'tiny: 4 bytes, 4 B a record'
}

test_the_content_tells_what_a_file_is() {
    mkdir logs
    seq 1000 >logs/live
    seq 20000 | gzip >logs/app.gz.1
    seq 300 | iconv -t UTF-16 >logs/windows.txt
    seq 40 | zstd -q | xz >logs/object
    ends_with 0 splitscan-bench run --repetitions 2 --backend auto --interface={batch,job} --max-split-size 1K --json run.json logs
    same "$(jq '.context.splitscan.datasets[0].records' run.json)" 21340
    ends_with 0 splitscan-bench verify --max-split-size 1K logs
    seq 500 | iconv -t UTF-16LE >unmarked
    same "$(splitscan-bench run --encoding UTF-16LE --backend read --json - unmarked | jq '.context.splitscan.datasets[0].records')" 500
}

test_a_growing_log_is_read_to_its_planned_length() {
    { seq 99999 && printf 'half a li'; } >log
    ends_with 0 once_solved 'seq 5000 >>log' --backend mmap --interface={batch,record,job} --max-split-size 100K log
    same "$(wc -l <log) $(jq '.context.splitscan.datasets[0].records' run.json)" '104999 100000'
    same "$(rows_of run.json)" 'ceiling:mmap ceiling:mmap-streams ceiling:read mmap peer:getline peer:hyperscan peer:memchr read'
}

test_a_file_that_left_the_cache_before_the_timing_is_read_again() {
    seq 99999 >log && sync log
    ends_with 0 splitscan-bench run --repetitions 2 --backend read --no-peers log \
        --command 'drop=test -e dropped || dd if={} iflag=nocache count=0 of=dropped status=none'
}

test_a_rewritten_log_is_not_blamed_on_a_backend() {
    seq 99999 >log
    refuses 1 'log: the input was rewritten' once_solved 'seq 5 100009 1<>log' log
}

test_the_holes_of_a_sparse_file_stay() {
    local folder before
    folder=$(mktemp -d -p /dev/shm)
    # shellcheck disable=SC2064 # the name is known now
    trap "rm -r '$folder'" EXIT
    { seq 1000 && dd bs=1M seek=8 count=0 status=none && seq 2000; } >"$folder/log"
    truncate -s 12M "$folder/log"
    before=$(stat -c %b "$folder/log")
    ((before < 100)) || fail 'the file has no holes'
    ends_with 0 splitscan-bench run --repetitions 2 --backend read --json run.json "$folder/log"
    same "$(rows_of run.json)" 'ceiling:mmap ceiling:mmap-streams ceiling:read peer:getline peer:hyperscan peer:memchr read'
    same "$(stat -c %b "$folder/log") $(jq '.context.splitscan.datasets[0].records' run.json)" "$before 3001"
}

test_a_file_that_is_cut_gets_a_message() {
    seq 99999 >log
    refuses 1 'log: the file was truncated while it was measured' once_solved ': >log' log
    seq 99999 >log
    AT_FIRST_MAPPING=': >log' refuses 1 'log: the file was truncated while it was measured' garbled splitscan-bench run log
}

run_tests
