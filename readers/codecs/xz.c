/* xz, on liblzma, block by block so that threads can share the blocks. A stream is a header, blocks, an index
 * of their sizes and a footer. Streams may follow each other, with zeros between them. */
#include "../lazy_library.h"
#include "decoder.h"

#include <lzma.h>
#include <stdlib.h>

static struct {
    LAZY_POINTER(lzma_stream_header_decode);
    LAZY_POINTER(lzma_stream_footer_decode);
    LAZY_POINTER(lzma_block_header_decode);
    LAZY_POINTER(lzma_block_decoder);
    LAZY_POINTER(lzma_block_unpadded_size);
    LAZY_POINTER(lzma_block_total_size);
    LAZY_POINTER(lzma_raw_decoder_memusage);
    LAZY_POINTER(lzma_index_hash_init);
    LAZY_POINTER(lzma_index_hash_append);
    LAZY_POINTER(lzma_index_hash_decode);
    LAZY_POINTER(lzma_index_hash_size);
    LAZY_POINTER(lzma_index_hash_end);
    LAZY_POINTER(lzma_code);
    LAZY_POINTER(lzma_end);
    bool loaded;
} library;

/* The decoder's context is the stream's kind of checksum. */
typedef struct {
    stream_decoder decoder;
    enum {
        BEFORE_STREAM,
        BEFORE_BLOCK,
        IN_BLOCK,
        IN_INDEX,
        BEFORE_FOOTER
    } phase;
    lzma_index_hash *index; /* of the blocks so far; NULL in the decoder of a part */
    lzma_block block;
    lzma_stream state;
} xz_decoder;

static bool check_result(const xz_decoder *self, lzma_ret result, splitscan_error *error) {
    if (result == LZMA_OK || result == LZMA_STREAM_END)
        return true;
    if (result == LZMA_MEM_ERROR)
        return FAIL_MEMORY(error);
    const char *cause = result == LZMA_FORMAT_ERROR    ? NO_VALID_HEADER
                        : result == LZMA_OPTIONS_ERROR ? "a bad header, or a filter that this liblzma lacks"
                                                       : "it does not decode, or fails its checksum";
    return fail_damaged(self->decoder.format, self->decoder.position, cause, error);
}

static bool start_stream(xz_decoder *self, decode_step *step, splitscan_error *error) {
    if (self->decoder.position > 0 && *step->in == 0) {
        while (step->in < step->in_end && *step->in == 0)
            step->in++;
        return true;
    }
    if (!step_has(&self->decoder, step, LZMA_STREAM_HEADER_SIZE))
        return true;
    lzma_stream_flags flags;
    if (!check_result(self, library.lzma_stream_header_decode(&flags, step->in), error))
        return false;
    step->in += LZMA_STREAM_HEADER_SIZE;
    self->decoder.context = flags.check;
    self->phase = BEFORE_BLOCK;
    self->index = library.lzma_index_hash_init(self->index, NULL);
    return self->index || FAIL_MEMORY(error);
}

/* Reads a block's header. With a `state` it starts that on the block. *memory is what a decoder for it holds.
 */
static lzma_ret read_block_header(lzma_block *block, uint64_t context, const uint8_t *bytes,
                                  lzma_stream *state, size_t *memory) {
    lzma_filter filters[LZMA_FILTERS_MAX + 1];
    *block = (lzma_block){.version = 1,
                          .header_size = lzma_block_header_size_decode(*bytes),
                          .check = (lzma_check)context,
                          .filters = filters};
    lzma_ret result = library.lzma_block_header_decode(block, NULL, bytes);
    if (result == LZMA_OK) {
        *memory = library.lzma_raw_decoder_memusage(filters);
        result = state ? library.lzma_block_decoder(state, block) : LZMA_OK;
        for (const lzma_filter *filter = filters; filter->id != LZMA_VLI_UNKNOWN; filter++)
            free(filter->options);
    }
    block->filters = NULL;
    return result;
}

static bool start_block(xz_decoder *self, decode_step *step, splitscan_error *error) {
    if (!step_has(&self->decoder, step, 1))
        return true;
    if (*step->in == 0) {
        self->phase = IN_INDEX;
        return self->index || check_result(self, LZMA_DATA_ERROR, error);
    }
    if (!step_has(&self->decoder, step, lzma_block_header_size_decode(*step->in)))
        return true;
    lzma_ret result = read_block_header(&self->block, self->decoder.context, step->in, &self->state,
                                        &self->decoder.window_size);
    step->in += self->block.header_size;
    self->phase = IN_BLOCK;
    return check_result(self, result, error);
}

static bool add_to_index(xz_decoder *self, const lzma_block *block, splitscan_error *error) {
    return !self->index ||
           check_result(self,
                        library.lzma_index_hash_append(self->index, library.lzma_block_unpadded_size(block),
                                                       block->uncompressed_size),
                        error);
}

static bool decode_block(xz_decoder *self, decode_step *step, splitscan_error *error) {
    lzma_stream *state = &self->state;
    state->next_in = step->in;
    state->avail_in = (size_t)(step->in_end - step->in);
    state->next_out = step->out;
    state->avail_out = (size_t)(step->out_end - step->out);
    lzma_ret result = library.lzma_code(state, LZMA_RUN);
    step->in = state->next_in;
    step->out = state->next_out;
    if (result != LZMA_STREAM_END)
        return check_result(self, result, error);
    self->phase = BEFORE_BLOCK;
    return add_to_index(self, &self->block, error);
}

