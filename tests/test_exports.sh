#!/usr/bin/env bash
headers=$(realpath "$(dirname "$0")/../core/include")
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

declared() { grep -hE '^[a-z]' "$headers"/*.h | grep -vE '^(static|typedef)' | grep -oE 'splitscan_[a-z_]+\(' | tr -d '(' | sort; }
defined() { nm --defined-only --extern-only "$@" | awk 'NF == 3 && $2 != "A" { print $3 }' | sort; }

test_both_libraries_export_the_header_and_no_more() {
    same "$(defined --dynamic "$build/lib/libsplitscan.so" | sed -n 's/@@SPLITSCAN_[0-9.]*$//p' | sort)" "$(declared)"
    same "$(defined --dynamic "$build/lib/libsplitscan.so" | wc -l)" "$(declared | wc -l)"
    same "$(defined "$build/lib/libsplitscan.a")" "$(declared)"
}

# A compiler turns printf into other calls, so the streams count too, and so does every call that writes.
forbidden() {
    nm --dynamic --undefined-only "$1" | sed 's/.* //; s/@.*//' |
        grep -xE 'std(out|err)|(__)?v?[fd]?printf(_chk)?|f?put(s|c|char)(_unlocked)?|f?writev?(_unlocked)?|perror|v?(err|warn)x?|error|v?syslog|(_|quick_)?[eE]xit|abort|__assert_fail' || true
}

test_the_library_never_prints_or_exits() {
    same "$(forbidden "$build/lib/libsplitscan.so")" ''
    printf '#include <stdio.h>\nvoid say(void) { fprintf(stderr, "text\\n"); }\n' | cc -O2 -shared -fPIC -x c - -o talks.so
    same "$(forbidden talks.so | xargs)" 'fwrite stderr'
}

test_the_librarys_messages_name_no_flag() {
    # These two belong to the tools that get the text out of refused formats.
    same "$(strings "$build/lib/libsplitscan.so" | grep -oE -e '--[a-z-]+' | sort -u | xargs)" '--class-path --format'
}

run_tests
