#!/usr/bin/env bash
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

test_splits() {
    head -c 111 /dev/zero >a
    same "$(splitscan splits --json --max-split-size 100 a)" '{"split":0,"ranges":[{"path":"a","start":0,"length":100}]}
{"split":1,"ranges":[{"path":"a","start":100,"length":11}]}'
    same "$(splitscan splits --block-size 50 --split 2 a | xargs)" 'split start length path 2 100 11 a'
    same "$(splitscan splits --json --combine a a | jq '.ranges | length')" 2
    same "$(splitscan splits --json --no-split --block-size 1 a | wc -l)" 1
}

test_cat_fields() {
    printf 'ab\r\ncd\n\nef' >a
    same "$(splitscan cat a)" $'ab\ncd\n\nef'
    same "$(splitscan cat -z a | tr '\0' ,)" 'ab,cd,,ef,'
    same "$(splitscan cat --hex --with-offset --with-path --with-split --max-split-size 5 a | tr '\t\n' ' ,')" \
        '0 a 0 6162,0 a 4 6364,1 a 7 ,1 a 8 6566,'
    same "$(printf 'a\0\t\\b;c' | splitscan cat -d '\0\t\\\x62' -)" $'a\n;c'
    same "$(printf 'a;b;c;' | splitscan cat -d ';' -)" $'a\nb\nc'
}

test_keys_and_values() {
    printf 'a\tb\tc\nalone\n\tv\nk=\0=\n' >a
    shown() { splitscan cat "$@" a | tr '\0\t\n' '0 ,'; }
    same "$(shown --keys)" 'a,alone,,k=0=,'
    same "$(shown --values)" 'b c,,v,,'
    same "$(shown --key-value --hex)" '61 620963,616c6f6e65 , 76,6b3d003d ,'
    same "$(shown --values --key-separator '\0' --with-offset)" '0 ,6 ,12 ,15 =,'
    same "$(shown -D mapreduce.input.keyvaluelinerecordreader.key.value.separator==)" 'a b c ,alone , v ,k 0=,'
    same "$(printf 'a\\b' | splitscan cat --keys --key-separator "\\" -)" a
    for bad in '' ab '\q' '\tx' é; do
        refuses 2 'must be one byte' splitscan cat --key-separator "$bad" a
    done
    refuses 2 '--quote: the byte cannot be NUL' splitscan cat --csv --quote '\0' a
}

test_count() {
    printf 'ab\nlonglong\nx\n' >a
    same "$(splitscan count a a)" 6
    same "$(splitscan count --json --max-line-length 4 --max-split-size 5 a)" \
        '{"files":1,"splits":3,"records":2,"bytes":3,"longest":2,"skipped":1}'
    same "$(splitscan count --json --max-split-size 5 --split 0 a | jq -c '[.splits, .records]')" '[1,2]'
    same "$(seq 100000 | splitscan count - <(seq 5) -)" 100005
    mkdir empty
    same "$(splitscan count --json empty | jq -c '[.files, .splits, .records]')" '[0,0,0]'
}

test_output_is_the_same_for_any_threads_and_splits() {
    splitscan-bench gen log --size 9M -o a
    { head -c 9M /dev/zero | tr '\0' x && echo; } >>a
    for threads in 1 2 5; do
        splitscan cat -j "$threads" --max-split-size 700K a | cmp - a
    done
    for split in 0 1 2 3 4 5; do splitscan cat --block-size 3M --split "$split" a; done | cmp - a
}

test_wordcount() {
    printf 'b a\tb\r\nlonger-than-sixteen-bytes\fa\0 b;longer-than-sixteen-bytes' >a
    same "$(splitscan wordcount -d ';' a | tr '\0\t\n' '0 ,')" 'a 1,a0 1,b 3,longer-than-sixteen-bytes 2,'
    splitscan-bench gen prose --size 5M -o prose
    printf ' %0200d %064d' 1 2 >>prose
    tr ' ' '\n' <prose | grep . | sort | uniq -c | awk '{ print $2 "\t" $1 }' >expected
    splitscan wordcount -j 1 prose | cmp - expected
    splitscan wordcount -j 3 --max-line-length 1M prose | cmp - expected
}

