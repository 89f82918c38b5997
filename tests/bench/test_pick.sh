#!/usr/bin/env bash
# splitscan-bench pick.
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"

test_pick_gives_a_string_that_works() {
    splitscan-bench gen multi --size 40M -o data
    local choice
    choice=$(splitscan-bench pick --quiet --budget 1 -d '|+|' data)
    same "$(SPLITSCAN_BACKEND=$choice splitscan count -d '|+|' data)" "$(splitscan count --backend read -d '|+|' data)"
    head -c 3M data | gzip -1 >data.gz
    ends_with 0 splitscan-bench pick --budget 1 --minimise cpu data.gz
    contains "$(cat out)" 'warm, as 100% of the input was resident'
    contains "$(cat out)" 'CPU s/GB'
    contains "$(cat out)" 'Unavailable: '
    sync data && dd if=data iflag=nocache count=0 status=none
    contains "$(splitscan-bench pick --budget 1 data)" 'cold, as 0%'
}

run_tests
