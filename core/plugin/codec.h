/* The interface of a codec: a stream of text made from a cursor over compressed bytes. */
#pragma once

#include "plugin/cursor.h"

#include <iconv.h>

/* A format is told by this many bytes from its start, at most. */
#define HEAD_SIZE ((size_t)512)

/* Ends a message whose remedy is SPLITSCAN_REMEDY_NO_CODEC. */
#define AS_IT_IS "; to get the bytes as they are, choose no codec"

typedef struct {
    const char *name;         /* of the codec or the encoding */
    byte_cursor *compressed;  /* holds the head of the file, or stands at `start` */
    const byte_input *stored; /* where those bytes come from; NULL if from another codec */
    int64_t start;            /* of the split; the text's position 0 is the first block from there on */
    int64_t likely_end;
    job_thread *thread;  /* for sharing work and memory with the other threads of a job */
    memory_claim *claim; /* for a large decoder, which is then not kept for the next input */
} codec_input;

typedef struct {
    /* The stream stands at position 0 after each attach. Only a splittable codec has to seek elsewhere. */
    byte_stream *(*create)(splitscan_error *error);
    bool (*attach)(byte_stream *self, const codec_input *input, splitscan_error *error);
    /* Optional. Stops any work in the background. */
    void (*detach)(byte_stream *self);
    /* Splittable codecs only: the position in the text of the first block that starts at or after a
     * compressed offset, or UNBOUNDED while the blocks before it have not all been decoded. */
    int64_t (*locate)(byte_stream *self, int64_t offset);
    /* Optional, for a format with no signature: whether these are surely its first bytes. */
    bool (*recognise)(const uint8_t *head, size_t length);
} codec_type;

/* Opens iconv from an encoding to UTF-8. */
bool open_converter(const char *encoding, iconv_t *converter, splitscan_error *error);
