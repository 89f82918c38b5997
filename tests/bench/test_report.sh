#!/usr/bin/env bash
# splitscan-bench report.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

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

test_another_backend_is_advised_only_for_a_clear_lead() {
    scaled "$stored/format-1.json" /read/ 1000 >clear.json
    contains "$(splitscan-bench report clear.json -o -)" 'deploy read'
    jq '(.benchmarks[] | select(.name | test("/read/|/auto/")) | select(.repetition_index)) |= (.bytes_per_second =
        if .name | test("/auto/") then 1e12 else 1e12 * [0.5, 1.2, 2][.repetition_index % 3] end)' \
        "$stored/format-1.json" >noisy.json
    contains "$(splitscan-bench report noisy.json -o -)" 'deploy auto'
}

test_a_report_does_not_replace_its_input() {
    cp "$stored/format-1.json" run.json
    ln -s run.json page.html
    refuses 2 'would replace the input run.json' splitscan-bench report run.json -o page.html
    cmp run.json "$stored/format-1.json"
}

run_tests
