#!/usr/bin/env bash
# The benchmark on CSV rows, log events, records of a fixed length and headers.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"
export PATH=$build/adapters:$PATH

run_on() { splitscan-bench run --repetitions 2 --backend auto --json run.json "$@"; }
answer() { jq -r '.context.splitscan.datasets[0] | "\(.records) \(.options)"' run.json; }
peers() { rows_of run.json | grep -o 'peer:[^ ]*' | cut -d : -f 2 | paste -sd ' '; }
# An export with a byte order mark, a title, a header and 2,000 rows.
export_file() {
    printf '\xef\xbb\xbf"Sales,\n2026"\r\nid;note\r\n'
    printf '%s;"two\nlines, ""quoted"""\r\n0;5" pipe\r\n' {1..1000}
}

test_each_dataset_is_read_in_its_format_by_every_backend_and_its_peers() {
    local pair
    for pair in {csv-quoted,csv-excel,csv-stray,csv-only-quotes,csv-no-quotes}:'libcsv memchr state-machine' \
        {java-log,log-no-match}:pcre2 fixed:loop; do
        ends_with 0 run_on --dataset "${pair%:*}" --size 300K
        same "${pair%:*}:$(peers)" "$pair"
        contains "$(grep peer:getline out)" 'n/a  it reads lines, and not this format'
        ends_with 0 splitscan-bench verify --dataset="${pair%:*}"{,.gz} --size 300K --max-split-size 7K
    done
}

test_your_own_files_are_read_with_their_options() {
    export_file >sales.csv
    ends_with 0 run_on --csv --separator ';' --skip 1 --header -j 1,2 --max-split-size 1K sales.csv
    same "$(answer)" "2000 --csv --separator=';' --skip=1 --header"
    same "$(peers)" 'libcsv memchr state-machine'
    contains "$(cat out)" "read with --csv --separator=';' --skip=1 --header"
    contains "$(splitscan-bench report run.json -o -)" 'read with'
    printf "it's %s\n  more\n" 1 2 3 >events.log
    ends_with 0 run_on --record-start "it's \d" --work hash events.log
    same "$(answer) $(peers)" "3 --record-start='it'\\''s \\d' pcre2"
    ends_with 0 run_on --record-length 2 --header events.log
    same "$(answer) $(peers)" '20 --record-length=2 --header loop'
    contains "$(cat out)" 'every value hashed'
    ends_with 0 run_on --skip 2 events.log
    same "$(answer) $(peers)" '4 --skip=2 getline hyperscan memchr'
    refuses 2 '--csv: a dataset has options of its own' run_on --csv --dataset log
}

test_a_peer_that_finds_other_rows_gets_no_time() {
    printf '1,"a\\"\nb"\n%.0s' 1 2 3 >spark.csv
    ends_with 0 run_on --csv --escape "\\" spark.csv
    same "$(answer)" "3 --csv --escape='\\x5c'"
    contains "$(grep peer:state-machine out)" 'n/a  it cannot express'
    mv run.json first.json
    ends_with 0 run_on --csv --escape "\\" --answers first.json spark.csv
}

test_a_damaged_file_is_named_before_anything_is_timed() {
    printf 'a,b\n1,"open\n' >open.csv
    refuses 1 'open.csv' run_on --csv open.csv
    refuses 1 'open.csv' run_on --record-length 5 open.csv
    refuses 1 'open.csv: --skip and --header leave no record' run_on --skip 2 open.csv
    refuses 2 'record start' run_on --record-start '(' open.csv
}

