/* The order of evidence: a codec's signature, a refused format, the option or the suffix, a byte order mark,
 * and last the option `encoding`. */
#include "sniff.h"

#include "refused_formats.h"

#include <endian.h>
#include <string.h>

/* zstd and lz4 share these: a number with any last digit, a length, and that many bytes. */
#define SKIPPABLE_MAGIC 0x184d2a50U
#define SKIPPABLE_HEADER_SIZE 8
/* The signature after skippable frames is looked for up to here. */
#define LONGEST_HEAD (MIB + HEAD_SIZE)

static const struct {
    format_signature mark;
    const char *encoding; /* iconv takes the byte order from the mark; NULL for UTF-8 */
} marks[] = {
    {SIGNATURE("\xff\xfe\0\0"), "UTF-32"}, /* first, as it starts like the next */
    {SIGNATURE("\xff\xfe"), "UTF-16"},     {SIGNATURE("\0\0\xfe\xff"), "UTF-32"},
    {SIGNATURE("\xfe\xff"), "UTF-16"},     {SIGNATURE("\xef\xbb\xbf"), NULL},
};

/* How many bytes the skippable frames at the start take, as far as the head shows them. */
static size_t skippable_size(stream_head head) {
    size_t size = 0;
    for (uint32_t header[2]; size + SKIPPABLE_HEADER_SIZE <= MIN(head.length, LONGEST_HEAD);
         size += sizeof header + le32toh(header[1])) {
        memcpy(header, head.bytes + size, sizeof header);
        if ((le32toh(header[0]) & ~0xfU) != SKIPPABLE_MAGIC)
            break;
    }
    return size;
}

static bool has_signature(const codec_row *codec, stream_head head,
                          bool (*test)(stream_head, format_signature)) {
    return test(head, codec->signatures[0]) || test(head, codec->signatures[1]);
}

static bool may_become_signature(stream_head head) {
    for (const codec_row *codec = codec_table; codec->name; codec++)
        if (has_signature(codec, head, head_may_become))
            return true;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (head_may_become(head, marks[i].mark))
            return true;
    return false;
}

static bool holds_record(stream_head head) {
    if (head.delimiter->length)
        return memmem(head.bytes, head.length, head.delimiter->bytes, head.delimiter->length);
    return memchr(head.bytes, '\n', head.length) || memchr(head.bytes, '\r', head.length);
}

/* Where skippable frames hide the signature, the `expected` codec is taken if it has such frames, or else the
 * first that does. */
static const codec_row *codec_by_content(stream_head head, const codec_row *expected) {
    size_t skipped = MIN(skippable_size(head), head.length);
    stream_head rest = {head.bytes + skipped, head.length - skipped, head.delimiter};
    const codec_row *likely = NULL;
    for (const codec_row *codec = codec_table; codec->name; codec++) {
        if (skipped && !codec->has_skippable_frames)
            continue;
        if (has_signature(codec, rest, head_starts_with))
            return codec;
        if (skipped && (!likely || (expected && strcmp(expected->name, codec->name) == 0)))
            likely = codec;
    }
    return likely;
}

static bool is_enough(stream_head head, bool may_wait) {
    size_t skipped = skippable_size(head);
    if (head.length >= MIN(skipped + HEAD_SIZE, LONGEST_HEAD))
        return true;
    return !may_wait && !skipped &&
           (codec_by_content(head, NULL) || (holds_record(head) && !may_become_signature(head)));
}

bool read_head(byte_cursor *cursor, bool may_wait, stream_head *head, splitscan_error *error) {
    for (;;) {
        head->bytes = cursor_at(cursor, 0);
        head->length = (size_t)cursor->end;
        if (cursor->at_end || is_enough(*head, may_wait))
            return true;
        if (!cursor_extend(cursor, 0, error))
            return false;
    }
}

static const codec_row *recognised_codec(stream_head head) {
    for (const codec_row *codec = codec_table; codec->name; codec++)
        if (codec->type && codec->type->recognise &&
            codec->type->recognise(head.bytes, MIN(head.length, HEAD_SIZE)))
            return codec;
    return NULL;
}

/* `encoding` is for text without a mark. */
static const char *encoding_of(stream_head head, const char *encoding) {
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (head_starts_with(head, marks[i].mark))
            return marks[i].encoding;
    return encoding;
}

/* For a head that lacks the signature of the codec that its name points to. */
static bool is_text_after_all(stream_head head, const codec_row *codec) {
    if (!codec->signatures[0].length)
        return head_is_simple_text(head);
    return (head_is_text(head) || encoding_of(head, NULL)) && !has_signature(codec, head, head_may_become);
}

static const codec_row *named_codec(const stream_hints *hints) {
    return hints->is_outermost ? hints->codec->named : NULL;
}

static const codec_row *expected_codec(const stream_hints *hints) {
    return named_codec(hints) ? named_codec(hints) : codec_with_suffix(hints->path, hints->path_length);
}

bool needs_head(const stream_hints *hints) {
    return !hints->codec->is_none && (!hints->goes_by_name || expected_codec(hints));
}

static bool choose_codec(stream_head head, const stream_hints *hints, const codec_row **codec,
                         splitscan_error *error) {
    const codec_row *named = named_codec(hints);
    const codec_row *expected = expected_codec(hints);
    *codec = codec_by_content(head, expected);
    if (*codec && named && strcmp(named->name, (*codec)->name) != 0)
        return FAIL(error, DATA,
                    "this is %s data, but the codec %s was chosen: leave the choice to the content",
                    (*codec)->name, named->name);
    if (*codec)
        return true;
    if (!refuse_known_format(head, hints, error))
        return false;
    *codec = recognised_codec(head);
    if (*codec)
        return *codec == expected ||
               FAIL_WITH_REMEDY(
                   error, DATA, DEFLATE,
                   "this is raw zlib data under another name than .deflate: get the text out with `pigz -dzc <FILE`, or choose its codec");
    if (!expected || head.length == 0)
        return true;
    bool is_text = is_text_after_all(head, expected);
    if (is_text && hints->is_outermost)
        return FAIL_WITH_REMEDY(error, DATA, NO_CODEC, "this is plain text, although %s says %s" AS_IT_IS,
                                named ? "the chosen codec" : "its name", expected->name);
    *codec = is_text ? NULL : expected;
    return true;
}

bool sniff(stream_head head, const stream_hints *hints, stream_format *format, splitscan_error *error) {
    *format = (stream_format){.name = hints->encoding};
    if (!needs_head(hints))
        return true;
    if (!choose_codec(head, hints, &format->codec, error))
        return false;
    format->name = format->codec ? format->codec->name : encoding_of(head, hints->encoding);
    return true;
}
