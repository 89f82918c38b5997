/* Snappy's own framing. A chunk is a byte for its type, three for its length, and then that many bytes. */
#include "snappy.h"

#include <isa-l/crc.h>

#define HEADER_SIZE ((size_t)4)
#define CHECKSUM_SIZE 4
#define MAX_TEXT (64 * KIB)
#define STREAM_NAME "sNaPpY"

enum {
    CHUNK_COMPRESSED,
    CHUNK_STORED,
    FIRST_SKIPPABLE_CHUNK = 0x80,
    CHUNK_STREAM_NAME = 0xff
};

static uint32_t masked_checksum(uint8_t *text, size_t length) {
    uint32_t crc = ~crc32_iscsi(text, (int)length, UINT32_MAX);
    return (crc >> 15 | crc << 17) + 0xa282ead8;
}

/* Returns what is wrong with the chunk, or NULL. */
static const char *take_text(uint8_t type, const uint8_t *body, size_t size, decode_step *step) {
    size_t length = type == CHUNK_STORED ? size - CHECKSUM_SIZE : MAX_TEXT;
    if (type > CHUNK_STORED || size < CHECKSUM_SIZE || length > MAX_TEXT)
        return NO_VALID_HEADER;
    if (type == CHUNK_STORED)
        memcpy(step->out, body + CHECKSUM_SIZE, length);
    else if (!snappy_decode_chunk(body + CHECKSUM_SIZE, size - CHECKSUM_SIZE, step->out, &length))
        return "a chunk does not decode";
    if (masked_checksum(step->out, length) != load_le32(body))
        return "the checksum does not match";
    step->out += length;
    return NULL;
}

static bool chunk_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    if (!step_has(decoder, step, HEADER_SIZE))
        return true;
    uint8_t type = step->in[0];
    size_t size = load_le32(step->in) >> 8;
    if (!step_has(decoder, step, HEADER_SIZE + size) || !step_has_room(decoder, step, MAX_TEXT))
        return true;
    const uint8_t *body = step->in + HEADER_SIZE;
    const char *problem = type < FIRST_SKIPPABLE_CHUNK ? take_text(type, body, size, step) : NULL;
    if (type == CHUNK_STREAM_NAME && (size != strlen(STREAM_NAME) || memcmp(body, STREAM_NAME, size) != 0))
        problem = NO_VALID_HEADER;
    step->in = body + size;
    decoder->at_unit_start = true;
    return !problem || fail_damaged(decoder->format, decoder->position, problem, error);
}

static size_t measure_chunk(uint64_t context, const uint8_t *bytes, size_t length, size_t least,
                            size_t *room) {
    (void)context, (void)least;
    *room = MAX_TEXT;
    return HEADER_SIZE + (length < HEADER_SIZE ? 0 : load_le32(bytes) >> 8);
}

static stream_decoder *create_at_chunk(uint64_t context, splitscan_error *error) {
    (void)context;
    return decoder_new(sizeof(stream_decoder), "snappy", chunk_step, decoder_free, error);
}

static byte_stream *create(splitscan_error *error) {
    static const part_rules chunks = {measure_chunk, .create_at_unit = create_at_chunk};
    stream_decoder *self = snappy_load(error) ? create_at_chunk(0, error) : NULL;
    if (self)
        self->guesses.rules = &chunks;
    return (byte_stream *)self;
}

const codec_type snappy_frames_codec = {.create = create, .attach = decoder_attach, .detach = decoder_detach};
