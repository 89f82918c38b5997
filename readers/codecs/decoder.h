/* What the codecs that cannot be split have in common: each only supplies a step. */
#pragma once

#include "plugin/codec.h"

#include <endian.h>
#include <string.h>

/* One call of a library's decoder. The step moves `in` and `out` past what it has used and made. It may move
 * `in` back, by up to MAX_STEP_BACK, over bytes that the library had read ahead. */
#define MAX_STEP_BACK 8
typedef struct {
    const uint8_t *in;
    const uint8_t *in_end;
    uint8_t *out;
    uint8_t *out_end;
} decode_step;

typedef struct stream_decoder stream_decoder;
struct stream_decoder {
    byte_stream stream;
    const char *format;
    byte_cursor *compressed;
    int64_t position; /* of the next compressed byte */
    bool may_end;     /* here, as it stands between two members or frames */
    size_t wanted;    /* bytes that the next step needs in view; 1 unless a step sets it */
    size_t output_size;
    buffer output;
    /* Keeps `may_end` true to its name. Called with no input only to drain a member's last output. */
    bool (*step)(stream_decoder *self, decode_step *step, splitscan_error *error);
};

/* A zeroed struct of `size` bytes that starts with a stream_decoder. `destroy` ends with decoder_free(). */
void *decoder_new(size_t size, const char *format, void (*destroy)(byte_stream *), splitscan_error *error);
void decoder_free(byte_stream *stream);
void decoder_attach(stream_decoder *self, const codec_input *input);

/* Whether the step has `size` bytes of input. If not, it should return, and the next one will have them. */
static inline bool step_has(stream_decoder *decoder, const decode_step *step, size_t size) {
    bool has_them = (size_t)(step->in_end - step->in) >= size;
    decoder->wanted = has_them ? 1 : size;
    return has_them;
}

static inline uint32_t load_le32(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

static inline uint32_t load_be32(const uint8_t *bytes) {
    return __builtin_bswap32(load_le32(bytes));
}

/* The stream's `next` for a decoder with a step. */
bool decoder_next(byte_stream *stream, byte_window *window, splitscan_error *error);

#define NO_VALID_HEADER "no valid header: trailing garbage, or another format"
#define GARBAGE_AFTER_ZEROS "trailing garbage after zeros"

/* Both return false. */
bool fail_damaged(const char *format, int64_t offset, const char *cause, splitscan_error *error);
bool fail_cut_short(const char *format, int64_t offset, splitscan_error *error);
