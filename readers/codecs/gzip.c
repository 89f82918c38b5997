/* gzip and zlib ("deflate" to Hadoop), on ISA-L.
 *
 * ISA-L gets only the raw deflate data, and the trailers are checked here. Before 2.32, its Arm code takes
 * the flag that asks for a checksum for the one that marks the last block, and so ends valid streams early.
 */
#include "decoder.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#define ZLIB_HEADER_SIZE 2
#define ZLIB_HAS_DICTIONARY 0x20

typedef enum {
    BEFORE_MEMBER,
    IN_GZIP_HEADER,
    IN_BODY,
    IN_TRAILER,
    IN_PADDING
} inflate_phase;

typedef struct {
    stream_decoder decoder;
    bool is_gzip;
    inflate_phase phase;
    uint32_t checksum; /* of the member's text so far */
    uint32_t length;   /* likewise, modulo 2^32 */
    struct isal_gzip_header header;
    struct inflate_state state;
} inflate_decoder;

static bool fail_here(const inflate_decoder *self, const char *cause, splitscan_error *error) {
    return fail_damaged(self->decoder.format, self->decoder.position, cause, error);
}

static bool is_zlib_header(const uint8_t *bytes) {
    return (bytes[0] & 0x8f) == 8 && !(bytes[1] & ZLIB_HAS_DICTIONARY) &&
           (bytes[0] << 8 | bytes[1]) % 31 == 0;
}

static bool start_member(inflate_decoder *self, decode_step *step, splitscan_error *error) {
    if (self->is_gzip && self->decoder.position > 0 && *step->in == 0) {
        self->phase = IN_PADDING;
        return true;
    }
    if (!self->is_gzip && !step_has(&self->decoder, step, ZLIB_HEADER_SIZE))
        return true;
    if (!self->is_gzip && !is_zlib_header(step->in))
        return fail_here(self, NO_VALID_HEADER, error);
    step->in += self->is_gzip ? 0 : ZLIB_HEADER_SIZE;
    isal_inflate_reset(&self->state);
    isal_gzip_header_init(&self->header);
    self->checksum = self->is_gzip ? 0 : 1;
    self->length = 0;
    self->phase = self->is_gzip ? IN_GZIP_HEADER : IN_BODY;
    self->decoder.may_end = false;
    return true;
}

static void give_buffers(struct inflate_state *state, const decode_step *step) {
    state->next_in = (uint8_t *)step->in;
    state->avail_in = (uint32_t)(step->in_end - step->in);
    state->next_out = step->out;
    state->avail_out = (uint32_t)(step->out_end - step->out);
}

static bool read_gzip_header(inflate_decoder *self, decode_step *step, splitscan_error *error) {
    give_buffers(&self->state, step);
    int result = isal_read_gzip_header(&self->state, &self->header);
    step->in = self->state.next_in;
    if (result == ISAL_DECOMP_OK)
        self->phase = IN_BODY;
    return result == ISAL_DECOMP_OK || result == ISAL_END_INPUT || fail_here(self, NO_VALID_HEADER, error);
}

static bool inflate_body(inflate_decoder *self, decode_step *step, splitscan_error *error) {
    struct inflate_state *state = &self->state;
    give_buffers(state, step);
    if (isal_inflate(state) != ISAL_DECOMP_OK)
        return fail_here(self, "it does not decode", error);
    size_t made = (size_t)(state->next_out - step->out);
    self->checksum = (self->is_gzip ? crc32_gzip_refl : isal_adler32)(self->checksum, step->out, made);
    self->length += (uint32_t)made;
    step->in = state->next_in;
    step->out = state->next_out;
    if (state->block_state == ISAL_BLOCK_FINISH) {
        /* Whatever it has read ahead, it has either given back already or still counts. */
        step->in -= MAX(state->read_in_length, 0) / 8;
        self->phase = IN_TRAILER;
    }
    return true;
}

