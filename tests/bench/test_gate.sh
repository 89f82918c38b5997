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

run_tests
