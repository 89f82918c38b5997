#!/usr/bin/env bash
# Users' readers and commands: their processes, their replies, and their rows in splitscan-bench run.
# shellcheck disable=SC2016 # the commands are for another shell
# shellcheck source=tests/bench/support.sh
source "$(dirname "$0")/support.sh"
export PATH=$build/adapters:$PATH

verify() { splitscan-bench verify --reader "r=$1" "${@:2}"; }
run_on() { splitscan-bench run --backend read --no-peers --repetitions 2 --json run.json "$@"; }
samples() { jq -r --arg name "/$1/" '.benchmarks[] | select(.run_type == "iteration" and (.name | contains($name))) | '"$2" run.json; }
row() { jq -r --arg name "/$1/" '.context.splitscan.rows[] | select(.name | contains($name)) | '"$2" run.json; }
problem_of() { row "$1" .problem; }

eventually() {
    local tries
    for ((tries = 0; tries < 600; tries++)); do
        ! "$@" || return 0
        sleep 0.1
    done
    fail "never: $*"
}
are_gone() { xargs -I{} test ! -e /proc/{} <"$1"; }
has_lines() { [[ -e $2 ]] && (($(wc -l <"$2") == $1)); }

# It notes three processes in the file pids: a child, an orphan in a session of its own, and the shell.
spreads='sleep 600 & echo $! >>pids; (setsid sleep 600 & echo $! >>pids); echo $$ >>pids'

test_a_reader_that_does_not_work_gets_one_clear_line() {
    refuses 1 'r did not answer its first request: it ended with status 3' verify 'exit 3'
    refuses 1 'status 127 (command not found)' verify 'no-such-reader 2>/dev/null'
    refuses 1 'killed by signal 11' verify 'ulimit -c 0; kill -SEGV $$'
    refuses 1 'no whole reply in 1 s; it must flush' verify 'cat >/dev/null' --timeout 1
    refuses 1 "it wrote 'Starting \\x1b[1mup' where 'KEY<tab>HEX' or 'end' was due" verify 'printf "Starting \033[1mup\n"; cat'
    refuses 1 "it wrote '0\\x09787'" verify 'printf "0\t787\nend\n"; cat >/dev/null'
    refuses 1 'far longer' verify 'yes "0	78"'
    refuses 1 'far longer' verify 'cat /dev/zero'
    refuses 1 'where nothing more was due' verify 'printf "end\nend\n"; cat >/dev/null'
}

test_no_process_outlives_a_hang_or_a_crash() {
    seq 100 >numbers
    ends_with 1 splitscan-bench verify --reader "r=$spreads; sleep 600" --timeout 3
    ends_with 1 splitscan-bench verify --reader "r=$spreads; exit 1"
    ends_with 1 run_on numbers --command "c=$spreads; sleep 600 <{}" --timeout 3
    contains "$(cat err)" 'did not end in 3 s'
    ends_with 0 run_on numbers --reader "r=$spreads; getline-c; sleep 600"
    has_lines 12 pids || fail "$(cat pids)"
    are_gone pids || fail 'a process is left'
}

test_no_process_outlives_the_benchmark() {
    local signal
    mkdir cases
    for signal in INT TERM KILL; do
        rm -f pids
        TMPDIR=cases setsid env --default-signal splitscan-bench verify --reader "r=$spreads; sleep 600" &
        eventually has_lines 3 pids
        kill -s "$signal" -- "-$!"
        wait "$!" 2>/dev/null || true
        eventually are_gone pids
        [[ $signal == KILL ]] || same "$(ls cases)" ''
    done
}

test_a_reader_starts_once_and_gets_a_row_on_each_dataset() {
    ends_with 0 run_on --size 256K --dataset csv-crlf --dataset multi --reader 'all=echo >>starts; faulty_reader none' \
        --reader lines=getline-c
    same "$(samples all .run_name | cut -d/ -f1-5 | sort -u | paste -sd ' ')" 'csv-crlf/all/warm/reader/j1 multi/all/warm/reader/j1'
    same "$(wc -l <starts)" 1
    same "$(samples lines .name | cut -d/ -f1 | sort -u)" csv-crlf
}