test_your_programs_are_timed_only_where_they_find_the_records() {
    export_file >sales.csv
    ends_with 0 run_on --csv --no-peers --reader lines=getline-c sales.csv
    contains "$(grep lines out)" 'n/a  it is not told of --csv, and does not read that way: wrong answer'
    ends_with 0 run_on --no-peers --reader lines=getline-c --dataset csv-no-quotes --size 64K
    same "$(rows_of run.json)" 'auto lines'
    ends_with 0 run_on --no-peers --dataset csv-quoted --size 64K --prints count \
        --command 'lines=wc -l {}' --command 'rows=splitscan count --csv {}'
    same "$(rows_of run.json)" 'auto rows'
    ends_with 1 run_on --no-peers --dataset csv-quoted --size 64K --command 'fails=false {}'
    ends_with 0 run_on --no-peers --dataset multi --size 64K --prints count --command 'lines=touch ran; wc -l {}'
    [[ ! -e ran ]] || fail 'a command was run on records with a delimiter'
    ends_with 1 run_on --csv --no-peers --prints count --command 'lines=wc -l {}' sales.csv
    cp sales.csv more.csv
    ends_with 0 run_on --csv --header --no-peers --prints records --command 'cat=splitscan cat --csv {}' ./*.csv
}

test_pick_ends_its_samples_with_a_record() {
    local options
    # Nearly every byte is inside quotes, and 1,009 is prime.
    yes "\"$(seq 1000 1200; echo x)\"" | head -c $((1009 * 300000)) >rows || true
    head -c $((1009 * 5000)) rows | gzip -1 >part
    for _ in {1..60}; do cat part; done >rows.gz
    for options in '--csv rows' '--csv --header --lines-per-split 9 rows' '--record-length 1009 rows' '--csv rows.gz' \
        '--record-length 1009 --codec gzip rows.gz' '--record-start .1000 rows.gz'; do
        # shellcheck disable=SC2086 # several words
        ends_with 0 splitscan-bench pick --budget 0.5 -j 2 --cache warm --work hash --json - $options
        same "$options $(jq -c '[.wrong, .left_out, (.sample[0] | .bytes < .file_bytes)]' out)" "$options [{},[],true]"
    done
}

test_pick_gives_no_advice_for_a_wrong_record_length() {
    truncate -s 1G rows
    ends_with 1 splitscan-bench pick --budget 0.5 --record-length 1000 rows
    contains "$(cat err)" 'left out rows: the last record'
    contains "$(cat err)" 'no text that can be read'
}

test_pick_advises_a_command_with_the_options() {
    mkdir -p "it's/deep"
    export_file | tee "it's/a.csv" >"it's/deep/b.csv"
    echo '"open' >"it's/notes.txt"
    local pick=(splitscan-bench pick --budget 0.5 --csv --separator ';' --skip 1 --header -r)
    ends_with 0 "${pick[@]}" --include '*.csv' "it's"
    same "$(sh -c "$(sed -n 's/^To try it: //p' out)")" 4000
    ends_with 0 "${pick[@]}" "it's"
    contains "$(cat err)" "left out it's/notes.txt"
}

test_gate_hands_the_options_to_both_sides() {
    printf "title\nname\n'a\\\\'\nb'|1\n" >odd.csv
    local gate=(splitscan-bench gate ./side ./side --backend read --threshold 1000 --rounds 10)
    printf '#!/bin/sh\nsplitscan-bench "$@" | tee run.json\n' >side && chmod +x side
    ends_with 0 "${gate[@]}" --csv --separator '|' --quote "'" --escape "\\" --max-quoted-length 1K --skip 1 --header odd.csv
    same "$(answer)" "1 --csv --separator='|' --quote=''\\''' --escape='\\x5c' --max-quoted-length=1024 --skip=1 --header"
    ends_with 0 "${gate[@]}" --dataset java-log --size 64K
    contains "$(answer)" --record-start
}

test_gate_calls_a_format_new_that_the_old_build_lacks() {
    printf '#!/bin/sh\ncase "$*" in *--csv*) exit 2 ;; esac\nexec splitscan-bench "$@"\n' >old && chmod +x old
    local options=(--backend read --threshold 1000 --rounds 10 --size 4K)
    ends_with 0 splitscan-bench gate ./old splitscan-bench "${options[@]}"
    ends_with 0 splitscan-bench gate ./old splitscan-bench "${options[@]}" --dataset={log,csv-quoted}
    contains "$(grep csv-quoted out)" 'new: the old build lacks its format'
    ends_with 1 splitscan-bench gate splitscan-bench ./old "${options[@]}" --dataset={log,csv-quoted}
}

test_compare_refuses_runs_with_other_options() {
    seq 1000 >rows
    run_on --no-peers rows >/dev/null && mv run.json lines.json
    run_on --no-peers --csv rows >/dev/null
    refuses 3 'rows was read with other options' splitscan-bench compare lines.json run.json
}

run_tests
