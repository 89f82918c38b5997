#!/usr/bin/env bash
# wordcount's order and sums on many distinct words, against sort and uniq.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

test_many_distinct_words() {
    # Some share prefixes that end around 8 and 16 bytes, where the sort changes its method.
    for prefix in '' $'\xff' $'\x01' 1234567 1234567890123 12345678901234567890; do
        seq 100000 | sed "s/^/$prefix/"
    done >once
    { cat once && tail -n 250000 once | tac; } >words
    sort words | uniq -c | awk '{ print $2 "\t" $1 }' >expected
    for threads in 1 2 5; do
        splitscan wordcount --codec none -j "$threads" words | cmp - expected
    done
}

test_words_that_differ_only_in_their_number_of_zero_bytes() {
    for count in $(seq 40); do printf a && head -c "$count" /dev/zero && echo; done >expected
    tac expected | splitscan wordcount --encoding ISO-8859-1 - | cmp - <(sed 's/$/\t1/' expected)
}

test_threads_that_find_no_word() {
    head -c 8M /dev/zero | tr '\0' '\n' >blank
    same "$(splitscan wordcount -j 4 blank)" ''
    echo last >>blank
    same "$(splitscan wordcount -j 4 blank)" $'last\t1'
}

run_tests