# With a fixed secret this would take over an hour, and so meet the suite's timeout.
test_wordcount_on_words_made_to_collide() {
    same "$("$build/tests/colliding_words" | splitscan wordcount --codec none - | wc -l)" 1000000
}

test_hadoop_properties_and_filters() {
    local key=mapreduce.input.fileinputformat
    mkdir -p d/sub d/old
    printf 'a;bbbb;' | tee d/x.log d/y.txt d/z.csv d/sub/w.log d/old/v.log >/dev/null
    same "$(splitscan cat -D $key.inputdir=d/x.log,d/sub -D textinputformat.record.delimiter=';' \
        -D mapreduce.input.linerecordreader.line.maxlength=3)" $'a\na'
    same "$(splitscan count -D $key.input.dir.recursive=true -D $key.list-status.num-threads=3 d)" 5
    same "$(splitscan count -D $key.input.dir.nonrecursive.ignore.subdirs=TRUE d)" 3
    same "$(splitscan splits --json -D $key.split.maxsize=2 -D $key.split.minsize=4 d/x.log | wc -l)" 2
    same "$(splitscan splits --json -r --include '*.{log,csv}' --exclude old d | jq -r '.ranges[].path' | xargs)" \
        'd/sub/w.log d/x.log d/z.csv'
    refuses 2 "unknown key 'mapred.x'" splitscan count -D mapred.x=1 d
}

test_filters_match_at_any_depth() {
    mkdir -p t/x/dt=1/h t/dt=1 t/xdt=1
    touch t/x/dt=1/{a,h/b} t/dt=1/c t/xdt=1/d
    listed() { splitscan splits --json -r "$@" | jq -r '.ranges[].path' | xargs; }
    same "$(listed --include 'dt=1/*' t)" 't/dt=1/c t/x/dt=1/a t/x/dt=1/h/b'
    same "$(listed --include 'x/dt=1/**/[ab]' t)" 't/x/dt=1/a t/x/dt=1/h/b'
    same "$(listed --exclude x --exclude 'dt=1/*' 't/**/?')" t/xdt=1/d
}

test_what_is_left_out_is_said() {
    mkdir empty d
    seq 100 | tee d/a >d/_b
    ends_with 0 splitscan count d empty
    same "$(cat out err)" $'100\nsplitscan: empty: no file to read (names that start with _ or . are left out)'
    ends_with 0 splitscan cat --include '*.gz' d
    same "$(cat out err)" 'splitscan: d: no file to read passes --include and --exclude'
    ends_with 0 splitscan count --max-line-length 3 d
    same "$(cat out err)" $'9\nsplitscan: skipped 91 records of 3 bytes or more (--max-line-length)'
}

test_cat_does_not_read_its_own_output() {
    mkdir logs
    seq 100 >logs/a
    ln logs/a link
    refuses 1 'logs/all.txt: this input is also the output' sh -c 'splitscan cat logs >logs/all.txt'
    refuses 1 '-: this input is also the output' sh -c 'splitscan cat - <logs/a >>logs/a'
    refuses 1 'logs/a: this input is also the output' sh -c 'splitscan cat logs/a >>link'
    same "$(cat logs/*)" "$(seq 100)"
    ends_with 0 sh -c 'splitscan cat /dev/null - </dev/null >/dev/null'
}

test_keep_going() {
    mkdir -p d/sub
    seq 1000000 >d/a
    echo text >d/b.gz
    seq 3 | gzip | head -c -1 >d/c
    mkfifo d/pipe
    echo last >d/z
    for threads in 1 3; do
        ends_with 1 splitscan cat --keep-going -j $threads gone d 'no*'
        { cat d/a && seq 3 && cat d/z; } | cmp - out
        same "$(cut -d : -f 2 err | sort | xargs)" 'd/b.gz d/c d/pipe d/sub gone no*'
        ends_with 1 splitscan count --keep-going -j $threads d
        same "$(cat out)" 1000004
    done
    ends_with 0 splitscan count --keep-going d/z
}

# cat_during CHANGE OPTION... makes the change once cat is held up by its full pipe.
cat_during() { splitscan cat "${@:2}" | { dd bs=1 count=1 status=none && eval "$1" && cat; }; }