test_every_pass_of_a_reader_is_checked() {
    printf 'a\nbc\n' >text
    ends_with 0 run_on text --reader 'keyless=sed -u "s/.*/2 - 3/"' --reader 'idle=sed -u s/.*/unsupported/'
    same "$(samples keyless .name | wc -l)" 2
    contains "$(problem_of idle)" "text: it replied 'unsupported'"
    local reply
    for reply in '3 2 3' '2 1 3' '2 2 4' 'error no disk' '2 2'; do
        ends_with 1 run_on text --reader "r=sed -u 's/.*/$reply/'"
        same "$(samples r .name)" ''
    done
    ends_with 1 run_on text --repetitions 500 --reader 'tiring=sed -u "1,400s/.*/2 2 3/; 401~1s/.*/1 0 1/"'
    contains "$(cat err)" 'wrong answer: 1 records, not 2'
}

test_what_a_command_prints_is_checked() {
    printf 'a\r\nb\n' >one
    printf 'c\nd' >two
    ends_with 0 run_on one two --prints count --command 'ours=splitscan count {}' --command 'grep=grep -c "" <{}'
    same "$(samples grep .run_name | cut -d/ -f2-5 | sort -u)" grep/warm/command/j1
    ends_with 1 run_on one two --prints count --command 'wc=wc -l {}' --command 'cat=cat {}'
    contains "$(problem_of wc)" '3 records, not 4; a last record counts without a terminator too'
    contains "$(problem_of cat)" 'not with a count'
    ends_with 0 run_on one two --prints records --command 'ours=splitscan cat {}'
    ends_with 1 run_on one --prints records --command 'cat=cat {}' --command 'upper=splitscan cat {} | tr a A'
    contains "$(problem_of cat)" 'printed 5 bytes'
    contains "$(problem_of upper)" 'other bytes'
    ends_with 1 run_on one --command 'any=od {}' --command 'fails=grep -q z {}'
    same "$(problem_of any)" null
    contains "$(problem_of fails)" 'one: it ended with status 1'
}

test_the_path_is_one_word_in_any_quotes() {
    local name="-a b*'\"\$(touch pasted)\`touch pasted\`;" commands=() command
    seq 7 >"./$name"
    for command in 'wc -l {}' 'wc -l "{}"' "wc -l '{}'" 'echo "$(wc -l <{})"' "echo \"\$(wc -l <'{}') it's\"" \
        'echo "`wc -l <{}`"' ": \"it's\" \\' '\\'; cd /; wc -l {}" '(awk "END { print NR }" "{}")'; do
        commands+=(--command "c${#commands[@]}=$command")
    done
    ends_with 0 run_on --prints count "${commands[@]}" --reader 'r=cd /; getline-c' -- "$name"
    same "$(samples 'command' .name | wc -l)" 16
    [[ ! -e pasted ]] || fail 'the path was run as code'
}

# It holds 100 MB and uses 50 ms of CPU time for each line of its input, below a shell that stays.
test_cpu_time_and_peak_memory_are_those_of_all_the_programs_processes() {
    cat >heavy.py <<'END'
import sys, time
for _ in sys.stdin:
    start = time.process_time()
    held = b"x" * 100_000_000
    while time.process_time() < start + 0.05:
        pass
    del held
    print("2 2 3", flush=True)
END
    printf 'a\nbc\n' >text
    ends_with 0 run_on text --reader 'heavy=(python3 heavy.py; true); true' --reader light=getline-c \
        --command 'heavy=(echo {} | python3 heavy.py; true); true' --command 'light=true {}'
    local kind
    for kind in reader command; do
        same "$(samples "heavy/warm/$kind" '.cpu_time >= 50' | sort -u)" true
        same "$(row "heavy/warm/$kind" '.peak_bytes / 1e8 | floor')" 1
        same "$(row "light/warm/$kind" '.peak_bytes > 0 and .peak_bytes < 5e7')" true
    done
}

test_the_benchmarks_own_memory_is_not_the_commands() {
    ends_with 0 run_on --dataset log --size 100M --command 'light=true {}'
    same "$(row light '.peak_bytes < 5e7')" true
}

test_a_growing_file_is_no_fault_of_the_program() {
    seq 10 >log
    ends_with 0 run_on log --prints count --command 'writer=echo more >>{}; wc -l {}'
    contains "$(problem_of writer)" 'log is growing'
}

test_wrong_usage() {
    refuses 2 'needs {}' splitscan-bench run --command 'wc=wc -l'
    refuses 2 'must be NAME=COMMAND' splitscan-bench run --command 'a/b=wc -l {}'
    refuses 2 'count, records or anything' splitscan-bench run --prints lines
    refuses 2 'applies to every command' splitscan-bench run --prints count --prints records
    refuses 2 'needs HADOOP_CLASSPATH' env -u HADOOP_CLASSPATH splitscan-bench run --hadoop
}

run_tests