static bool check_trailer(inflate_decoder *self, decode_step *step, splitscan_error *error) {
    size_t size = self->is_gzip ? 8 : 4;
    if (!step_has(&self->decoder, step, size))
        return true;
    bool matches = self->is_gzip
                       ? load_le32(step->in) == self->checksum && load_le32(step->in + 4) == self->length
                       : load_be32(step->in) == self->checksum;
    if (!matches)
        return fail_here(self, "the checksum does not match", error);
    step->in += size;
    self->phase = BEFORE_MEMBER;
    self->decoder.may_end = true;
    return true;
}

static bool skip_padding(inflate_decoder *self, decode_step *step, splitscan_error *error) {
    for (; step->in < step->in_end; step->in++)
        if (*step->in)
            return fail_here(self, GARBAGE_AFTER_ZEROS, error);
    return true;
}

static bool inflate_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    static bool (*const phases[])(inflate_decoder *, decode_step *,
                                  splitscan_error *) = {[BEFORE_MEMBER] = start_member,
                                                        [IN_GZIP_HEADER] = read_gzip_header,
                                                        [IN_BODY] = inflate_body,
                                                        [IN_TRAILER] = check_trailer,
                                                        [IN_PADDING] = skip_padding};
    inflate_decoder *self = (inflate_decoder *)decoder;
    bool fine = phases[self->phase](self, step, error);
    decoder->at_unit_start = self->is_gzip && self->phase == BEFORE_MEMBER;
    return fine;
}

static byte_stream *create(bool is_gzip, splitscan_error *error) {
    inflate_decoder *self =
        decoder_new(sizeof *self, is_gzip ? "gzip" : "deflate", inflate_step, decoder_free, error);
    if (!self)
        return NULL;
    self->is_gzip = is_gzip;
    isal_inflate_init(&self->state);
    return &self->decoder.stream;
}

/* Nothing in a member says how long it is, so this looks for the next header. */
static size_t measure_member(uint64_t context, const uint8_t *bytes, size_t length, size_t least,
                             size_t *room) {
    (void)context, (void)room;
    const uint8_t reserved_flags = 0xe0;
    for (size_t at = least; at + 4 <= length; at++) {
        const uint8_t *first = memchr(bytes + at, 0x1f, length - 3 - at);
        if (!first)
            break;
        at = (size_t)(first - bytes);
        if (first[1] == 0x8b && first[2] == 8 && !(first[3] & reserved_flags))
            return at;
    }
    return length + 1;
}

static stream_decoder *create_at_member(uint64_t context, splitscan_error *error) {
    (void)context;
    return (stream_decoder *)create(true, error);
}

static byte_stream *create_gzip(splitscan_error *error) {
    static const part_rules members = {measure_member, .create_at_unit = create_at_member};
    stream_decoder *self = (stream_decoder *)create(true, error);
    if (self)
        self->guesses.rules = &members;
    return (byte_stream *)self;
}

static byte_stream *create_deflate(splitscan_error *error) {
    return create(false, error);
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    ((inflate_decoder *)stream)->phase = BEFORE_MEMBER;
    return decoder_attach(stream, input, error);
}

/* Text can start with a valid header, as "x^2" does, but does not go on to decode. */
static bool recognise_zlib(const uint8_t *head, size_t length) {
    if (length <= ZLIB_HEADER_SIZE || !is_zlib_header(head))
        return false;
    splitscan_error error;
    inflate_decoder *self = (inflate_decoder *)create_deflate(&error);
    uint8_t text[4 * KIB];
    decode_step step = {.in = head, .in_end = head + length, .out_end = text + sizeof text};
    bool decodes = self;
    for (bool moved = true; decodes && moved && !self->decoder.may_end;) {
        const uint8_t *in = step.in;
        step.out = text;
        decodes = inflate_step(&self->decoder, &step, &error);
        moved = step.in != in || step.out != text;
    }
    bool is_zlib = decodes && (self->decoder.may_end || length >= HEAD_SIZE);
    if (self)
        decoder_free(&self->decoder.stream);
    return is_zlib;
}

const codec_type gzip_codec = {.create = create_gzip, .attach = attach, .detach = decoder_detach};
const codec_type deflate_codec = {.create = create_deflate, .attach = attach, .recognise = recognise_zlib};
