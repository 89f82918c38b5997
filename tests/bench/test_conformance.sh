#!/usr/bin/env bash
# splitscan-bench verify --reader: the rules, and how their failures are shown.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"
adapters=$(realpath "$(dirname "$0")/../../bench/adapters")
export PATH=$build/adapters:$PATH

verify_fault() { splitscan-bench verify --reader "planted=faulty_reader $1" "${@:2}"; }

# Each fault, with the one rule that it must fail.
faults=(keeps_lf:lf keeps_cr:crlf cr_lf_is_two:crlf ignores_lone_cr:lone-cr drops_empty:empty-records
    drops_last:no-final-terminator refuses_empty_file:empty-file trims:whitespace ends_at_u2028:utf-8 keeps_bom:bom
    drops_every_bom:bom stops_at_nul:binary cuts_long:long-record crashes_on_long:long-record never_backs_up:delimiter
    matches_from_right:overlapping-delimiter forgets_cr_at_64k:buffer-edges counts_characters:keys sums_in_32_bits:sum
    owns_both_ends:splits owns_by_cr:splits needs_whole_delimiter:splits-delimiter never_looks_back:splits-overlap)

# A check takes a second or two, so each is run once, on all CPUs, with its cases in memory. The tests replay them.
outcomes=$(mktemp -d -p /dev/shm)
trap 'rm -r "$outcomes"' EXIT
export TMPDIR=$outcomes
# shellcheck disable=SC2016 # the command is for another shell
printf '%s\n' none owns_by_first_byte only_sums "${faults[@]%:*}" | xargs -P "$(nproc)" -n 1 sh -c \
    'splitscan-bench verify --reader "planted=faulty_reader $0" >"$TMPDIR/$0" 2>&1; echo $? >"$TMPDIR/$0.status"'
replay() {
    cat "$outcomes/$1"
    return "$(<"$outcomes/$1.status")"
}

rules_marked() { awk -v mark="$1" '/^[a-z]/ && $2 == mark { print $1 }' out | paste -sd ' '; }
shown() { sed -n "s/^    $1  *//p" out; }

test_a_right_reader_passes_every_rule() {
    ends_with 0 verify_fault none --seed 7
    contains "$(cat out)" 'planted: 19 rules passed, 0 failed, 0 n/a, 0 waived (seed 7)'
    lacks "$(cat out)" ownership
}

test_each_planted_fault_fails_its_rule_and_no_other() {
    local pair
    for pair in "${faults[@]}"; do
        ends_with 1 replay "${pair%:*}"
        local failed
        failed=$(rules_marked FAIL)
        # That fault shows with any delimiter of two bytes or more.
        [[ $pair != needs_whole_delimiter:* ]] || failed=${failed% splits-overlap}
        same "${pair%:*}:$failed" "$pair"
    done
}

test_another_ownership_rule_passes_and_is_named() {
    ends_with 0 replay owns_by_first_byte
    same "$(grep -c "^splits.* pass .*another ownership rule than Hadoop's" out)" 3
}

test_a_failure_is_shrunk_to_a_smallest_input() {
    ends_with 1 replay owns_by_cr
    same "$(shown input)" "printf '\\r\\nx' > case.txt"
    same "$(shown splits)" 'start 0 length 1 / start 1 length 2'
    same "$(shown expected)" "0:'' 2:'x'"
    same "$(shown came)" "0:'' 2:'x' / 2:'x'"
}

test_a_large_failure_is_a_short_command_that_makes_it() {
    ends_with 1 replay cuts_long
    sh -c "$(shown input)"
    same "$(tr -d '\n' <case.txt | wc -c)" 4096
    ends_with 1 replay forgets_cr_at_64k
    (($(shown input | wc -c) < 400)) || fail "a long command: $(shown input)"
    sh -c "$(shown input)"
    same "$(tail -c +65536 case.txt | od -An -tx1)" ' 0d 0a'
}

test_a_crash_fails_its_rule_and_the_others_still_run() {
    ends_with 1 replay crashes_on_long
    contains "$(shown came)" 'killed by signal 9'
    contains "$(shown split)" 'length 1001'
    contains "$(cat out)" '18 rules passed'
}

test_a_hang_fails_its_rule_and_the_others_still_run() {
    ends_with 1 verify_fault hangs_on_nul --timeout 3 --waive long-record,buffer-edges
    same "$(rules_marked FAIL)" binary
    contains "$(shown came)" 'no whole reply in 3 s'
    contains "$(cat out)" '16 rules passed'
}

test_a_reader_that_only_sums_is_checked_by_its_sums() {
    ends_with 0 replay only_sums
    contains "$(cat out)" '19 rules passed'
    # shellcheck disable=SC2016 # the command is for another shell
    ends_with 1 splitscan-bench verify --reader 'ones=while read -r verb _; do
        if [ "$verb" = sum ]; then echo 1 - 1; else echo unsupported; fi; done'
    contains "$(rules_marked FAIL)" lf
}

test_a_reader_that_supports_nothing_does_not_pass() {
    ends_with 1 splitscan-bench verify --reader 'idle=sed -u s/.*/unsupported/'
    contains "$(cat out)" '0 rules passed, 0 failed, 19 n/a'
    contains "$(cat err)" 'idle passes no rule'
}

test_the_line_loops_pass_once_bom_and_lone_cr_are_waived() {
    local command
    for command in getline-c getline-cpp "python3 '$adapters/file_iteration.py'"; do
        ends_with 1 splitscan-bench verify --reader "loop=$command"
        same "$(rules_marked FAIL)" 'lone-cr bom'
    done
    ends_with 0 splitscan-bench verify --reader loop=getline-c --waive bom,lone-cr
    same "$(rules_marked waived)" 'lone-cr bom'
}

test_wrong_usage() {
    refuses 2 "there is no rule 'bomb'; the rules are lf, crlf" verify_fault none --waive bom,bomb
    refuses 2 'need --reader' splitscan-bench verify --waive bom
    refuses 2 'run --reader' verify_fault none some.log
    refuses 2 'must be NAME=COMMAND' splitscan-bench verify --reader './reader --mode=fast'
    refuses 2 "two programs are named 'planted'" verify_fault none --reader planted=cat
    TMPDIR=$PWD/missing refuses 1 'TMPDIR chooses another' verify_fault none
}

test_the_manual_shows_the_python_adapter_and_every_rule() {
    local manual=$adapters/../../docs/your-reader.md name
    # shellcheck disable=SC2016 # the backticks are Markdown's
    sed -n '/^```python$/,/^```$/{/```/!p}' "$manual" | cmp - "$adapters/file_iteration.py"
    ends_with 0 replay none
    for name in $(rules_marked pass); do
        contains "$(sed '/figures:/,$d' "$manual")" "| \`$name\` |"
    done
}

run_tests
