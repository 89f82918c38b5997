/* LZ4: in Hadoop's block framing, and in the frames that the lz4 tool writes. Independent blocks are taken
 * out of their frame here, so that threads can share them. liblz4 gets the other frames whole. */
#include "hadoop_framing.h"

#include <lz4.h>
#include <lz4frame.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define WORD_SIZE ((size_t)4)
#define FRAME_MAGIC 0x184d2204U
#define INDEPENDENT_BLOCKS 0x20 /* in the byte after that */
/* A block is a word for its size, its bytes, and perhaps a word for their checksum. A size of 0 ends the
 * frame. */
#define STORED_BLOCK 0x80000000U
/* A legacy frame has only blocks after this number, up to the end or the next frame. */
#define LEGACY_MAGIC 0x184c2102U
#define LEGACY_BLOCK_TEXT (8 * MIB)
/* liblz4 holds a block of up to 4 MiB, before and after decoding. */
#define LARGEST_FRAME_BUFFERS (8 * MIB)

/* A context is the most text that a block may hold, and these. */
#define IS_LEGACY ((uint64_t)1 << 32)
#define HAS_BLOCK_CHECKSUMS ((uint64_t)1 << 33)

typedef struct {
    stream_decoder decoder;
    LZ4F_dctx *library;
    enum {
        BETWEEN_FRAMES,
        IN_LIBRARY,
        IN_BLOCKS
    } phase;
    LZ4F_frameInfo_t frame;
    XXH32_state_t checksum; /* of the frame's text so far */
    uint64_t length;
} lz4_decoder;

static bool fail_here(const lz4_decoder *self, const char *cause, splitscan_error *error) {
    return fail_damaged(self->decoder.format, self->decoder.position, cause, error);
}

static bool decode_chunk(const uint8_t *chunk, size_t size, uint8_t *text, size_t *length) {
    int result = LZ4_decompress_safe((const char *)chunk, (char *)text, (int)size, (int)*length);
    *length = (size_t)result;
    return result >= 0;
}

/* Resetting a context inside a frame does not clear everything in liblz4 1.9. */
static void drop_library(lz4_decoder *self) {
    LZ4F_freeDecompressionContext(self->library);
    self->library = NULL;
}

static bool decode_by_library(lz4_decoder *self, decode_step *step, splitscan_error *error) {
    size_t used = (size_t)(step->in_end - step->in);
    size_t made = (size_t)(step->out_end - step->out);
    size_t result = LZ4F_decompress(self->library, step->out, &made, step->in, &used, NULL);
    if (LZ4F_isError(result))
        return fail_here(self, LZ4F_getErrorName(result), error);
    self->decoder.window_size = LARGEST_FRAME_BUFFERS;
    step->in += used;
    step->out += made;
    self->phase = result == 0 ? BETWEEN_FRAMES : IN_LIBRARY;
    return true;
}

static bool start_blocks(lz4_decoder *self, decode_step *step, splitscan_error *error) {
    size_t size = LZ4F_headerSize(step->in, (size_t)(step->in_end - step->in));
    if (!step_has(&self->decoder, step, size))
        return true;
    size_t result = LZ4F_getFrameInfo(self->library, &self->frame, step->in, &size);
    drop_library(self);
    if (LZ4F_isError(result))
        return fail_here(self, LZ4F_getErrorName(result), error);
    step->in += size;
    self->decoder.context = (64 * KIB << 2 * (self->frame.blockSizeID - LZ4F_max64KB)) |
                            (self->frame.blockChecksumFlag ? HAS_BLOCK_CHECKSUMS : 0);
    XXH32_reset(&self->checksum, 0);
    self->length = 0;
    self->phase = IN_BLOCKS;
    return true;
}

static bool start_frame(lz4_decoder *self, decode_step *step, splitscan_error *error) {
    uint32_t magic = load_le32(step->in);
    if (magic == LEGACY_MAGIC) {
        step->in += WORD_SIZE;
        self->decoder.context = LEGACY_BLOCK_TEXT | IS_LEGACY;
        self->frame.contentChecksumFlag = LZ4F_noContentChecksum;
        self->phase = IN_BLOCKS;
        return true;
    }
    if (!step_has(&self->decoder, step, WORD_SIZE + 1))
        return true;
    if (!self->library && LZ4F_isError(LZ4F_createDecompressionContext(&self->library, LZ4F_VERSION)))
        return FAIL_MEMORY(error);
    if (magic == FRAME_MAGIC && (step->in[WORD_SIZE] & INDEPENDENT_BLOCKS))
        return start_blocks(self, step, error);
    self->phase = IN_LIBRARY;
    return true;
}

