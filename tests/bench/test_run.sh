#!/usr/bin/env bash
# splitscan-bench run.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

# with_only TOOL... -- COMMAND... runs the command with no other tools on its PATH.
with_only() {
    mkdir -p tools
    while [[ $1 != -- ]]; do
        ln -sf "$(command -v "$1")" tools/
        shift
    done
    PATH=$PWD/tools:$build/bin "${@:2}"
}

test_a_run_times_backends_peers_and_ceilings() {
    ends_with 0 quick_run --dataset csv-crlf --backend read --backend auto --json run.json
    same "$(rows_of run.json)" 'auto ceiling:mmap ceiling:mmap-streams ceiling:read peer:getline peer:hyperscan peer:memchr read'
    same "$(jq -c '[.benchmarks[0] | .bytes_per_second > 0, .items_per_second > 0]' run.json)" '[true,true]'
    same "$(jq '.context.splitscan.format_version' run.json)" 1
    lacks "$(cat run.json)" host_name
    lacks "$(cat run.json)" "$build"
    contains "$(cat out)" '<- fastest'
    lacks "$(cat out)" target
    quick_run --dataset multi --backend auto --json run.json >/dev/null
    same "$(rows_of run.json)" 'auto ceiling:mmap ceiling:mmap-streams ceiling:read peer:hyperscan peer:memmem'
    contains "$(quick_run --dataset mixed --backend auto)" 'n/a  it cannot express'
}

test_everything_runs() {
    ends_with 0 quick_run --all --size 128K --repetitions 1 --json run.json
    same "$(rows_of run.json | grep -o 'peer:[^ ]*' | cut -d: -f2 | xargs)" \
        'bgzip bzip2 cat find-cat-wc getline gzip hyperscan igzip lbzip2 libcsv loop mawk memchr memmem pcre2 pzstd state-machine wc zstd'
}

test_a_wrong_answer_gets_no_figure() {
    splitscan-bench gen log --size 1M -o log
    GARBLE_FROM=1 ends_with 1 garbled splitscan-bench run log --backend read --backend mmap --no-peers --repetitions 2 --json run.json
    same "$(rows_of run.json)" mmap
    contains "$(cat err)" 'log/read/warm/batch/j1: wrong answer'
    # From the tenth read on, so only in the timed passes.
    GARBLE_FROM=10 GARBLE_BYTE=$'\n' ends_with 1 garbled splitscan-bench run log --backend read --no-peers --json run.json
    same "$(rows_of run.json)" ''
}

test_cold_runs_are_cold_or_refused() {
    ends_with 0 quick_run --dataset log --backend read --cache cold --cache warm
    contains "$(cat out)" 'log, cold'
    local in_memory
    in_memory=$(mktemp -d -p /dev/shm)
    refuses 1 'cannot run cold' quick_run --dataset log --cache cold --data-dir "$in_memory"
    seq 99999 | tee on-disk >"$in_memory/log"
    sync on-disk && wc -l on-disk >/dev/null
    refuses 1 'put the data on a disk' splitscan-bench run --cache warm --cache cold on-disk "$in_memory/log"
    refuses 1 'put the data on a disk' splitscan-bench run --cache cold on-disk "$in_memory/log"
    same "$(command time -f '%I blocks read' wc -l on-disk 2>&1 >/dev/null)" '0 blocks read'
    rm -r "$in_memory"
}

test_bad_input_is_named() {
    refuses 2 "unknown dataset 'nope'" splitscan-bench run --dataset nope
    refuses 2 "unknown backend 'nope'" splitscan-bench run --backend nope
    refuses 1 'gone: No such file' splitscan-bench run gone
    refuses 2 '--no-backends needs' splitscan-bench run --no-backends
    refuses 2 '--work hash cannot' splitscan-bench run --work hash --command 'cat=cat {}'
    refuses 2 'needs a regular file' splitscan-bench run /dev/null
    refuses 1 'no/run.json: cannot write' splitscan-bench run --json no/run.json
}

test_an_interrupted_run_leaves_nothing() {
    mkdir place
    cp "$stored/format-1.json" place/run.json
    for dataset in log small-files; do
        ends_with 130 timeout --preserve-status -s INT 0.3 splitscan-bench run --dataset "$dataset" --size 2G \
            --data-dir place --json place/run.json
        same "$(ls -A place)" run.json
        cmp place/run.json "$stored/format-1.json"
    done
}

test_aggregates_have_the_cpu_time_of_their_samples() {
    quick_run --dataset log --backend read --no-peers --repetitions 3 --json run.json >/dev/null
    same "$(jq '[.benchmarks[] | select(.run_type == "iteration") | .cpu_time] | sort[1]' run.json)" \
        "$(jq '.benchmarks[] | select(.aggregate_name == "median") | .cpu_time' run.json)"
}

