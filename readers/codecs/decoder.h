/* What the codecs that cannot be split have in common: each only supplies a step. */
#pragma once

#include "part_chain.h"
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
/* It must keep `may_end` up to date. It gets less input than it wanted only at the end, and if it then makes
 * no progress, the data is cut short. */
typedef bool step_function(stream_decoder *self, decode_step *step, splitscan_error *error);

/* How a format's parts are decoded apart. A part is a run of units, and starts where a step has set
 * `at_unit_start`. `context` is what the decoder had there. */
typedef struct {
    /* The likely size of the unit at `bytes`: over `length` if that is too short to tell, and 0 if there is
     * none. It may skip units within the first `least` bytes. It adds to *room what the text needs, if it
     * knows. */
    size_t (*measure)(uint64_t context, const uint8_t *bytes, size_t length, size_t least, size_t *room);
    /* Makes a decoder that stands at the start of a unit, whose steps then decode the part. */
    stream_decoder *(*create_at_unit)(uint64_t context, splitscan_error *error);
    /* Or else this decodes it. */
    part_outcome (*decode)(decoded_part *part, buffer *scratch);
    /* Optional. Takes note of a part that was decoded apart, as for a checksum over the whole. */
    bool (*absorb)(stream_decoder *self, const decoded_part *part, splitscan_error *error);
} part_rules;

typedef struct {
    const part_rules *rules; /* NULL for a format without parts */
    const byte_input *input; /* NULL if the decoder is not the outermost */
    part_chain *chain;       /* NULL until a part is first guessed */
    int64_t resume_at;       /* no guess starts before this */
    int64_t last_start;      /* of a unit that the decoder itself went through */
    double expansion;        /* of the latest part */
} part_guesses;

struct stream_decoder {
    byte_stream stream;
    const char *format;
    byte_cursor *compressed;
    int64_t position; /* of the next compressed byte */
    bool may_end;     /* here, as it stands between two members or frames */
    size_t wanted;    /* bytes that the next step needs in view; 1 unless a step sets it */
    size_t output_size;
    text_block *output; /* NULL once it has been handed over */
    size_t window_size; /* how much text the library may keep; steps set it */
    size_t text_size;   /* made so far */
    memory_claim *claim;
    step_function *step;
    bool has_all_input; /* the step's input is the last */
    bool at_unit_start;
    uint64_t context;
    part_guesses guesses;
};

/* A zeroed struct of `size` bytes that starts with a stream_decoder. `destroy` ends with decoder_free(). */
void *decoder_new(size_t size, const char *format, step_function *step, void (*destroy)(byte_stream *),
                  splitscan_error *error);
void decoder_free(byte_stream *stream);
bool decoder_attach(byte_stream *stream, const codec_input *input, splitscan_error *error);

void decoder_detach(byte_stream *stream);

/* Whether the step has `size` bytes of input. If not, it should return, and the next one will have them. */
static inline bool step_has(stream_decoder *decoder, const decode_step *step, size_t size) {
    bool has_them = (size_t)(step->in_end - step->in) >= size;
    decoder->wanted = has_them ? 1 : size;
    return has_them;
}

/* The same for room to write to. */
static inline bool step_has_room(stream_decoder *decoder, const decode_step *step, size_t size) {
    decoder->output_size = MAX(decoder->output_size, size);
    return (size_t)(step->out_end - step->out) >= size;
}

static inline uint32_t load_le32(const uint8_t *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

static inline uint32_t load_be32(const uint8_t *bytes) {
    return __builtin_bswap32(load_le32(bytes));
}

#define NO_VALID_HEADER "no valid header: trailing garbage, or another format"
#define GARBAGE_AFTER_ZEROS "trailing garbage after zeros"

/* Both return false. */
bool fail_damaged(const char *format, int64_t offset, const char *cause, splitscan_error *error);
bool fail_cut_short(const char *format, int64_t offset, splitscan_error *error);
