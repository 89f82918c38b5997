# shellcheck shell=bash
# For the tests of the programs. A script defines test_* functions, and ends with run_tests.
set -uo pipefail
build=$(realpath "$1")
export PATH=$build/bin:$PATH LC_ALL=C
unset SPLITSCAN_BACKEND

fail() {
    echo "FAILED at line ${BASH_LINENO[-3]}: $*" >&2
    exit 1
}

same() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }
contains() { [[ $1 == *"$2"* ]] || fail "'$2' is not in: $1"; }
lacks() { [[ $1 != *"$2"* ]] || fail "'$2' is in: $1"; }

# ends_with STATUS COMMAND... leaves the output in the files out and err.
ends_with() {
    local status=0
    "${@:2}" >out 2>err || status=$?
    ((status == $1)) || fail "status $status, expected $1, from: ${*:2}"$'\n'"$(cat out err)"
}

# refuses STATUS TEXT COMMAND... expects a message of one line.
refuses() {
    ends_with "$1" "${@:3}"
    same "$(wc -l <err)" 1
    contains "$(cat err)" "$2"
}

run_tests() {
    local name scratch passed=0 failed=0
    for name in $(compgen -A function test_); do
        scratch=$(mktemp -d "$build/scratch-XXXXXX")
        (
            set -e
            cd "$scratch"
            export XDG_CACHE_HOME=$scratch/cache
            "$name"
        )
        # shellcheck disable=SC2181 # in a condition, set -e would be off
        if (($? == 0)); then ((++passed)); else ((++failed)) && echo "FAILED: $name"; fi
        rm -rf "$scratch"
    done
    echo "$passed passed, $failed failed"
    ((failed == 0 && passed > 0))
}
