#!/usr/bin/env bash
# The content decides what a file is.
# shellcheck source=tests/support.sh
source "$(dirname "$0")/support.sh"

compressors=(gzip pigz bgzip 'bzip2 -1' 'pbzip2 -b1' 'lbzip2 -1' 'zstd -q' 'zstd -q --long=31' 'pzstd -q -c' 'lz4 -q' 'lz4 -q -BD -BX'
    'lz4 -q -l' 'xz -0' 'xz -0 -T2 --block-size=100K')

test_any_compressor_under_any_name() {
    splitscan-bench gen mixed --size 600K -o plain
    splitscan cat --with-offset plain >expected
    for tool in "${compressors[@]}"; do
        $tool <plain >packed
        cp packed misnamed.gz
        splitscan cat --with-offset --max-split-size 90K packed | cmp - expected
        splitscan cat --with-offset misnamed.gz | cmp - expected
        splitscan cat --with-offset - < <(cat packed) | cmp - expected
    done
    pigz -z <plain >packed.deflate
    splitscan cat --with-offset packed.deflate | cmp - expected
    splitscan cat --with-offset --codec deflate - <packed.deflate | cmp - expected
}

test_a_folder_of_everything() {
    mkdir d
    seq 1000 | tee d/app.log | gzip >d/app.log.gz.1
    seq 1000 | bgzip >d/a.bgz
    seq 1000 | pzstd -q -c >d/a.zstd
    seq 1000 | xz >d/object
    seq 1000 | iconv -t UTF-16 >d/export.csv
    same "$(splitscan count d)" 6000
}

test_skippable_frames_belong_to_the_frame_after_them() {
    for tool in zstd lz4; do
        { printf '\x5a\x2a\x4d\x18\0\0\1\0' && head -c 64K /dev/zero && seq 1000 | $tool; } >a
        same "$(splitscan count --max-split-size 999 a) $(splitscan count - < <(cat a))" '1000 1000'
    done
    { seq 500 | lz4 -l && seq 500 | lz4 && seq 500 | lz4 -l; } >a
    same "$(splitscan count a)" 1500
}

# all_splits FILE OPTION... prints the records of each split of 300 bytes, read by itself.
all_splits() {
    local count
    count=$(splitscan splits --json --block-size 300 "$@" | wc -l)
    for ((split = 0; split < count; split++)); do splitscan cat --block-size 300 --split "$split" "$@"; done
}

test_the_first_split_owns_what_cannot_be_split() {
    seq 1000 >n
    gzip <n >once
    gzip <once >twice.gz
    bzip2 <once >inner.bz2
    bzip2 <n | zstd >outer
    iconv -t UTF-16 <n >wide
    bzip2 <wide >wide.bz2
    for file in once twice.gz inner.bz2 outer wide wide.bz2; do
        splitscan cat --block-size 300 --split 0 "$file" | cmp - n
        all_splits "$file" | cmp - n
    done
    same "$(splitscan splits --json --block-size 300 once | wc -l)" 7
    bzip2 <n >blocks
    all_splits blocks | cmp - n
}

test_codecs_inside_codecs_up_to_the_limit() {
    seq 1000 | pigz -z | xz >a.deflate.xz
    same "$(splitscan count a.deflate.xz)" 1000
    seq 1000 | iconv -t UTF-16 | gzip | lz4 | bzip2 | xz >four
    same "$(splitscan count four)" 1000
    refuses 1 'compressed more than 4 times' splitscan count - < <(gzip <four)
}

test_encodings() {
    printf 'caf\303\251\r\n\360\237\231\202;x\n' >text
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        { printf '\357\273\277' && cat text; } | iconv -f UTF-8 -t $encoding >marked
        iconv -f UTF-8 -t $encoding text >unmarked
        for backend in auto read,buffer=1 mmap,buffer=3; do
            same "$(splitscan cat --backend $backend --with-offset marked)" "$(splitscan cat --with-offset text)"
        done
        same "$(splitscan cat --encoding latin1 -d ';' marked)" "$(splitscan cat -d ';' text)"
        same "$(gzip <unmarked | splitscan cat --encoding $encoding -)" "$(splitscan cat text)"
    done
    same "$(printf 'caf\351' | splitscan cat --encoding latin1 -)" $'caf\303\251'
    same "$(printf '\357\273\277caf\303\251' | splitscan cat --encoding latin1 -)" $'caf\303\251'
    same "$(printf '\340' | splitscan cat --encoding CP1255 -)" $'\327\220'
    same "$(printf '\377\376a\0' | splitscan cat --hex --codec none -)" fffe6100
    refuses 1 'offset 6 are not valid UTF-16' splitscan cat - < <(printf '\377\376a\0\n\0\0\334b\0')
    same "$(cat out)" a
    refuses 1 'UTF-16 data is cut short' splitscan cat - < <(printf '\377\376a\0b')
    refuses 2 "unknown encoding 'klingon'" splitscan cat --encoding klingon text
}

