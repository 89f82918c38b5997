/* Taking the blocks and chunks of Hadoop's framing apart. */
#include "hadoop_framing.h"

#include <inttypes.h>

#define LENGTH_SIZE ((size_t)4)
/* Hadoop writes chunks of at most its codec buffer size, 256 KiB by default. */
#define MAX_CHUNK (64 * MIB)
/* No chunk of either format grows more than this many times. */
#define MAX_EXPANSION 256
/* An empty block is four zeros, and joined empty files give a few in a row. A page of them is a hole. */
#define MAX_EMPTY_BLOCKS (4 * KIB / LENGTH_SIZE - 2)
/* Both formats write no text as one zero. */
#define EMPTY_CHUNK "\0\0\0\1\0"
#define EMPTY_CHUNK_SIZE (sizeof EMPTY_CHUNK - 1)

typedef struct {
    stream_decoder decoder;
    chunk_decoder *decode_chunk;
    size_t text_left;    /* in the current block */
    size_t empty_blocks; /* in a row, up to `empty_end` */
    int64_t empty_end;
} framed_decoder;

/* A writer may close a complete block with an empty chunk. That starts like a block of one byte of text, but
 * such a block goes on with a chunk of 2 or 3 bytes. */
static bool is_empty_chunk(const uint8_t *bytes, size_t size) {
    bool starts_tiny_block = size >= 2 * LENGTH_SIZE && load_be32(bytes + LENGTH_SIZE) / 2 == 1;
    return size >= EMPTY_CHUNK_SIZE && memcmp(bytes, EMPTY_CHUNK, EMPTY_CHUNK_SIZE) == 0 &&
           !starts_tiny_block;
}

static bool start_block(framed_decoder *self, decode_step *step, splitscan_error *error) {
    size_t length = load_be32(step->in);
    if (length == 1 && !self->decoder.has_all_input && !step_has(&self->decoder, step, 2 * LENGTH_SIZE))
        return true;
    if (is_empty_chunk(step->in, (size_t)(step->in_end - step->in))) {
        step->in += EMPTY_CHUNK_SIZE;
        return true;
    }
    step->in += LENGTH_SIZE;
    self->text_left = length;
    if (length)
        return true;
    self->empty_blocks = self->decoder.position == self->empty_end ? self->empty_blocks + 1 : 1;
    self->empty_end = self->decoder.position + (int64_t)LENGTH_SIZE;
    return self->empty_blocks <= MAX_EMPTY_BLOCKS ||
           fail_damaged(self->decoder.format, self->decoder.position, "a run of zeros", error);
}

static bool take_chunk(framed_decoder *self, decode_step *step, splitscan_error *error) {
    stream_decoder *decoder = &self->decoder;
    size_t size = load_be32(step->in);
    if (size > MAX_CHUNK)
        return FAIL(error, DATA,
                    "the chunk at offset %" PRId64
                    " is past the limit of 64 MiB: this is damaged, or is not %s in Hadoop's block framing",
                    decoder->position, decoder->format);
    size_t length = MIN(self->text_left, MIN(size * MAX_EXPANSION, MAX_CHUNK));
    if (!step_has(decoder, step, LENGTH_SIZE + size) || !step_has_room(decoder, step, length))
        return true;
    if (size == 0 || !self->decode_chunk(step->in + LENGTH_SIZE, size, step->out, &length))
        return fail_damaged(decoder->format, decoder->position, "a chunk does not decode", error);
    step->in += LENGTH_SIZE + size;
    step->out += length;
    self->text_left -= length;
    return true;
}

static bool framing_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    framed_decoder *self = (framed_decoder *)decoder;
    if (!step_has(decoder, step, LENGTH_SIZE))
        return true;
    bool fine = (self->text_left ? take_chunk : start_block)(self, step, error);
    decoder->may_end = decoder->at_unit_start = self->text_left == 0;
    return fine;
}

/* It guesses that a block has one chunk, as it does unless a single write was larger than Hadoop's buffer.
 * The decoder itself takes the blocks of under two bytes, which have rules of their own. */
size_t hadoop_framing_measure(uint64_t context, const uint8_t *bytes, size_t length, size_t least,
                              size_t *room) {
    (void)context, (void)least;
    if (length < 2 * LENGTH_SIZE)
        return length + 1;
    *room = load_be32(bytes);
    return *room < 2 ? 0 : 2 * LENGTH_SIZE + load_be32(bytes + LENGTH_SIZE);
}

byte_stream *hadoop_framing_create(const char *format, chunk_decoder *decode_chunk, const part_rules *rules,
                                   splitscan_error *error) {
    framed_decoder *self = decoder_new(sizeof *self, format, framing_step, decoder_free, error);
    if (!self)
        return NULL;
    self->decode_chunk = decode_chunk;
    self->decoder.guesses.rules = rules;
    return &self->decoder.stream;
}

bool hadoop_framing_attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    framed_decoder *self = (framed_decoder *)stream;
    self->text_left = self->empty_blocks = 0;
    return decoder_attach(stream, input, error);
}
