#!/usr/bin/env bash
# splitscan-bench gate.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

# fake_build NAME RUN.json makes a program that answers every run with that file.
fake_build() { printf '#!/bin/sh\ncat "%s"\n' "$(realpath "$2")" >"$1" && chmod +x "$1"; }

test_gate_verdicts() {
    local old=$stored/format-1.json gate=(splitscan-bench gate --dataset log --size 4K ./old ./new)
    fake_build old "$old"
    fake_build new "$old"
    ends_with 0 "${gate[@]}"
    scaled "$old" log/auto 0.9 >slow.json && fake_build new slow.json
    ends_with 1 "${gate[@]}"
    contains "$(grep log/auto out)" '1.111  [1.111, 1.111]     6  REGRESSION'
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

test_gate_keeps_to_its_budget() {
    fake_build old "$stored/format-1.json"
    printf '#!/bin/sh\nexec sleep 9999\n' >new && chmod +x new
    refuses 3 'stopped after 1 s' splitscan-bench gate --dataset log --size 4K --budget 1 ./old ./new
    contains "$(cat out)" 'NO VERDICT: its first round did not end in time'
}

test_gate_writes_json_and_markdown() {
    local name='<b>|*.log' gate=(splitscan-bench gate ./old ./new)
    seq 100 >"$name"
    fake_build old "$stored/format-1.json"
    scaled "$stored/format-1.json" log/auto 0.8 >slow.json && fake_build new slow.json
    for _ in new replaced; do
        ends_with 1 "${gate[@]}" "$name" --json gate.json --markdown gate.md
    done
    contains "$(cat out)" 'FAIL: 1 of'
    same "$(jq -c '[.verdict, (.rows[] | select(.verdict == "regression") | .name, .time_ratio, .pairs)]' gate.json)" \
        '["fail","<b>|*.log/auto/warm/batch/j1",1.25,6]'
    contains "$(grep REGRESSION gate.md)" '| &#60;b&#62;\|\*.log/auto/warm/batch/j1 |'
    ends_with 1 "${gate[@]}" "$name" --markdown -
    cmp out gate.md
    touch empty
    for option in --json --markdown; do
        refuses 2 'not replaced' "${gate[@]}" "$option" slow.json "$name"
        refuses 2 'would replace the input empty' "${gate[@]}" "$option" empty empty "$name"
    done
}

test_gate_passes_its_options_on() {
    seq 100 >log
    printf '#!/bin/sh\necho "$@" >>arguments\ncat "%s"\n' "$stored/format-1.json" >build && chmod +x build
    ends_with 0 splitscan-bench gate ./build ./build log --cache cold --work hash --encoding latin1 --max-split-size 1K
    same "$(grep -c -e '--cache=cold --work=hash.* --encoding=latin1.* --max-split-size=1024' arguments)" 12
}

test_gate_refuses_files_that_change() {
    for change in 'echo more >>logs/a' 'seq 3 >logs/a' 'mv logs/a logs/b' 'seq 3 >logs/b'; do
        rm -rf logs && mkdir logs && seq 100 >logs/a
        printf '#!/bin/sh\n%s\nexec splitscan-bench "$@"\n' "$change" >new && chmod +x new
        refuses 1 'it is growing or being rotated' splitscan-bench gate splitscan-bench ./new logs --backend read
    done
}

test_gate_on_readers() {
    # shellcheck disable=SC2016 # the reader's shell expands it
    local right='echo $$ >>processes; while read -r _; do echo 3 - 3; done' gate=(splitscan-bench gate --threshold 1000 --readers)
    seq 3 >log
    ends_with 0 "${gate[@]}" "$right" "$right" log --cache warm --cache cold --json gate.json
    same "$(jq -r '[.rows[].name] | join(" ")' gate.json)" 'log/yours/warm/reader/j1 log/yours/cold/reader/j1'
    same "$(sort -u processes | wc -l)" "$(jq '[.rows[].pairs] | 2 * add' gate.json)"
    ends_with 1 "${gate[@]}" "$right" "${right/3 -/4 -}" log
    contains "$(cat out)" 'WRONG ANSWER OR FAILURE: wrong answer: 4 records, not 3'
    ends_with 1 "${gate[@]}" "$right" "${right/3 - 3/unsupported}" log
    contains "$(cat out)" VANISHED
    ends_with 3 "${gate[@]}" "${right/3 - 3/unsupported}" "${right/3 - 3/unsupported}" log
    contains "$(cat out)" 'n/a: '
}

test_gate_on_commands() {
    local gate=(splitscan-bench gate --threshold 1000 --commands --prints count)
    ends_with 0 "${gate[@]}" 'splitscan count {}' 'splitscan count -j1 {}' --dataset log --size 64K
    contains "$(cat out)" 'log/yours/warm/command/j1'
    ends_with 1 "${gate[@]}" 'splitscan count {}' 'wc -c {}' --size 64K --rounds 2
    same "$(grep WRONG out | cut -d/ -f1 | xargs)" 'short csv-crlf log long'
    refuses 2 'needs {}' "${gate[@]}" cat 'cat {}'
    refuses 2 'not both' "${gate[@]}" --readers 'cat {}' 'cat {}'
}

run_tests
