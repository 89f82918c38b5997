#!/usr/bin/env bash
header=$(realpath "$(dirname "$0")/../core/include/splitscan.h")
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

declared() { grep -E '^[a-z]' "$header" | grep -vE '^(static|typedef)' | grep -oE 'splitscan_[a-z_]+\(' | tr -d '(' | sort; }
defined() { nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort; }

test_both_libraries_export_the_header_and_no_more() {
    same "$(defined --dynamic "$build/lib/libsplitscan.so")" "$(declared)"
    same "$(defined "$build/lib/libsplitscan.a")" "$(declared)"
}

test_the_library_never_prints_or_exits() {
    same "$(nm --dynamic --undefined-only "$build/lib/libsplitscan.so" | grep -cE ' (_?exit|abort|f?printf|f?puts|perror|__assert_fail)@')" 0
}

run_tests