static bool check_index(xz_decoder *self, decode_step *step, splitscan_error *error) {
    if (!step_has(&self->decoder, step, 1))
        return true;
    size_t used = 0;
    lzma_ret result =
        library.lzma_index_hash_decode(self->index, step->in, &used, (size_t)(step->in_end - step->in));
    step->in += used;
    self->phase = result == LZMA_STREAM_END ? BEFORE_FOOTER : IN_INDEX;
    return check_result(self, result, error);
}

static bool check_footer(xz_decoder *self, decode_step *step, splitscan_error *error) {
    if (!step_has(&self->decoder, step, LZMA_STREAM_HEADER_SIZE))
        return true;
    lzma_stream_flags flags;
    bool matches = library.lzma_stream_footer_decode(&flags, step->in) == LZMA_OK &&
                   flags.check == self->decoder.context &&
                   flags.backward_size == library.lzma_index_hash_size(self->index);
    step->in += LZMA_STREAM_HEADER_SIZE;
    self->phase = BEFORE_STREAM;
    return matches || check_result(self, LZMA_DATA_ERROR, error);
}

static bool xz_step(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    static bool (*const phases[])(xz_decoder *, decode_step *,
                                  splitscan_error *) = {[BEFORE_STREAM] = start_stream,
                                                        [BEFORE_BLOCK] = start_block,
                                                        [IN_BLOCK] = decode_block,
                                                        [IN_INDEX] = check_index,
                                                        [BEFORE_FOOTER] = check_footer};
    xz_decoder *self = (xz_decoder *)decoder;
    bool fine = phases[self->phase](self, step, error);
    decoder->may_end = self->phase == BEFORE_STREAM;
    decoder->at_unit_start = self->phase == BEFORE_BLOCK;
    return fine;
}

/* `xz -T` states each block's sizes in its header. The room covers the decoder's dictionary too. */
static size_t measure_block(uint64_t context, const uint8_t *bytes, size_t length, size_t least,
                            size_t *room) {
    (void)least;
    size_t header_size = *bytes ? lzma_block_header_size_decode(*bytes) : 0;
    if (header_size == 0 || header_size > length)
        return header_size;
    lzma_block block;
    size_t memory;
    if (read_block_header(&block, context, bytes, NULL, &memory) != LZMA_OK ||
        block.compressed_size == LZMA_VLI_UNKNOWN || block.uncompressed_size > MAX_PART_TEXT)
        return 0;
    *room = block.uncompressed_size + MIN(memory, block.uncompressed_size) + 1;
    return library.lzma_block_total_size(&block);
}

static bool absorb(stream_decoder *decoder, const decoded_part *part, splitscan_error *error) {
    xz_decoder *self = (xz_decoder *)decoder;
    lzma_block block;
    size_t memory;
    for (size_t at = 0; at < part->size; at += library.lzma_block_total_size(&block))
        if (!check_result(self, read_block_header(&block, part->context, part->bytes + at, NULL, &memory),
                          error) ||
            !add_to_index(self, &block, error))
            return false;
    return true;
}

static void destroy(byte_stream *stream) {
    xz_decoder *self = (xz_decoder *)stream;
    library.lzma_index_hash_end(self->index, NULL);
    library.lzma_end(&self->state);
    decoder_free(stream);
}

static stream_decoder *create_at_block(uint64_t context, splitscan_error *error) {
    (void)context;
    xz_decoder *self = decoder_new(sizeof *self, "xz", xz_step, destroy, error);
    if (self)
        self->phase = BEFORE_BLOCK;
    return (stream_decoder *)self;
}

static byte_stream *create(splitscan_error *error) {
    static const lazy_function functions[] = {LAZY_FUNCTION(lzma_stream_header_decode),
                                              LAZY_FUNCTION(lzma_stream_footer_decode),
                                              LAZY_FUNCTION(lzma_block_header_decode),
                                              LAZY_FUNCTION(lzma_block_decoder),
                                              LAZY_FUNCTION(lzma_block_unpadded_size),
                                              LAZY_FUNCTION(lzma_block_total_size),
                                              LAZY_FUNCTION(lzma_raw_decoder_memusage),
                                              LAZY_FUNCTION(lzma_index_hash_init),
                                              LAZY_FUNCTION(lzma_index_hash_append),
                                              LAZY_FUNCTION(lzma_index_hash_decode),
                                              LAZY_FUNCTION(lzma_index_hash_size),
                                              LAZY_FUNCTION(lzma_index_hash_end),
                                              LAZY_FUNCTION(lzma_code),
                                              LAZY_FUNCTION(lzma_end)};
    static const part_rules blocks = {measure_block, create_at_block, .absorb = absorb};
    if (!load_library("liblzma.so.5", functions, COUNT_OF(functions), &library.loaded, error))
        return NULL;
    stream_decoder *self = create_at_block(0, error);
    if (self)
        self->guesses.rules = &blocks;
    return (byte_stream *)self;
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    ((xz_decoder *)stream)->phase = BEFORE_STREAM;
    return decoder_attach(stream, input, error);
}

const codec_type xz_codec = {.create = create, .attach = attach, .detach = decoder_detach};
