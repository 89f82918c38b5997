/* Text in another encoding, through iconv to UTF-8. */
#include "decoder.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>

typedef struct {
    stream_decoder decoder;
    iconv_t converter;
    bool is_open;
} encoding_decoder;

static bool convert(stream_decoder *decoder, decode_step *step, splitscan_error *error) {
    char *in = (char *)step->in;
    char *out = (char *)step->out;
    size_t in_left = (size_t)(step->in_end - step->in);
    size_t out_left = (size_t)(step->out_end - step->out);
    /* Some encodings hold their last character back until they are told of the end. */
    decoder->may_end = in_left == 0;
    size_t result =
        iconv(((encoding_decoder *)decoder)->converter, in_left ? &in : NULL, &in_left, &out, &out_left);
    int number = result == (size_t)-1 ? errno : 0;
    if (number == EILSEQ && (const uint8_t *)in == step->in)
        return FAIL_WITH_REMEDY(error, DATA, NO_CODEC,
                                "the bytes at offset %" PRId64 " are not valid %s" AS_IT_IS,
                                decoder->position, decoder->format);
    if (number == EINVAL)
        decoder->wanted = in_left + 1;
    step->in = (const uint8_t *)in;
    step->out = (uint8_t *)out;
    return true;
}

static void detach(byte_stream *stream) {
    encoding_decoder *self = (encoding_decoder *)stream;
    if (self->is_open)
        iconv_close(self->converter);
    self->is_open = false;
}

static bool attach(byte_stream *stream, const codec_input *input, splitscan_error *error) {
    encoding_decoder *self = (encoding_decoder *)stream;
    self->decoder.format = input->name;
    self->is_open = open_converter(input->name, &self->converter, error);
    return self->is_open && decoder_attach(stream, input, error);
}

static byte_stream *create(splitscan_error *error) {
    return decoder_new(sizeof(encoding_decoder), NULL, convert, decoder_free, error);
}

const codec_type encoding_codec = {.create = create, .attach = attach, .detach = detach};
