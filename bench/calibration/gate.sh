# shellcheck shell=bash disable=SC2154 # bench/calibrate sets root, bench and scratch
# bench/calibrate gate [IDENTICAL_RUNS [PLANTED_RUNS [backends|reader]]]
# How often gate raises a false alarm (default: 100 runs), and how often it catches a planted slowdown of 8% (20 runs).

# plant FILE SED_SCRIPT changes a file of the copy.
plant() {
    local file=$scratch/source/$1
    sed -i -E "$2" "$file"
    ! cmp -s "$root/$1" "$file" || give_up "$1 has changed: there is no place to plant the slowdown"
    sed -i "1i #include \"$root/bench/calibration/planted_slowdown.h\"" "$file"
}

build_slow_copy() {
    mkdir "$scratch/source"
    git -C "$root" ls-files -z | tar -C "$root" -c --null -T - | tar -x -C "$scratch/source"
    plant readers/scanners/vector.c '/^scan_result vector_scan\(/,/\{$/s/\{$/{ idle_now_and_then();/'
    plant bench/adapters/getline.c 's/^ +answer\(request\);/long long start = nanoseconds(); & idle_for_work(start, nanoseconds());/'
    source=$scratch/source targets='splitscan-bench getline-c' build "$scratch/slow" -DSPLITSCAN_INSTALL=OFF
}

# gate_row TITLE RUNS SLOWED_ROWS GATE_ARGUMENT... An alarm is a catch only if it names one of the slowed rows.
gate_row() {
    local title=$1 runs=$2 slowed=$3 start=$SECONDS
    ((runs > 0)) || return 0
    rm -rf "$scratch/verdicts" && mkdir "$scratch/verdicts"
    for ((run = 1; run <= runs; run++)); do
        local json=$scratch/verdicts/$run.json
        "$bench" gate --data-dir "$scratch/data" --json "$json" "${@:4}" >/dev/null 2>"$scratch/messages" ||
            [[ -f $json ]] || give_up "gate failed: $(cat "$scratch/messages")"
        say "$title, run $run of $runs, at $((SECONDS - start)) s: $(jq -r '.verdict' "$json")"
    done
    jq -rs --arg title "$title" --arg slowed "$slowed" --argjson seconds $((SECONDS - start)) '
        def count(condition): map(select(condition)) | length;
        def slowed: .rows[] | select(.name | test($slowed));
        ([.[] | slowed | .time_ratio | values] | sort | .[length / 2 | floor]) as $ratio |
        [$title, length, count(.verdict == "pass"), count(.verdict == "fail"), count(any(slowed; .verdict == "regression")),
            count(.verdict == "no verdict"), "\(($ratio - 1) * 1000 + 0.5 | floor / 10)%", "\($seconds * 10 / length | round / 10) s"] |
        "| \(map(tostring) | join(" | ")) |"' "$scratch"/verdicts/*.json
}

calibrate() {
    local identical=${1:-100} planted=${2:-20} only=${3:-} vector='/(auto|avx2|avx512|neon|uring)/' reader
    [[ $identical$planted =~ ^[0-9]+$ && $only =~ ^(backends|reader|)$ ]] ||
        give_up "usage: bench/calibrate gate [IDENTICAL_RUNS [PLANTED_RUNS [backends|reader]]]"
    ((planted == 0)) || build_slow_copy
    echo "| new version | runs | passed | alarms | alarms on the slowed code | no verdict | measured slowdown | a run takes |"
    echo "|---|--:|--:|--:|--:|--:|--:|--:|"
    if [[ $only != reader ]]; then
        gate_row "the same build" "$identical" "$vector" "$bench" "$bench"
        gate_row "vector scanner slowed" "$planted" "$vector" "$bench" "$scratch/slow/bin/splitscan-bench"
    fi
    if [[ $only != backends ]]; then
        reader=$root/build/adapters/getline-c
        gate_row "the same getline reader" "$identical" . --readers "${reader@Q}" "${reader@Q}"
        local slow=$scratch/slow/adapters/getline-c
        gate_row "getline reader slowed" "$planted" . --readers "${reader@Q}" "${slow@Q}"
    fi
}
