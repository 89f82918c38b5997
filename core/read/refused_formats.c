/* The table of refused formats, and how each is told. */
#include "refused_formats.h"

#include <stdlib.h>
#include <string.h>

#define TAR_HEADER_SIZE 512
#define TAR_CHECKSUM_AT 148
#define TAR_CHECKSUM_SIZE 8

/* Old archives have no signature, but every header holds the sum of its own bytes, in octal. */
static bool is_tar(stream_head head) {
    const char *field = (const char *)head.bytes + MIN(TAR_CHECKSUM_AT, head.length);
    if (head.length < TAR_HEADER_SIZE || !memchr(field, '\0', TAR_CHECKSUM_SIZE))
        return false;
    unsigned long sum = 0;
    for (size_t i = 0; i < TAR_HEADER_SIZE; i++)
        sum += i - TAR_CHECKSUM_AT < TAR_CHECKSUM_SIZE ? ' ' : head.bytes[i];
    return sum == strtoul(field, NULL, 8);
}

static bool is_binary(stream_head head) {
    return !head_is_text(head);
}

/* After the usual properties come the size of the text, which is small or all ones, and a zero. */
static bool is_lzma(stream_head head) {
    return head.length > 13 &&
           (memcmp(head.bytes + 11, "\0\0\0", 3) == 0 || memcmp(head.bytes + 11, "\xff\xff\0", 3) == 0);
}

typedef struct {
    const char *name;
    const char *command;
    format_signature signature;
    bool (*confirm)(stream_head head); /* where text could have that signature too */
    const char *suffix;                /* for a format that has no signature, or not always */
} refused_format;

static const refused_format formats[] = {
    {"a tar archive", "tar -xOf FILE", .confirm = is_tar},
    {"a zip archive", "unzip -p FILE", .signature = SIGNATURE("PK\3\4")},
    {"a zip archive", "unzip -p FILE", .signature = SIGNATURE("PK\5\6")},
    {"a zip archive", "unzip -p FILE", .signature = SIGNATURE("PK\7\10")},
    {"a 7z archive", "7z x -so FILE", .signature = SIGNATURE("7z\xbc\xaf\x27\x1c")},
    {"lzo data", "lzop -dc FILE", .signature = SIGNATURE("\x89LZO\0")},
    {"lzo data in Hadoop's framing", "hadoop fs -text FILE", .suffix = ".lzo_deflate"},
    {"compress (.Z) data", "gzip -dc <FILE", .signature = SIGNATURE("\x1f\x9d")},
    {"lzip data", "lzip -dc FILE", SIGNATURE("LZIP\1"), .confirm = is_binary},
    {"lzma data", "xz -dc --format=lzma FILE", SIGNATURE("\x5d\0\0"), is_lzma, ".lzma"},
    {"brotli data", "brotli -dc FILE", .suffix = ".br"},
    {"a Parquet file", "duckdb -csv -c \"FROM read_parquet('FILE')\"", .signature = SIGNATURE("PAR1\x15")},
    {"an ORC file", "orc-contents FILE", SIGNATURE("ORC"), .confirm = is_binary},
    {"an Avro file", "avrocat FILE", SIGNATURE("Obj\1"), .confirm = is_binary},
    {"a SequenceFile", "hadoop fs -text FILE", SIGNATURE("SEQ\6"), .confirm = is_binary},
    {"lz4 data in lz4-java's framing",
     "echo 'new net.jpountz.lz4.LZ4BlockInputStream(new FileInputStream(\"FILE\")).transferTo(System.out);' | jshell --class-path lz4-java.jar -",
     SIGNATURE("LZ4Block"), .confirm = is_binary},
    {"snappy data in xerial's framing",
     "echo 'new org.xerial.snappy.SnappyInputStream(new FileInputStream(\"FILE\")).transferTo(System.out);' | jshell --class-path snappy-java.jar -",
     .signature = SIGNATURE("\x82SNAPPY\0")},
};

static bool fits(const refused_format *format, stream_head head, const stream_hints *hints) {
    if (has_suffix(hints->path, hints->path_length, format->suffix) &&
        !(hints->is_outermost && hints->codec->named) && !head_is_simple_text(head))
        return true;
    if (format->signature.length && !head_starts_with(head, format->signature))
        return false;
    return format->confirm ? format->confirm(head) : format->signature.length > 0;
}

bool refuse_known_format(stream_head head, const stream_hints *hints, splitscan_error *error) {
    for (const refused_format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (fits(format, head, hints))
            return FAIL_WITH_REMEDY(error, DATA, NO_CODEC,
                                    "this is %s, which no codec reads: get the text out with `%s`" AS_IT_IS,
                                    format->name, format->command);
    return true;
}