test_work_hash_reads_the_values_in_timed_passes() {
    ends_with 0 quick_run --work hash --dataset csv-crlf --dataset multi --backend auto --interface={batch,record,job} --json hash.json
    same "$(rows_of hash.json)" 'auto ceiling:mmap ceiling:mmap-streams ceiling:read peer:getline peer:hyperscan peer:memchr peer:memmem'
    quick_run --dataset csv-crlf --dataset multi --backend auto --json sum.json >/dev/null
    refuses 3 'another --work' splitscan-bench compare <(jq '.context.splitscan.datasets[0].work = "hash"' sum.json) sum.json
    # One letter changes from the tenth read on, so only in the timed passes.
    splitscan-bench gen log --size 1M -o log
    for interface in batch record job; do
        local run=(garbled splitscan-bench run log --backend read --no-peers --interface "$interface")
        GARBLE_FROM=10 ends_with 0 "${run[@]}"
        GARBLE_FROM=10 ends_with 1 "${run[@]}" --work hash
    done
}

test_json_replaces_no_input_and_no_foreign_file() {
    seq 1000 | tee a.log >b.log
    refuses 2 'a.log: not replaced' splitscan-bench run --json ./*.log
    ln -s a.log link.json
    refuses 2 'link.json: not replaced' splitscan-bench run --json link.json b.log
    same "$(cat a.log)" "$(seq 1000)"
    mkdir logs && cp b.log logs && touch logs/new.log empty.json
    refuses 2 'would replace the input logs/new.log' splitscan-bench run --json logs/new.log logs
    for _ in empty filled; do
        ends_with 0 splitscan-bench run --backend read --json empty.json b.log
    done
    ln empty.json same.json
    refuses 2 'would replace the input empty.json' splitscan-bench run --json same.json empty.json
    refuses 2 'would replace the input empty.json' splitscan-bench run --json same.json --answers empty.json b.log
}

test_runs_on_one_data_folder_take_turns() {
    local run=(quick_run --data-dir data --dataset log --dataset small-files --backend mmap --no-peers) runs=()
    mkdir data
    exec {lock}<data && flock "$lock"
    for cache in warm cold; do
        "${run[@]}" --cache "$cache" >/dev/null 2>"$cache.err" {lock}<&- &
        runs+=($!)
        until [[ -s $cache.err ]] || ! kill -0 $!; do sleep 0.01; done
        contains "$(cat "$cache.err")" 'waiting for another run'
    done
    same "$(ls data)" ''
    flock -u "$lock"
    wait "${runs[0]}"
    wait "${runs[1]}"
}

test_google_benchmarks_variables_change_nothing() {
    for setting in FILTER=nothing LIST_TESTS=true {REPORT,DISPLAY}_AGGREGATES_ONLY=true OUT=stray {,OUT_}FORMAT=x COLOR= \
        TIME_UNIT=x MIN_WARMUP_TIME=9 REPETITIONS=5 PERF_COUNTERS=CYCLES; do
        ends_with 0 env "BENCHMARK_$setting" splitscan-bench run --size 64K --repetitions 2 --dataset log --backend read \
            --no-peers --json -
        same "$(jq -c '[.benchmarks[] | select(.run_type == "iteration") | .time_unit]' out)$(cat err)" '["ms","ms"]'
    done
    [[ ! -e stray ]] || fail 'BENCHMARK_OUT was written'
}

test_results_carry_their_label_and_commit() {
    local run=(quick_run --dataset log --backend read --no-peers --json -) origin='.context.splitscan | [.label, .commit] | join(" ")'
    git init -q . && touch tracked && git add tracked
    git -c user.name=test -c user.email=test@example.org commit -qm test
    same "$("${run[@]}" --label 'a "b"' | jq -r "$origin")" "a \"b\" $(git rev-parse --short=12 HEAD)"
    echo changed >tracked
    contains "$("${run[@]}" | jq -r "$origin")" -dirty
    same "$(SPLITSCAN_COMMIT=v7 "${run[@]}" | jq -r "$origin")" ' v7'
}

test_a_row_says_what_auto_stood_for() {
    ends_with 0 quick_run --dataset log --size 16M --size 4K --backend auto --no-peers --cache={warm,cold} --json run.json
    local sources pages
    read -ra sources <<<"$(jq -r '.context.splitscan.rows[] | select(.name | test("16M|4K")) | .stands_for | split("+")[0]' run.json | xargs)"
    same "${sources[*]:1}" 'read read read'
    pages=$(jq -r '.context.splitscan.datasets[] | select(.name == "log@16M") | .pages' run.json)
    contains ' large:mmap small:read mixed:mmap mixed:read ' " $pages:${sources[0]} "
    contains "$(cat out)" "= ${sources[0]}+"
}

test_each_row_has_its_own_peak_memory() {
    quick_run --dataset log --size 64M --backend read --json run.json >/dev/null
    same "$(jq '.context.splitscan.rows | map(select(.name | startswith("log@64M")) | {(.name | split("/")[1]): .peak_bytes}) |
        add | .read > 0 and .["peer:memchr"] - .read > 50e6' run.json)" true
}

test_the_usual_backends_include_read_with_the_widest_scanner() {
    local scanner
    scanner=$(splitscan backends | awk '$1 == "auto" { sub(/.*\+/, ""); print $1 }')
    quick_run --dataset log --json run.json >/dev/null
    contains "$(rows_of run.json)" "read read+$scanner"
    quick_run --dataset log --no-peers --json run.json >/dev/null
    lacks "$(rows_of run.json)" read+
}

test_compressed_datasets_run_beside_the_bare_decoder() {
    for suffix in gz bgzf.gz zst frames.zst; do
        ends_with 0 splitscan-bench run --size 9M --repetitions 1 --dataset={numbers,"numbers.$suffix"} --backend auto --json run.json
        same "$(jq '[.context.splitscan.datasets[].sums] | unique | length' run.json)" 1
        contains "$(rows_of run.json)" ceiling:decoder
    done
    contains "$(quick_run --dataset log.bz2 --backend auto)" 'n/a  it reads gzip and zstd only, and this input has bzip2'
    { seq 999 | gzip && head -c 99 /dev/zero; } >padded.gz
    contains "$(splitscan-bench run --backend auto padded.gz)" 'n/a  it cannot decode'
    refuses 2 "unknown suffix in the dataset 'log.zip'" splitscan-bench run --dataset log.zip
}

test_a_missing_compressor_is_named() {
    ends_with 0 with_only gzip -- quick_run --backend auto --json run.json
    same "$(jq -r '.context.splitscan.datasets[].name' run.json | xargs)" 'short csv-crlf log long multi log.gz'
    contains "$(cat err)" 'log.zst is left out: zstd, which makes it, is not installed'
    refuses 1 'zstd, which makes it, is not installed' with_only gzip -- quick_run --dataset log.zst
}

test_results_say_when_pages_are_small() {
    local in_memory
    in_memory=$(mktemp -d -p /dev/shm)
    # Written a page at a time, it is in small pages whatever the file system allows.
    splitscan-bench gen log --size 1M -o - | dd of=log bs=4K iflag=fullblock status=none
    ends_with 0 splitscan-bench run --backend auto --no-peers --json run.json log
    contains "$(cat out)" 'in small pages'
    contains "$(splitscan-bench report run.json -o -)" '| small |'
    quick_run --data-dir "$in_memory" --dataset log --size 1M --backend auto --no-peers --json run.json >/dev/null
    rm -r "$in_memory"
    same "$(jq -c '[.context.splitscan.datasets[].pages]' run.json)" '[null,"small"]'
}

test_a_tool_is_compared_on_the_same_threads() {
    ends_with 0 quick_run --dataset zstd-frames -j 1,2,2 --json run.json
    same "$(jq -r '.context.splitscan.rows[].name | split("/") | .[1] + "/" + .[4]' run.json | xargs)" \
        'auto/j1 auto/j2 peer:pzstd/j1 peer:pzstd/j2 peer:zstd/j1'
    jq '.benchmarks[] |= (.bytes_per_second = 1e9 * (.name | if test("auto.*j2") then 3 elif test("pzstd.*j2") then 6
        elif test("peer:zstd") then 4 else 2 end))' run.json >made.json
    splitscan-bench report made.json -o made.md
    contains "$(grep '^| zstd-frames .* auto ' made.md)" "| zstd $(zstd -qV) | 0.50 |"
    contains "$(cat made.md)" "| zstd-frames | 2.00 | 2 | 3.00 | 1.50 | pzstd $(zstd -qV) | 0.50 |"
}

test_a_missing_tool_has_no_figure() {
    ends_with 0 with_only gzip -- quick_run --dataset gzip --dataset wordcount --json run.json
    same "$(rows_of run.json)" 'auto peer:gzip'
    contains "$(grep peer:igzip out)" 'n/a  it needs igzip, which is not installed'
    contains "$(sed -n '/^wordcount/,$p' out | grep auto)" 'n/a  it needs mawk'
}

test_a_tools_wrong_output_gets_no_figure() {
    mkdir tools
    printf '#!/bin/sh\necho 7\n' | tee tools/{wc,igzip} >tools/mawk
    chmod +x tools/*
    for row in count/peer:wc cat-gzip/peer:igzip wordcount-pipe/auto; do
        PATH=$PWD/tools:$PATH ends_with 1 quick_run --dataset "${row%/*}" -j 1
        contains "$(cat err)" "$row/warm/process/j1: wrong answer"
    done
}

test_scanners_are_timed_in_memory() {
    seq 9999 | tee a.log >b.log
    ends_with 0 splitscan-bench run --in-memory --json run.json a.log b.log
    same "$(rows_of run.json)" "$(splitscan backends | awk '/^read\+/ && $2 == "yes" { sub(/read/, "memory"); print $1 }' | sort | xargs)"
    lacks "$(splitscan-bench report run.json -o -)" 'deploy memory'
    contains "$(splitscan-bench run --in-memory --dataset headers)" 'headers: 256 KiB'
    refuses 2 '--in-memory times every scanner' splitscan-bench run --in-memory -j 2
}

run_tests
