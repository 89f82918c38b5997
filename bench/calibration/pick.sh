# shellcheck shell=bash disable=SC2154 # bench/calibrate sets root, bench and scratch
# bench/calibrate pick [RUNS [warm|cold]]: how close pick comes to the best backend, on a tree of plain and
# compressed logs.

# Two live logs, their rotated copies in three codecs, and 500 small files.
make_tree() {
    local text=$scratch/text
    mkdir -p "$tree/hosts"
    "$bench" gen log --size 384M -o "$text"
    cp "$text" "$tree/app.log"
    head -c 96M "$text" >"$tree/access.log"
    head -c 192M "$text" >"$tree/app.log.1"
    for age in 2 3 4 5; do
        head -c $((24 + 8 * age))M "$text" | gzip >"$tree/app.log.$age.gz"
    done
    for age in 1 2 3; do
        head -c $((16 * age))M "$text" | zstd -q >"$tree/access.log.$age.zst"
    done
    head -c 3M "$text" | bzip2 >"$tree/access.log.4.bz2"
    head -c 32000K "$text" | split -C 64K - "$tree/hosts/"
    rm "$text"
    sync -f "$tree"
}

with_threads() { sed "s/^auto$/auto,threads=$(nproc)/"; }

# ranked REPETITIONS BACKEND... times them on the whole tree, interleaved, and prints "BACKEND TIME", fastest first.
ranked() {
    local backends
    mapfile -t backends < <(printf '%s\n' "${@:2}" | sort -u)
    say "timing ${#backends[@]} backends on the whole tree, $1 times each"
    "$bench" run --no-peers --cache "$cache_state" --repetitions "$1" "${backends[@]/#/--backend=}" \
        --json "$scratch/reference.json" -r "$tree" >/dev/null
    jq -r '[.benchmarks[] | select(.aggregate_name == "median")] | sort_by(.real_time)[] |
        "\(.name | split("/")[1]) \(.real_time)"' "$scratch/reference.json"
}

# first COUNT prints the backends of a ranking's first lines.
first() { awk -v count="$1" 'NR <= count { print $1 }'; }

# The best of many noisy timings is partly lucky. So the search only names the best backend, and that is then
# timed afresh beside pick's choices.
time_beside_the_best() {
    local names
    names=$(ranked 3 "${candidates[@]}" | first 12)
    # shellcheck disable=SC2086 # backends hold no spaces
    names=$(ranked 15 $names | first 1)
    say "the best is $names"
    ranked 41 "$names" "$(with_threads <<<auto)" "$@"
}

calibrate() {
    local runs=${1:-20} cache_state=${2:-warm} tree=$scratch/tree candidates choices=() start longest=0
    need_packages gzip zstd bzip2
    make_tree
    mapfile -t candidates < <("$bench" pick --list | with_threads)
    for ((run = 1; run <= runs; run++)); do
        start=$SECONDS
        choices+=("$("$bench" pick --quiet --cache "$cache_state" -r "$tree" | with_threads)")
        longest=$((SECONDS - start > longest ? SECONDS - start : longest))
        say "run $run of $runs chose ${choices[-1]} in $((SECONDS - start)) s"
    done
    time_beside_the_best "${choices[@]}" >"$scratch/times"
    awk '{ if (NR == 1) best = $2; printf "%s takes %.1f%% longer than the best\n", $1, 100 * ($2 / best - 1) }' "$scratch/times" >&2
    echo "| cache | candidates | runs | within 5% of the best | worst loss | loss of the default | longest run |"
    echo "|---|--:|--:|--:|--:|--:|--:|"
    printf '%s\n' "${choices[@]}" | awk -v start="$cache_state | ${#candidates[@]} | $runs" -v longest="$longest" \
        -v usual="$(with_threads <<<auto)" '
        NR == FNR { if (NR == 1) best = $2; loss[$1] = 100 * ($2 / best - 1); next }
        { within += $1 in loss && loss[$1] <= 5; if (loss[$1] > worst) worst = loss[$1] }
        END { printf "| %s | %d | %.1f%% | %.1f%% | %d s |\n", start, within, worst, loss[usual], longest }' "$scratch/times" -
}
