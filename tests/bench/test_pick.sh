#!/usr/bin/env bash
# splitscan-bench pick.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

quick_pick() { splitscan-bench pick --budget 0.5 -j 2 "$@"; }
# holds FILE CONDITION checks a condition of jq.
holds() { jq -e "$2" "$1" >/dev/null || fail "not $2 in: $(cat "$1")"; }

# repeated COUNT FILE prints that many copies, which is quicker than compressing them.
repeated() { for ((copy = 0; copy < $1; copy++)); do cat "$2"; done; }

test_pick_gives_a_string_that_works() {
    splitscan-bench gen multi --size 40M -o data
    local choice count
    choice=$(splitscan-bench pick --quiet --budget 1 -d '|+|' data)
    count=$(SPLITSCAN_BACKEND=$choice splitscan count -d '|+|' data)
    same "$count" "$(splitscan count --backend read -d '|+|' data)"
    head -c 3M data | gzip -1 >data.gz
    ends_with 0 splitscan-bench pick --budget 1 --minimise cpu data.gz
    contains "$(cat out)" 'warm, because about 100% of the input was in memory'
    contains "$(cat out)" 'CPU s/GB'
    contains "$(cat out)" 'Not timed: '
    sync data && dd if=data iflag=nocache count=0 status=none
    contains "$(splitscan-bench pick --budget 1 data)" 'cold, because about 0%'
}

test_speeds_are_given_by_codec_and_thread_count() {
    mkdir logs
    seq 9999 | tee logs/live.log | gzip | tee logs/a.gz >logs/no-suffix
    seq 9999 | zstd >logs/b.zst.1
    quick_pick --json - logs >pick.json
    holds pick.json '[.codecs[] | [.codec, .input.files, .sample.files, .bytes_per_second > 0]] | sort ==
        [["gzip", 2, 2, true], ["plain", 1, 1, true], ["zstd", 1, 1, true]]'
    holds pick.json '[.threads[] | [.threads, .bytes_per_second.estimate > 0]] == [[1, true], [2, true]]'
}

test_every_backend_agrees_on_the_start_of_each_codec() {
    splitscan-bench gen log --size 6M -o text
    for codec in 'gzip -1' bzip2 'zstd -1' lz4 'xz -0' 'iconv -f latin1 -t UTF-16'; do
        $codec <text >part
        repeated 20 part >whole
        ends_with 0 quick_pick --cache warm --work hash --json - whole
        holds out '.wrong == {} and .left_out == [] and .work == "hash" and (.sample[0] | .bytes < .file_bytes)'
    done
}

test_a_terabyte_and_many_files_are_sampled() {
    mkdir many
    seq 20000 | split -l 1 -a 4 - many/
    quick_pick --cache warm --json - many >pick.json
    holds pick.json '.input.files == 20000 and (.sample | length > 1 and length < 20000)'
    seq 9999999 >huge
    truncate -s 1T huge
    quick_pick --cache warm --json - huge >pick.json
    holds pick.json '.input.bytes == pow(2; 40) and .sample[0].bytes <= pow(2; 31)'
}

# changing COMMAND runs pick on logs/, and the command once the sample's answer is known.
changing() {
    rm -rf logs && mkdir logs
    for name in {1..9}; do seq "$name" 9999 >"logs/$name"; done
    AT_FIRST_MAPPING=$1 ends_with 0 garbled splitscan-bench pick --budget 1 -j 1 --cache warm --json - logs
    holds out '.wrong == {}'
}

test_a_log_that_changes_is_left_out() {
    for change in 'rm logs/1' ': >logs/1' 'mv logs/1 old; seq 9 >logs/1' 'seq 7 99999 >logs/1'; do
        changing "$change"
        holds out '.input.files == 8 and (.sample | length == 8) and (.left_out | length == 1)'
        contains "$(cat err)" 'left out logs/1: it was rotated, cut or deleted'
    done
    changing 'seq 9 >>logs/1'
    holds out '.input.files == 9 and .left_out == []'
}

test_a_rotation_of_every_log_starts_pick_again() {
    changing 'gzip logs/*'
    contains "$(cat err)" 'lists it again'
    holds out '[.codecs[] | [.codec, .sample.files]] == [["gzip", 9]] and .left_out == []'
}

test_unusable_files_are_named_and_left_out() {
    mkdir logs
    : >logs/empty
    refuses 1 'the input is empty' quick_pick logs
    seq 9999 | gzip | head -c 9000 >logs/cut.gz
    ends_with 1 quick_pick logs
    contains "$(cat err)" 'no text that can be read'
    seq 9999 >logs/$'good\n\xff'
    tar -cf logs/bundle logs/cut.gz
    ln -s . logs/loop
    ends_with 0 quick_pick --json pick.json -r logs
    contains "$(cat err)" 'left out logs/loop'
    contains "$(cat err)" 'left out logs/cut.gz'
    contains "$(cat err)" 'left out logs/bundle'
    contains "$(cat out)" 'leave out 3 paths'
    contains "$(cat out)" 'the whole input: 47.74 KiB in 1 file.'
    holds pick.json '.sample == [{path: "logs/good\\x0a\\xff", bytes: 48888, file_bytes: 48888}]'
    refuses 1 'missing: ' quick_pick logs/cut.gz missing
    refuses 2 'needs a regular file' quick_pick -
}

test_files_in_memory_are_never_cold() {
    local folder
    folder=$(mktemp -d /dev/shm/splitscan-XXXXXX)
    # shellcheck disable=SC2064 # the variable is local
    trap "rm -r $folder" EXIT
    seq 9999 >"$folder/log"
    refuses 1 'cannot run cold, as its file system is in memory' quick_pick --cache cold "$folder"
    seq 99999 >log
    sync log && dd if=log iflag=nocache count=0 status=none
    contains "$(quick_pick --budget 1 -j 1 log "$folder")" 'warm, because some files could not be dropped from memory'
}

test_backends_that_disagree_fail_pick() {
    seq 999999 >numbers
    GARBLE_FROM=0 GARBLE_BYTE=10 ends_with 1 garbled quick_pick --cache warm numbers
    contains "$(cat err)" 'wrong answer'
}

test_json_replaces_only_its_own_kind() {
    seq 9999 | tee a.log >b.log
    refuses 2 'a.log' quick_pick --json a.log b.log
    refuses 2 'would replace the input' quick_pick --json a.log .
    cmp a.log b.log
    quick_pick --json pick.json a.log >/dev/null
    same "$(quick_pick --quiet --json pick.json b.log)" "$(jq -r .backend pick.json)"
    holds pick.json '.sample[0].path == "b.log" and (.is_default or (.lead.low > 1 and .lead.estimate > 1.03))'
}

run_tests
