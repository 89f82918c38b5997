#!/usr/bin/env bash
# splitscan-bench report.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

# nightly DAY AUTO READ prints the stored run as of that day, with those backends at these percentages of its speed.
nightly() {
    scaled <(scaled "$stored/format-1.json" /auto/ "$2 / 100") /read/ "$3 / 100" | jq --arg day "$1" \
        '.context.date = "2030-01-\($day)T00:00:00+00:00" | .context.splitscan += {label: "night \($day)", commit: "c\($day)"}'
}

test_names_stay_text_in_reports() {
    local name=$'<img src=x onerror=alert(1)>|*a* [b](c) "\n\xff.log'
    seq 9999 >"$name"
    splitscan-bench run --repetitions 2 --backend auto -j 1,2 --cache warm --cache cold --json '<b>.json' "$name" >/dev/null
    nightly 10 90 90 >later.json
    for suffix in html md svg; do
        splitscan-bench report '<b>.json' "$stored/format-1.json" later.json -o "report.$suffix"
        lacks "$(iconv -f UTF-8 -t UTF-8 "report.$suffix")" '<img'
        lacks "$(cat "report.$suffix")" '<b>'
    done
    xmllint --noout report.svg
    contains "$(cat report.md)" '\|\*a\* \[b\](c)'
    same "$(grep -o '<h2>[^<]*' report.html | cut -c5-13 | xargs)" \
        'Recommend Summary Gain from Backends, Thread sc Warm agai Runs side Every row Machine'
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

test_a_history_marks_a_lasting_change_and_not_noise() {
    for day in {10..29}; do
        nightly "$day" "$((day == 14 ? 60 : 100 + day % 3))" "$((day < 22 ? 100 + day % 2 : 80))" >"$((50 - day)).json"
    done
    splitscan-bench report ./*.json -o page.md
    same "$(grep -c '^| log: ' page.md)" 1
    contains "$(cat page.md)" '| log: read | \-20% | 2030-01-22 | night 22, commit c22 |'
    contains "$(cat page.md)" 'made of 20 runs. Apart from the history, it shows only the latest: night 29, commit c29.'
    same "$(grep -c 'deploy' page.md)" 1
    splitscan-bench report ./*.json -o page.html
    same "$(grep -c '<g><title>night 22, commit c22</title>' page.html)" 2
    same "$(grep -c '<g><title>' page.html)" 2
}

test_a_history_joins_only_one_machine_and_dataset() {
    for day in {10..19}; do nightly "$day" 100 100 >"$day.json"; done
    for edit in 'machine.cpu = "other"' 'machine.cpus = 64' 'datasets[0].records += 1' 'datasets[0].work = "hash"'; do
        for day in {20..25}; do nightly "$day" 50 50 | jq ".context.splitscan.$edit" >"$day.json"; done
        splitscan-bench report ./*.json -o page.md
        same "$(grep '^| auto |.*█' page.md | cut -d'|' -f3 | xargs)" '10 6'
        lacks "$(cat page.md)" '50%'
    done
    for day in {20..25}; do nightly "$day" 50 50 | jq '.context.splitscan.machine.kernel = "newer"' >"$day.json"; done
    contains "$(splitscan-bench report ./*.json -o - | grep '^| log: auto')" '| the kernel |'
}

test_a_history_takes_old_files_once_and_keeps_labels_text() {
    for day in {10..15}; do
        nightly "$day" "$((day < 13 ? 100 : 50))" 100 |
            jq '.context.splitscan += {label: "<img src=x>|*a*", commit: "</title><b>"}' >"$day.json"
    done
    for suffix in html md; do
        splitscan-bench report ./*.json "$stored/format-1.json" "$stored/format-1.json" -o "page.$suffix"
        contains "$(cat "page.$suffix")" 'All 7 runs'
        lacks "$(cat "page.$suffix")" '<img'
        lacks "$(cat "page.$suffix")" '<b>'
    done
    contains "$(grep '^| log: auto' page.md)" '&#60;img src=x&#62;\|\*a\*, commit &#60;/title'
}

test_runs_that_form_no_history_do_not_swamp_the_page() {
    for day in {10..29}; do nightly "$day" 100 100 | jq ".context.splitscan.datasets[0].bytes += $day" >"$day.json"; done
    splitscan-bench report ./*.json -o page.md
    same "$(grep -c '^night .*deploy' page.md)" 12
    contains "$(cat page.md)" 'only the latest: night 18,'
    lacks "$(cat page.md)" '## History'
}

test_rows_show_their_samples_and_what_auto_stood_for() {
    seq 9999 >numbers
    splitscan-bench run --repetitions 2 --backend auto --no-peers --command 'mine=cat {}' --json run.json numbers >/dev/null
    jq '(.benchmarks[] | select(.run_type == "iteration")) |= (.bytes_per_second = (.repetition_index + 1) * 1e9 |
        .cpu_seconds_per_gb = 0.25) | .context.splitscan.rows[].peak_bytes = 7340032' run.json >known.json
    splitscan-bench report known.json -o page.md
    contains "$(grep "^| auto ($(jq -r '.context.splitscan.rows[0].stands_for' run.json)) |" page.md)" '| 1 2 |'
    contains "$(cat page.md)" '| numbers: mine | 1.50 | 0.250 | 7 | 1.00 | command |'
}

run_tests
