# shellcheck shell=bash disable=SC2154 # bench/calibrate sets root, bench and scratch
# bench/calibrate gate [RUNS]: how often gate raises a false alarm, and how often it catches a planted slowdown.

# After each slice, the planted scanner idles for a tenth of the time that the slice took.
build_with_slow_scanner() {
    mkdir "$scratch/source"
    git -C "$root" ls-files -z | tar -C "$root" -c --null -T - | tar -x -C "$scratch/source"
    local scanner=$scratch/source/readers/scanners/scalar.c
    sed -i '/^const scanner_type/d' "$scanner"
    cat >>"$scanner" <<'EOF'
#include <time.h>
static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}
static scan_result slow_scan(void *state, const record_delimiter *delimiter, const text_slice *slice) {
    scan_result (*volatile same_code)(void *, const record_delimiter *, const text_slice *) = scan;
    long long start = now();
    scan_result result = same_code(state, delimiter, slice);
    for (long long end = now(), until = end + (end - start) / 10; now() < until;)
        ;
    return result;
}
const scanner_type scalar_scanner = {.scan = slow_scan};
EOF
    source=$scratch/source targets=splitscan-bench build "$scratch/slow" -DSPLITSCAN_INSTALL=OFF
}

# An alarm counts as a catch only if it names a row of the slowed scanner.
gate_row() {
    local title=$1 new=$2 runs=$3 statuses=(0 0 0 0) caught=0 longest=0 status start
    for ((run = 1; run <= runs; run++)); do
        status=0 start=$SECONDS
        "$bench" gate "$bench" "$new" >"$scratch/table" || status=$?
        ((++statuses[status]))
        longest=$((SECONDS - start > longest ? SECONDS - start : longest))
        ! grep -q '/read/.*REGRESSION' "$scratch/table" || ((++caught))
        say "$title, run $run: status $status"
        grep -E '\].*(REGRESSION|NO VERDICT)' "$scratch/table" >&2 || true
    done
    echo "| $title | $runs | ${statuses[0]} | ${statuses[1]} | $caught | ${statuses[3]} | $longest s |"
}

calibrate() {
    build_with_slow_scanner
    echo "| new build | runs | passed | alarms | alarms on the scalar scanner | no verdict | longest run |"
    echo "|---|--:|--:|--:|--:|--:|--:|"
    gate_row "the same" "$bench" "${1:-20}"
    gate_row "scalar scanner 10% slower" "$scratch/slow/bin/splitscan-bench" "${1:-20}"
}
