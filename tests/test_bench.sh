#!/usr/bin/env bash
# Nothing here depends on how fast anything runs: verdicts are tested on figures that the tests write.
stored=$(realpath "$(dirname "$0")/stored")
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

quick_run() { splitscan-bench run --size 256K --repetitions 2 "$@"; }
garbled() { LD_PRELOAD=$build/lib/libgarbling_pread.so ASAN_OPTIONS=verify_asan_link_order=0 "$@"; }
rows_of() { jq -r '[.benchmarks[] | select(.run_type == "iteration") | .name | split("/")[1]] | unique | join(" ")' "$1"; }

# scaled FILE PATTERN FACTOR prints the run with the rates of the matching rows multiplied.
scaled() { jq --arg rows "$2" "(.benchmarks[] | select(.name | test(\$rows)) | .bytes_per_second) *= $3" "$1"; }

test_datasets_never_change_under_one_version() {
    for name in short csv-crlf log long multi jsonl cjk mixed prose numbers tagged only-terminators no-terminator near-misses overlaps; do
        splitscan-bench gen "$name" --size 100000 -o -
    done >all
    same "$(wc -c <all) $(cksum <all)" '1500000 2465997175 1500000'
    lacks "$(splitscan-bench gen log --size 200 --seed 2 -o -)" "$(splitscan-bench gen log --size 200 -o -)"
}

test_a_run_times_backends_peers_and_ceilings() {
    ends_with 0 quick_run --dataset csv-crlf --backend read --backend auto --json run.json
    same "$(rows_of run.json)" 'auto ceiling:mmap ceiling:read peer:getline peer:hyperscan peer:memchr read'
    same "$(jq -c '[.benchmarks[0] | .bytes_per_second > 0, .items_per_second > 0]' run.json)" '[true,true]'
    same "$(jq '.context.splitscan.format_version' run.json)" 1
    lacks "$(cat run.json)" host_name
    lacks "$(cat run.json)" "$build"
    contains "$(cat out)" '<- fastest'
    quick_run --dataset multi --backend auto --json run.json >/dev/null
    same "$(rows_of run.json)" 'auto ceiling:mmap ceiling:read peer:hyperscan peer:memmem'
    contains "$(quick_run --dataset mixed --backend auto)" 'n/a  it cannot express'
}

test_everything_runs() {
    ends_with 0 quick_run --all --size 128K --repetitions 1 --json run.json
    contains "$(rows_of run.json)" 'peer:bzip2 peer:cat peer:find-cat-wc peer:getline peer:gzip'
    ends_with 0 splitscan-bench verify --all --size 200K --max-split-size 50K
    contains "$(cat out)" ' 0 wrong'
}

test_a_wrong_answer_gets_no_figure() {
    splitscan-bench gen log --size 1M -o log
    GARBLE_FROM=1 ends_with 1 garbled splitscan-bench run log --backend read --backend mmap --no-peers --repetitions 2 --json run.json
    same "$(rows_of run.json)" mmap
    contains "$(cat err)" 'log/read/warm/batch/j1: wrong answer'
    GARBLE_FROM=1 ends_with 1 garbled splitscan-bench verify log --backend read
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
    rm -r "$in_memory"
}

test_bad_input_is_named() {
    refuses 2 "unknown dataset 'nope'" splitscan-bench run --dataset nope
    refuses 2 "unknown backend 'nope'" splitscan-bench run --backend nope
    refuses 1 'gone: No such file' splitscan-bench run gone
    refuses 2 'needs a regular file' splitscan-bench run /dev/null
    refuses 1 'MiB free' splitscan-bench gen log --size 9999T -o huge
    refuses 1 'No space left' splitscan-bench gen log -o /dev/full
    refuses 1 'no/run.json: cannot write' splitscan-bench run --json no/run.json
}

test_an_interrupted_run_leaves_nothing() {
    mkdir place
    echo earlier >place/run.json
    for dataset in log small-files; do
        timeout -s INT 0.3 splitscan-bench run --dataset "$dataset" --size 2G --data-dir place --json place/run.json && fail 'it ended'
        same "$(ls -A place) $(cat place/run.json)" 'run.json earlier'
    done
}

test_compare() {
    local old=$stored/format-1.json
    ends_with 0 splitscan-bench compare "$old" "$old"
    scaled "$old" log/auto 0.9 >slow.json
    ends_with 1 splitscan-bench compare "$old" slow.json
    contains "$(grep log/auto out)" REGRESSION
    ends_with 0 splitscan-bench compare --threshold 20 "$old" slow.json
    ends_with 0 splitscan-bench compare slow.json "$old"
    scaled "$old" . 0.7 >drifted.json
    ends_with 0 splitscan-bench compare "$old" drifted.json
    jq '(.benchmarks[] | select(.name | test("log/auto")) | select(.repetition_index)) |=
        (.bytes_per_second *= [0.7, 1.3, 1][.repetition_index % 3])' "$old" >noisy.json
    ends_with 3 splitscan-bench compare "$old" noisy.json
    jq 'del(.benchmarks[] | select(.name | test("log/read")))' "$old" >fewer.json
    ends_with 1 splitscan-bench compare "$old" fewer.json
    contains "$(cat out)" VANISHED
    jq '.context.splitscan.machine.cpu = "Other"' "$old" >other.json
    refuses 3 'the CPUs differ' splitscan-bench compare "$old" other.json
    jq '.context.splitscan.datasets[0].bytes += 1' "$old" >other.json
    refuses 3 'the datasets differ: log' splitscan-bench compare "$old" other.json
}

