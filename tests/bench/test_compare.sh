#!/usr/bin/env bash
# splitscan-bench compare, and reading result files.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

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

test_faster_ceilings_alone_are_no_regression() {
    scaled "$stored/format-1.json" ceiling: 1.2 >new.json
    ends_with 3 splitscan-bench compare "$stored/format-1.json" new.json
    contains "$(grep log/auto out)" 'NO VERDICT: a regression only after the adjustment'
}

test_other_pages_draw_a_warning() {
    local pages
    for pages in small large; do
        jq --arg pages $pages '.context.splitscan.datasets[0].pages = $pages' "$stored/format-1.json" >$pages.json
    done
    refuses 0 'log was cached in small pages for small.json, and in large ones' splitscan-bench compare small.json large.json
    ends_with 0 splitscan-bench compare small.json small.json
    same "$(cat err)" ''
    ends_with 0 splitscan-bench compare "$stored/format-1.json" small.json
    same "$(cat err)" ''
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

run_tests