static size_t measure_block(uint64_t context, const uint8_t *bytes, size_t length, size_t least,
                            size_t *room) {
    (void)least;
    if (length < WORD_SIZE)
        return WORD_SIZE;
    uint32_t word = load_le32(bytes);
    *room = (uint32_t)context;
    if (context & IS_LEGACY)
        return word <= LZ4_COMPRESSBOUND(LEGACY_BLOCK_TEXT) ? WORD_SIZE + word : 0;
    size_t size = word & ~STORED_BLOCK;
    return word && size <= *room ? WORD_SIZE + size + (context & HAS_BLOCK_CHECKSUMS ? WORD_SIZE : 0) : 0;
}

static void note_text(lz4_decoder *self, const uint8_t *text, size_t length) {
    if (self->frame.contentChecksumFlag)
        XXH32_update(&self->checksum, text, length);
    self->length += length;
}

static bool end_frame(lz4_decoder *self, decode_step *step, splitscan_error *error) {
    if (load_le32(step->in) != 0)
        return fail_here(self, "a block is too long", error);
    size_t size = self->frame.contentChecksumFlag ? 2 * WORD_SIZE : WORD_SIZE;
    if (!step_has(&self->decoder, step, size))
        return true;
    if ((size > WORD_SIZE && load_le32(step->in + WORD_SIZE) != XXH32_digest(&self->checksum)) ||
        (self->frame.contentSize && self->frame.contentSize != self->length))
        return fail_here(self, "the frame's checksum or length does not match", error);
    step->in += size;
    self->phase = BETWEEN_FRAMES;
    return true;
}

static bool decode_block(lz4_decoder *self, decode_step *step, splitscan_error *error) {
    uint64_t context = self->decoder.context;
    size_t length;
    size_t whole = measure_block(context, step->in, WORD_SIZE, 0, &length);
    if (whole == 0 && (context & IS_LEGACY)) {
        self->phase = BETWEEN_FRAMES;
        return true;
    }
    if (whole == 0)
        return end_frame(self, step, error);
    if (!step_has(&self->decoder, step, whole) || !step_has_room(&self->decoder, step, length))
        return true;
    const uint8_t *block = step->in + WORD_SIZE;
    size_t size = load_le32(step->in) & ~STORED_BLOCK;
    if ((context & HAS_BLOCK_CHECKSUMS) && XXH32(block, size, 0) != load_le32(block + size))
        return fail_here(self, "a block's checksum does not match", error);
    if (load_le32(step->in) & STORED_BLOCK)
        length = (size_t)((uint8_t *)mempcpy(step->out, block, size) - step->out);
    else if (!decode_chunk(block, size, step->out, &length))
        return fail_here(self, "a block does not decode", error);
    note_text(self, step->out, length);
    step->in += whole;
    step->out += length;
    return true;
}

static bool frame_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    lz4_decoder *self = (lz4_decoder *)decoder;
    if (self->phase != IN_LIBRARY && !step_has(decoder, step, WORD_SIZE))
        return true;
    bool fine = self->phase == IN_LIBRARY  ? decode_by_library(self, step, error)
                : self->phase == IN_BLOCKS ? decode_block(self, step, error)
                                           : start_frame(self, step, error);
    decoder->at_unit_start = self->phase == IN_BLOCKS;
    decoder->may_end =
        self->phase == BETWEEN_FRAMES || (self->phase == IN_BLOCKS && (decoder->context & IS_LEGACY));
    return fine;
}

static bool absorb(stream_decoder *decoder, const decoded_part *part, splitscan_error *error) {
    (void)error;
    note_text((lz4_decoder *)decoder, part->output->text, part->output->length);
    return true;
}

static void destroy(byte_stream *stream) {
    drop_library((lz4_decoder *)stream);
    decoder_free(stream);
}

static stream_decoder *create_at_block(uint64_t context, splitscan_error *error) {
    (void)context;
    lz4_decoder *self = decoder_new(sizeof *self, "lz4", frame_step, destroy, error);
    if (self)
        self->phase = IN_BLOCKS;
    return (stream_decoder *)self;
}

static byte_stream *create(splitscan_error *error) {
    static const part_rules blocks = {measure_block, create_at_block, .absorb = absorb};
    stream_decoder *self = create_at_block(0, error);
    if (self)
        self->guesses.rules = &blocks;
    return (byte_stream *)self;
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    lz4_decoder *self = (lz4_decoder *)stream;
    if (self->phase == IN_LIBRARY)
        drop_library(self);
    self->phase = BETWEEN_FRAMES;
    return decoder_attach(stream, input, error);
}

static stream_decoder *create_at_hadoop_block(uint64_t context, splitscan_error *error) {
    (void)context;
    return (stream_decoder *)hadoop_framing_create("lz4", decode_chunk, NULL, error);
}

static byte_stream *create_for_hadoop(splitscan_error *error) {
    static const part_rules blocks = {hadoop_framing_measure, .create_at_unit = create_at_hadoop_block};
    return hadoop_framing_create("lz4", decode_chunk, &blocks, error);
}

const codec_type lz4_frames_codec = {.create = create, .attach = attach, .detach = decoder_detach};
const codec_type hadoop_lz4_codec = {
    .create = create_for_hadoop, .attach = hadoop_framing_attach, .detach = decoder_detach};
