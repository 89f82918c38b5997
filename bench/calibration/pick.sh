# shellcheck shell=bash disable=SC2154 # bench/calibrate sets root, bench and scratch
# bench/calibrate pick [RUNS [warm|cold]]: how close pick comes to the best backend.

# The exhaustive search times every candidate of pick on the whole file.
pick_row() {
    local cache=$1 runs=$2 file=$scratch/data candidates within=0 worst=0 choice loss
    mapfile -t candidates < <("$bench" pick --list "$file" | sed "s/^auto$/auto,threads=$(nproc)/")
    "$bench" run --no-peers --cache "$cache" --repetitions "$3" "${candidates[@]/#/--backend=}" --json "$scratch/all.json" "$file" >&2
    for ((run = 1; run <= runs; run++)); do
        choice=$("$bench" pick --quiet --cache "$cache" "$file" | sed "s/^auto$/auto,threads=$(nproc)/")
        loss=$(jq --arg choice "$choice" '[.benchmarks[] | select(.aggregate_name == "median")] |
            (map(.real_time) | min) as $best | .[] | select(.name | split("/")[1] == $choice) |
            (.real_time / $best - 1) * 1000 | round' "$scratch/all.json")
        say "$cache, run $run: $choice takes $loss thousandths longer than the best"
        ((loss > 50)) || ((++within))
        worst=$((loss > worst ? loss : worst))
    done
    echo "| $cache | ${#candidates[@]} | $runs | $within | $((worst / 10)).$((worst % 10))% |"
}

calibrate() {
    "$bench" gen log --size 512M -o "$scratch/data"
    echo "| cache | candidates | runs | within 5% of the best | worst loss |"
    echo "|---|--:|--:|--:|--:|"
    [[ ${2:-} == cold ]] || pick_row warm "${1:-10}" 11
    [[ ${2:-} == warm ]] || pick_row cold "${1:-10}" 7
}