test_cat_writes_only_what_was_in_the_file() {
    seq 3000000 >original
    echo last >z
    for options in -j1 -j2 '-j2 --backend mmap' '-j2 --backend read'; do
        for change in ': >log' 'truncate -s 5000000 log' ': >log; echo new >&3'; do
            exec 3>log
            cat original >&3
            # shellcheck disable=SC2086 # several words
            refuses 1 'log: the file was truncated' cat_during "$change" --keep-going $options log z
            same "$(tail -n 1 out)" last
            head -n -1 out | cmp -n "$(($(wc -c <out) - 5))" - original
        done
    done
}

test_a_record_cut_short_does_not_run_into_the_next_file() {
    head -c 9M /dev/zero | tr '\0' x >log
    echo last >z
    refuses 1 truncated cat_during ': >log' --keep-going --backend mmap log z
    same "$(tr -s x <out)" $'x\nlast'
}

test_cat_does_not_hold_records_back_for_a_pipe() {
    mkfifo in result
    echo header >header
    seq 1000000 >later
    splitscan cat header - later <in >result &
    exec 3>in 4<result
    read -r -t 20 line <&4
    same "$line" header
    echo first >&3
    read -r -t 20 line <&4
    same "$line" first
    exec 3>&-
    cmp later <&4
}

test_bad_input_is_named_in_one_line() {
    echo a >a
    refuses 1 'gone: No such file or directory; b*: the pattern matches no files' splitscan cat gone a 'b*'
    refuses 2 "--max-split-size: '12X'" splitscan count --max-split-size 12X a
    refuses 2 "'99999999999T'" splitscan count --block-size 99999999999T a
    refuses 2 "--threads: '0'" splitscan count -j 0 a
    refuses 2 'the delimiter is empty' splitscan count -d '' a
    refuses 2 'bad escape' splitscan count -d "\\" a
    refuses 2 '4096' splitscan count -d "$(printf '%04097d' 0)" a
    refuses 2 'no split 1' splitscan count --split 1 a
    refuses 2 "SPLITSCAN_BACKEND 'turbo'" env SPLITSCAN_BACKEND=turbo splitscan count a
    refuses 2 'no input' splitscan count
    mkdir -p d/sub
    refuses 1 'd/sub: a subdirectory: list recursively, or ignore subdirectories (--recursive or --ignore-subdirs)' splitscan count d
    refuses 2 "unknown command 'frob'" splitscan frob
    ends_with 2 splitscan
    truncate -s 100G sparse
    refuses 1 'limit of 10000000 cuts' splitscan count --max-split-size 1 sparse
}

test_backends() {
    splitscan backends --json >list
    same "$(jq -r 'select(.name == "auto") | .available' list)" true
    local unavailable
    unavailable=$(jq -r 'select(.available | not) | .name' list | head -n 1)
    refuses 1 "$(jq -r 'select(.available | not) | .reason' list | head -n 1)" splitscan count --backend "$unavailable" list
}

test_output_that_fails() {
    seq 1000000 >a
    for command in cat count wordcount splits; do
        refuses 1 'No space left' sh -c "splitscan $command a >/dev/full"
    done
    same "$({ splitscan cat a || true; } 2>err | head -n 1)$(cat err)" 1
    same "$({ env --ignore-signal=PIPE splitscan cat a || true; } 2>err | head -n 1)$(cat err)" 1
}

test_odd_names_give_valid_json() {
    mkdir d
    for name in 'a b' 'q"\uote' $'new\nline' $'latin\xe9' 'ünï'; do echo x >"d/$name"; done
    same "$(splitscan splits --json d | iconv -f UTF-8 -t UTF-8 | jq -r '.ranges[].path' | tr '\n' ,)" \
        'd/a b,d/latin\xe9,d/new,line,d/q"\uote,d/ünï,'
    same "$(splitscan splits d | wc -l)" 6
}

test_help_has_examples() {
    for command in '' splits cat count wordcount backends; do
        contains "$(splitscan ${command:+"$command"} --help)" 'Examples:'
    done
}

run_tests
