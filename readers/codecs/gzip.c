/* gzip and zlib ("deflate" to Hadoop), on ISA-L. */
#include "decoder.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

typedef enum {
    BEFORE_MEMBER,
    IN_HEADER,
    IN_BODY,
    IN_PADDING
} inflate_phase;

typedef struct {
    stream_decoder decoder;
    bool is_gzip;
    inflate_phase phase;
    struct isal_gzip_header header;
    /* ISA-L reads ahead by up to a word, which after a zlib stream belongs to the next one. */
    uint8_t read_ahead[sizeof(uint64_t)];
    size_t read_ahead_length;
    struct inflate_state state;
} inflate_decoder;

static const char *describe(int result) {
    switch (result) {
    case ISAL_INCORRECT_CHECKSUM:
        return "the checksum does not match";
    case ISAL_INVALID_WRAPPER:
    case ISAL_UNSUPPORTED_METHOD:
    case ISAL_NEED_DICT:
        return "no valid header: trailing garbage, or another format";
    default:
        return "it does not decode";
    }
}

static void start_member(inflate_decoder *self) {
    isal_inflate_reset(&self->state);
    isal_gzip_header_init(&self->header);
    self->state.crc_flag = self->is_gzip ? ISAL_GZIP_NO_HDR_VER : ISAL_ZLIB;
    self->phase = self->is_gzip ? IN_HEADER : IN_BODY;
    self->decoder.may_end = false;
}

/* The header is read apart, since isal_inflate() forgets one that arrives in pieces. */
static int feed(inflate_decoder *self, decode_step *step) {
    struct inflate_state *state = &self->state;
    state->next_in = (uint8_t *)step->in;
    state->avail_in = (uint32_t)(step->in_end - step->in);
    state->next_out = step->out;
    state->avail_out = (uint32_t)(step->out_end - step->out);
    int result = self->phase == IN_HEADER ? isal_read_gzip_header(state, &self->header) : isal_inflate(state);
    step->in = state->next_in;
    step->out = state->next_out;
    if (self->phase == IN_HEADER && result == ISAL_DECOMP_OK)
        self->phase = IN_BODY;
    return result == ISAL_END_INPUT ? ISAL_DECOMP_OK : result;
}

static void finish_member(inflate_decoder *self) {
    uint64_t bytes = self->state.read_in >> self->state.read_in_length % 8;
    memcpy(self->read_ahead, &bytes, sizeof bytes);
    self->read_ahead_length = (size_t)MAX(self->state.read_in_length, 0) / 8;
    self->phase = BEFORE_MEMBER;
    self->decoder.may_end = self->read_ahead_length == 0;
}

static bool skip_padding(inflate_decoder *self, decode_step *step, splitscan_error *error) {
    self->phase = IN_PADDING;
    for (; step->in < step->in_end; step->in++)
        if (*step->in)
            return fail_damaged("gzip", self->decoder.position, "trailing garbage after zeros", error);
    return true;
}

static bool inflate_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    inflate_decoder *self = (inflate_decoder *)decoder;
    bool after_member = self->phase == BEFORE_MEMBER && decoder->position > 0;
    if (self->phase == IN_PADDING || (self->is_gzip && after_member && decoder->may_end && *step->in == 0))
        return skip_padding(self, step, error);
    int result = ISAL_DECOMP_OK;
    if (self->phase == BEFORE_MEMBER) {
        start_member(self);
        decode_step early = {self->read_ahead, self->read_ahead + self->read_ahead_length, step->out,
                             step->out_end};
        result = self->read_ahead_length ? feed(self, &early) : ISAL_DECOMP_OK;
        step->out = early.out;
    }
    if (result == ISAL_DECOMP_OK)
        result = feed(self, step);
    if (result != ISAL_DECOMP_OK)
        return fail_damaged(decoder->format, decoder->position, describe(result), error);
    if (self->state.block_state == ISAL_BLOCK_FINISH)
        finish_member(self);
    return true;
}

static byte_stream *create(bool is_gzip, splitscan_error *error) {
    inflate_decoder *self = decoder_new(sizeof *self, is_gzip ? "gzip" : "deflate", decoder_free, error);
    if (!self)
        return NULL;
    self->decoder.step = inflate_step;
    self->is_gzip = is_gzip;
    isal_inflate_init(&self->state);
    return &self->decoder.stream;
}

static byte_stream *create_gzip(splitscan_error *error) {
    return create(true, error);
}

static byte_stream *create_deflate(splitscan_error *error) {
    return create(false, error);
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    (void)error;
    inflate_decoder *self = (inflate_decoder *)stream;
    decoder_attach(&self->decoder, input);
    self->phase = BEFORE_MEMBER;
    self->read_ahead_length = 0;
    return true;
}

const codec_type gzip_codec = {.create = create_gzip, .attach = attach};
const codec_type deflate_codec = {.create = create_deflate, .attach = attach};
