#!/usr/bin/env bash
stored=$(realpath "$(dirname "$0")/stored")
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

test_splits() {
    head -c 111 /dev/zero >a
    same "$(splitscan splits --json --max-split-size 100 a | jq -c '{split, ranges: [.ranges[] | del(.file)]}')" '{"split":0,"ranges":[{"path":"a","start":0,"length":100}]}
{"split":1,"ranges":[{"path":"a","start":100,"length":11}]}'
    same "$(splitscan splits --block-size 50 --split 2 a | xargs)" 'split start length path 2 100 11 a'
    same "$(splitscan splits --json --combine a a | jq '.ranges | length')" 2
    same "$(splitscan splits --json --no-split --block-size 1 a | wc -l)" 1
}

test_lists_of_splits_and_shards() {
    seq 10 19 >a
    chosen() { splitscan cat --block-size 3 --with-split "$@" a | tr '\t\n' ': '; }
    same "$(chosen --split 0 --split 1)" '0:10 0:11 1:12 '
    same "$(chosen --split 7-8,2,8,1-2)" '1:12 2:13 7:18 8:19 '
    same "$(chosen --shard 1/3)" '3:14 4:15 5:16 6:17 '
    same "$(chosen --split 1,3,5,7 --shard 1/2)" '5:16 7:18 '
    same "$(splitscan count --json --block-size 3 --split 1,3,19 a a | jq -c '[.files, .splits, .records]')" '[2,3,2]'
    for shards in 1 4 25; do
        for ((i = 0; i < shards; i++)); do splitscan cat --block-size 3 --shard $i/$shards a; done | cmp - a
    done
    same "$(splitscan count --json --shard 0/9 a | jq -c '[.files, .splits, .records]')" '[0,0,0]'
    same "$(splitscan wordcount --shard 0/9 a)$(splitscan splits --json --shard 0/9 a)" ''
    for bad in '' '1,' -1 1- 1-2-3 x; do refuses 2 'not a whole number' splitscan cat --split "$bad" a; done
    refuses 2 "'3-1' runs backward" splitscan cat --split 3-1 a
    refuses 2 'no split 1: the plan has 1' splitscan cat --split 0-99999999999 a
    refuses 2 'must be I/N' splitscan cat --shard 1 a
    refuses 2 'no shard 2 of 2' splitscan cat --shard 2/2 a
    refuses 2 'at least 1' splitscan cat --shard 0/0 a
}

test_a_plan_reads_what_was_planned() {
    mkdir d elsewhere
    seq 1000 >d/b
    seq 50 | gzip >d/$'c\xe9\n.gz'
    : >d/e
    splitscan cat --with-path --with-offset d >expected
    splitscan splits --json --block-size 1K d >plan
    splitscan splits --json --combine --max-split-size 1K d >combined
    echo arrived >d/a
    echo grown | tee -a d/b >>d/e
    cd elsewhere
    for plan in ../plan ../combined; do
        for i in 0 1 2; do splitscan cat --with-path --with-offset --plan $plan --shard $i/3; done | cmp - ../expected
        splitscan splits --json --plan $plan | cmp - $plan
    done
    same "$(gzip <../plan | splitscan count --plan -)" 1050
    splitscan splits --json --plan ../plan --split 1,3-4 >part
    same "$(splitscan cat --with-split --plan part | cut -f 1 | uniq | xargs)" '1 3 4'
    refuses 2 'split 2 is not among the 3' splitscan cat --plan part --split 1-3
}