# is_refused FILE FORMAT COMMAND expects the refusal from every way of reading it.
is_refused() {
    refuses 1 "$1: this is $2" splitscan count "$1"
    contains "$(cat err)" "$3"
    refuses 1 "$2" splitscan count --block-size 3 --split 1 "$1"
    ends_with 0 splitscan count --codec none "$1"
}

test_other_formats_are_refused_by_name() {
    seq 1000 >n
    for format in gnu pax v7; do
        tar -cf a --format $format n
        is_refused a 'a tar archive' 'tar -xOf'
    done
    refuses 1 'inside gzip: this is a tar archive' splitscan count - < <(gzip <a)
    bzip2 a
    refuses 1 'inside bzip2: this is a tar archive' splitscan count --block-size 300 --split 1 a.bz2
    xz --format=lzma <n >a && is_refused a 'lzma data' 'xz -dc'
    for level in 0 1 4 9; do pigz -z -$level <n >a.zz && is_refused a.zz 'raw zlib' '(--codec deflate)'; done
    echo hello | pigz -z -4 >a && is_refused a 'raw zlib' pigz
    printf '\x8f\x02\x80hello\n\x03' >a.br && is_refused a.br brotli 'brotli -dc'
    while read -r head command format; do
        printf '%b\nmore\nlines\n' "$head" >a
        is_refused a "$format" "$command"
    done <<'END'
PK\x03\x04 unzip a zip archive
7z\xbc\xaf\x27\x1c 7z a 7z archive
\x89LZO\x00\r\n\x1a lzop lzo
\x1f\x9d\x90 gzip compress (.Z)
LZIP\x01\x0c\x00 lzip lzip
PAR1\x15\x04 duckdb a Parquet file
ORC\n\x0b\n\x03\x00 orc-contents an ORC file
Obj\x01\x02\x16avro.schema avrocat an Avro file
SEQ\x06\x19org.apache hadoop a SequenceFile
LZ4Block\x25\x10\x00 LZ4BlockInputStream lz4 data in lz4-java's
\x82SNAPPY\x00 SnappyInputStream snappy data in xerial's
END
}

test_text_that_starts_like_a_signature_is_text() {
    for head in ORCID 'ORC\n' 'ORCID\x01a\x02b' SEQ 'SEQ\x01' PAR1 'Obj\x01x' LZIP LZ4Block BZh9 PK 'x^2 + y^2' 'x\x01count' HK 'x^c' ']'; do
        for lines in 1 1000; do
            { printf '%b' "$head" && seq $lines; } >a
            splitscan cat a | cmp - a
        done
    done
    same "$(printf 'ORCID\0b\0' | splitscan count -d '\0' -)" 2
    seq 1000 >example.com.br
    same "$(splitscan count example.com.br)" 1000
}

test_a_healthy_file_is_never_called_damaged() {
    for suffix in gz bz2 zst xz lz4 snappy deflate; do
        seq 1000 >a.$suffix
        refuses 1 "a.$suffix: this is plain text, although its name says" splitscan count a.$suffix
        contains "$(cat err)" '(--codec none)'
        same "$(splitscan count --codec none a.$suffix)" 1000
    done
    refuses 1 'plain text, although the chosen codec says gzip' splitscan count --codec gzip a.gz
    refuses 1 'this is zstd data, but the codec gzip was chosen' splitscan count --codec gzip - < <(zstd <a.gz)
    zstd -q --train -B100 a.* -o dictionary
    refuses 1 'needs a dictionary' splitscan count - < <(zstd -D dictionary <a.gz)
    refuses 2 "unknown codec 'rar': the choices are gzip, deflate, bzip2, zstd, xz, snappy, lz4, none" splitscan count --codec rar a.gz
}

run_tests