test_damaged_and_foreign_results() {
    local old=$stored/format-1.json
    head -c 900 "$old" >cut.json
    refuses 1 'cut.json: not valid JSON' splitscan-bench compare "$old" cut.json
    echo '{"context": {}, "benchmarks": []}' >foreign.json
    refuses 1 'foreign.json: not a result file' splitscan-bench report foreign.json -o a.md
    jq '.context.splitscan.format_version = 2' "$old" >newer.json
    refuses 1 'upgrade' splitscan-bench compare newer.json "$old"
    scaled "$old" auto 0 >zero.json
    refuses 1 'bytes_per_second' splitscan-bench compare zero.json "$old"
    refuses 1 'gone.json: cannot read: No such file' splitscan-bench compare gone.json "$old"
}

# fake_build NAME RUN.json makes a program that answers every run with that file.
fake_build() { printf '#!/bin/sh\ncat "%s"\n' "$(realpath "$2")" >"$1" && chmod +x "$1"; }

test_gate_verdicts() {
    local old=$stored/format-1.json gate=(splitscan-bench gate --dataset log --size 4K ./old ./new)
    fake_build old "$old"
    fake_build new "$old"
    ends_with 0 "${gate[@]}"
    scaled "$old" log/auto 0.9 >slow.json && fake_build new slow.json
    ends_with 1 "${gate[@]}"
    contains "$(grep log/auto out)" '1.111  [1.111, 1.111]    10  REGRESSION'
    jq 'del(.benchmarks[] | select(.name | test("log/read")))' "$old" >fewer.json && fake_build new fewer.json
    ends_with 1 "${gate[@]}"
    contains "$(cat out)" VANISHED
    jq '.context.splitscan.datasets[0].records += 1' "$old" >wrong.json && fake_build new wrong.json
    ends_with 1 "${gate[@]}"
    contains "$(cat out)" 'WRONG ANSWER'
    scaled "$old" . 1.4 >turn1.json && scaled "$old" . 0.7 >turn2.json
    printf '#!/bin/sh\nmv turn1.json t; mv turn2.json turn1.json; mv t turn2.json; cat turn1.json\n' >new
    ends_with 3 "${gate[@]}" --rounds 12
    refuses 1 'is it a working splitscan-bench' splitscan-bench gate --dataset log --size 4K ./old /bin/false
}

test_gate_on_real_builds() {
    seq 50000 | tr '\n' ';' >numbers
    ends_with 0 splitscan-bench gate splitscan-bench splitscan-bench numbers -d ';' --backend read --threshold 1000 --rounds 10
    contains "$(cat out)" 'numbers/read/warm/batch/j1'
    ends_with 0 splitscan-bench gate splitscan-bench splitscan-bench numbers --all --backend auto --threshold 1000 --rounds 20
    contains "$(cat out)" 'numbers/auto/warm/record/j1'
}

test_pick_gives_a_string_that_works() {
    splitscan-bench gen multi --size 40M -o data
    local choice
    choice=$(splitscan-bench pick --quiet --budget 1 -d '|+|' data)
    same "$(SPLITSCAN_BACKEND=$choice splitscan count -d '|+|' data)" "$(splitscan count --backend read -d '|+|' data)"
    head -c 3M data | gzip -1 >data.gz
    ends_with 0 splitscan-bench pick --budget 1 --minimise cpu data.gz
    contains "$(cat out)" 'warm, as 100% of the input was resident'
    contains "$(cat out)" 'CPU s/GB'
    contains "$(cat out)" 'Unavailable: '
    sync data && dd if=data iflag=nocache count=0 status=none
    contains "$(splitscan-bench pick --budget 1 data)" 'cold, as 0%'
}

test_names_stay_text_in_reports() {
    local name=$'<img src=x onerror=alert(1)>|*a* [b](c) "\n\xff.log'
    seq 9999 >"$name"
    splitscan-bench run --repetitions 2 --backend auto -j 1,2 --cache warm --cache cold --json '<b>.json' "$name" >/dev/null
    for suffix in html md svg; do
        splitscan-bench report '<b>.json' "$stored/format-1.json" "$stored/format-1.json" -o "report.$suffix"
        lacks "$(iconv -f UTF-8 -t UTF-8 "report.$suffix")" '<img'
        lacks "$(cat "report.$suffix")" '<b>'
    done
    xmllint --noout report.svg
    contains "$(cat report.md)" '\|\*a\* \[b\](c)'
    same "$(grep -o '<h2>[^<]*' report.html | cut -c5-13 | xargs)" \
        'Recommend Summary Backends, Thread sc Warm agai Runs side Every row Machine'
    refuses 2 'must end in' splitscan-bench report '<b>.json' -o report.pdf
}

run_tests