test_a_plan_reads_a_copy_but_no_other_content() {
    mkdir here
    seq 2000000 >here/large
    seq 100000 >here/small
    (cd here && splitscan splits --json large small >../plan)
    cp -r here there
    touch -d yesterday there/*
    overwrite() { printf x | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
    overwrite here/large 7000000
    touch -d tomorrow here/large
    refuses 1 'large: the file has a new modification time' splitscan count --plan plan
    rm -r here
    refuses 1 'large: cannot open' splitscan count --plan plan
    cd there
    same "$(splitscan count --plan ../plan)" 2100000
    overwrite small 300000
    refuses 1 'small: the file was replaced or written over' splitscan count --plan ../plan
    overwrite large 0
    refuses 1 'large: the file was replaced or written over' splitscan count --plan ../plan --split 0
    truncate -s -1 small
    refuses 1 'small: the file was truncated' splitscan count --plan ../plan --split 1
}

test_a_file_that_fails_leaves_the_other_chosen_splits_alone() {
    seq 1000000 | tee a >b
    splitscan splits --json --block-size 2M a b >plan
    splitscan cat --plan plan --split 5,7 >expected
    rm a
    for threads in 1 3; do
        ends_with 1 splitscan cat --plan plan --split 0,2,5,7 --keep-going -j $threads
        same "$(uniq err)" 'splitscan: a: cannot open: No such file or directory'
        cmp out expected
    done
}

test_record_options_travel_with_a_plan() {
    printf 'title\0\377h\0\377a\nb\0\377c' >a
    splitscan splits --json -d '\0\xff' --skip 2 --block-size 4 a >plan
    same "$(splitscan cat -z --plan plan | tr '\0\n' ', ')" 'a b,c,'
    same "$(splitscan count --plan plan --skip 2)" 2
    refuses 2 'plan: the plan was saved with another value of skip' splitscan count --plan plan --skip 1
    refuses 2 'and without header' splitscan count --plan plan --header
    same "$(splitscan splits --json a | splitscan count --plan - -d '\0')" 4
    refuses 2 delimiter splitscan splits --json -d x --record-length 2 a
}

test_bad_plans_are_refused() {
    seq 1000 | tee a >b
    splitscan splits --json --block-size 1K a b >plan
    edited() { refuses 1 "$1" splitscan count --plan <("${@:2}" plan); }
    edited 'has 7 lines, but was saved with 8' head -n 7
    edited 'line 8: this is not a line of a saved plan, or it is cut off' head -c -2
    edited 'the plan is empty' head -c 0
    edited 'overlap or leave a gap' sed 2s/1024/1000/
    edited 'repeated or out of order' sed 2p
    edited 'lines of different plans' sed '3s/"options":{/&"csv":true/'
    edited 'options are not all known' sed 's/"options":{/&"later":true/'
    edited 'has format 2, and Splitscan' jq -c '.format = 2'
    edited 'no format number' jq -c '{split, ranges}'
    refuses 1 'a: line 1: this is not a line of a saved plan' splitscan count --plan a
    refuses 1 'gone: cannot open' splitscan count --plan gone
    for stream in - /proc/version; do
        refuses 1 "$stream is a pipe or has no fixed length" splitscan count --plan <(splitscan splits --json $stream)
    done
    refuses 2 'give it or paths' splitscan count --plan plan a
    for option in -r --combine --block-size=1M --lines-per-split=2 --include=a; do
        refuses 2 'listed and cut already' splitscan count --plan plan $option
    done
}

test_a_plan_of_each_released_format_opens() {
    seq 100000 >small
    seq 2000000 >$'large\xff'
    : >empty
    same "$(splitscan count --json --plan "$stored/plan-format-1.jsonl" | jq -c '[.files, .splits, .records]')" '[3,4,2099996]'
    same "$(for i in 0 1; do splitscan splits --json --plan "$stored/plan-format-1.jsonl" --shard $i/2 | wc -l; done | xargs)" '2 2'
    for file in small $'large\xff'; do
        printf 9 | dd of="$file" conv=notrunc status=none
        refuses 1 'written over' splitscan count --plan "$stored/plan-format-1.jsonl"
        printf 1 | dd of="$file" conv=notrunc status=none
    done
}

test_lines_per_split() {
    printf 'a\nbb\r\nc\n\nlast' >a
    ranges() { splitscan splits --json "$@" | jq -r '[.ranges[] | "\(.start)+\(.length)"] | join(",")' | xargs; }
    same "$(ranges --lines-per-split 2 a)" '0+5 5+3 8+4'
    same "$(ranges -D mapreduce.input.lineinputformat.linespermap=2 --combine --max-split-size 6 a)" '0+5,5+3 8+4'
    gzip <a >packed
    : >empty
    same "$(ranges --lines-per-split 1 empty packed -)" "0+$(wc -c <packed) 0+0"
    splitscan splits --json --lines-per-split 2 --skip 1 empty a packed >plan
    same "$(splitscan cat --plan plan --with-split | cut -f 1 | xargs)" '0 0 1 1 2 2 2 2'
    printf 'PAR1\25\0\25\0\0\0PAR1' >table
    refuses 1 Parquet splitscan splits --lines-per-split 2 table a
    refuses 1 Parquet splitscan count --lines-per-split 2 --keep-going table a
    same "$(cat out)" 5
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

test_cat_prints_the_header_once() {
    { echo title && echo id && seq 1000000; } >a
    { printf '\xef\xbb\xbfanother title\r\nid\r\n' && seq 500000; } | gzip >b.gz
    bzip2 -1 <a >c.bz2
    printf 'title\nid' >no-rows
    : >empty
    { echo id && seq 1000000 && seq 500000 && seq 1000000 && seq 1000000; } >expected
    for threads in 1 2 5; do
        splitscan cat -j $threads --skip 1 --header empty no-rows a b.gz no-rows c.bz2 <(cat a) | cmp - expected
    done
    for file in a c.bz2; do
        splitscan cat --skip 2 --block-size 300K --split 1,3 $file | sed '1i id' >expected
        splitscan cat --skip 1 --header --block-size 300K --split 1,3 $file | cmp - expected
    done
    same "$(splitscan cat --skip 1 --header --with-split --with-offset --block-size 2 --split 3 no-rows)" $'3\t6\tid'
    same "$(splitscan cat --header --shard 0/9 a)$(splitscan cat --header empty)" ''
    same "$(splitscan count --skip 1 --header a b.gz no-rows)" 1500000
}

test_cat_refuses_another_header() {
    { echo id && seq 1000000; } >a
    { echo ID && seq 1000000; } >b
    gzip -k b
    printf 'id\nlast\n' >z
    echo name >no-rows
    for threads in 1 2 5; do
        for other in b b.gz no-rows -; do
            refuses 1 "$other: its header differs from that of a" splitscan cat -j $threads --header a z $other z <b
            { cat a && echo last; } | cmp - out
            refuses 1 "$other: its header differs" splitscan cat -j $threads --header --keep-going a $other z <b
            { cat a && echo last; } | cmp - out
        done
    done
}

test_csv_rows() {
    printf 'id;note\r\n1;"two\nlines"\r\n2;5" pipe\r\n3;"say ""a\r\n"" b"\r\n' >a
    for size in 1 7 99; do
        same "$(splitscan cat -z --csv --header --block-size $size a | tr '\0\r\n' '|^~')" \
            'id;note|1;"two~lines"|2;5" pipe|3;"say ""a^~"" b"|'
    done
    same "$(splitscan count --csv --separator , a)" 6
    same "$(splitscan cat --csv --header --lines-per-split 1 --split 2 a | head -n 2)" $'id;note\n3;"say ""a\r'
    same "$(splitscan wordcount --csv --header a | cut -f 1 | tr '\n' ' ')" '"" ""a 1;"two 2;5" 3;"say b" lines" pipe '
    same "$(printf "a\t'b\\\\'\nc'\n" | splitscan count --csv --separator '\t' --quote "'" --escape "\\" -)" 1
    refuses 1 '(--max-quoted-length)' splitscan count --csv --max-quoted-length 4 a
    refuses 2 csv splitscan count --quote "'" a
}

test_log_events() {
    printf 'banner\n2026-01 a\n  at x\r\n\n2026-02 b\n at 2026-\n' >a
    for size in 1 9 99; do
        same "$(splitscan cat -z --record-start '\d{4}-' --block-size $size a | tr '\0\r\n' '|^~')" \
            'banner|2026-01 a~  at x^~|2026-02 b~ at 2026-|'
    done
    same "$(splitscan splits --json --record-start '\d{4}-' --lines-per-split 1 a | splitscan cat --plan - --split 2)" \
        $'2026-02 b\n at 2026-'
    same "$(splitscan wordcount --record-start '\d{4}-' --skip 2 a | xargs)" '2026- 1 2026-02 1 at 1 b 1'
    refuses 2 parenthesis splitscan count --record-start '(' a
}

test_records_of_one_length() {
    printf 'ab c\n\rdef' >a
    same "$(splitscan cat --hex -D fixedlengthinputformat.record.length=3 --block-size 2 a | xargs)" '616220 630a0d 646566'
    same "$(printf ababcd | splitscan wordcount --record-length 2 - | xargs)" 'ab 2 cd 1'
    same "$(splitscan cat --record-length 1 --lines-per-split 2 --split 4 a)" f
    refuses 1 'a: ' splitscan count --record-length 2 a
    bzip2 a
    same "$(splitscan count --json --record-length 3 --block-size 9 a.bz2 | jq -c '[.splits, .records]')" '[1,3]'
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
