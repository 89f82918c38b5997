/* What the codecs that cannot be split have in common: each only supplies a step. */
#pragma once

#include "plugin/codec.h"

/* One call of a library's streaming decoder. The step moves `in` and `out` past what it has used and made. */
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
    buffer output;
    /* Keeps `may_end` true to its name. Called with no input only to drain a member's last output. */
    bool (*step)(stream_decoder *self, decode_step *step, splitscan_error *error);
};

/* A zeroed struct of `size` bytes that starts with a stream_decoder. `destroy` ends with decoder_free(). */
void *decoder_new(size_t size, const char *format, void (*destroy)(byte_stream *), splitscan_error *error);
void decoder_free(byte_stream *stream);
void decoder_attach(stream_decoder *self, const codec_input *input);

/* The stream's `next` for a decoder with a step. */
bool decoder_next(byte_stream *stream, byte_window *window, splitscan_error *error);

/* Both return false. */
bool fail_damaged(const char *format, int64_t offset, const char *cause, splitscan_error *error);
bool fail_cut_short(const char *format, int64_t offset, splitscan_error *error);
