/* The tables of sources, scanners, backends and codecs, which the plug-ins' build supplies. Each ends with a
 * row without a name. A row without a type was left out of the build, for want of what `needs` names. */
#pragma once

#include "plugin/codec.h"
#include "plugin/scanner.h"

typedef struct {
    const char *name;
    const source_type *type;
    const char *needs;
} source_row;

typedef struct {
    const char *name;
    const scanner_type *type;
    const char *needs;
    bool automatic; /* "auto" takes the last such row that can run */
} scanner_row;

typedef struct {
    const char *name;
    const char *source;
    const char *scanner; /* NULL: the one that "auto" takes */
} backend_row;

/* How the data of a format starts. '#' stands for any digit. */
typedef struct {
    const char *bytes;
    size_t length;
} format_signature;

#define SIGNATURE(literal)                                                                                   \
    { literal, sizeof(literal) - 1 }

/* A codec with two framings has two rows, one after the other. A name or a suffix alone chooses the first. */
typedef struct {
    const char *name;
    const codec_type *type;
    const char *needs;
    const char *suffix; /* or NULL */
    bool splittable;
    bool has_skippable_frames; /* which may stand before its signature */
    format_signature signatures[2];
} codec_row;

extern const source_row source_table[];
extern const scanner_row scanner_table[];
extern const backend_row backend_table[];
extern const codec_row codec_table[];
/* To UTF-8 from the encoding that its input names. */
extern const codec_type encoding_codec;

/* Every backend needs these: the first for pipes and callbacks, the second for memory. */
extern const source_type read_source;
extern const source_type memory_source;

/* These return NULL for an unknown name, with the choices in the message. */
const backend_row *find_backend(const char *name, splitscan_error *error);
const source_row *find_source(const char *name, splitscan_error *error);
const scanner_row *find_scanner(const char *name, splitscan_error *error);

/* The option `codec`. */
typedef struct {
    bool is_none;
    const codec_row *named; /* NULL if the option names none */
} codec_choice;

bool codec_choose(const splitscan_options *options, codec_choice *codec, splitscan_error *error);
/* The codec that the option or else the suffix points to, or NULL. The content has the last word. */
const codec_row *codec_by_name(const codec_choice *codec, const char *path);
/* Whether the first `length` bytes of a path end with the suffix, in any letter case. */
bool has_suffix(const char *path, size_t length, const char *suffix);
const codec_row *codec_with_suffix(const char *path, size_t length);
