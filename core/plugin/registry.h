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

typedef struct {
    const char *name;
    const char *suffix;
    bool splittable;
    const codec_type *type;
    const char *needs;
} codec_row;

extern const source_row source_table[];
extern const scanner_row scanner_table[];
extern const backend_row backend_table[];
extern const codec_row codec_table[];

/* Every backend needs these: the first for pipes and callbacks, the second for memory. */
extern const source_type read_source;
extern const source_type memory_source;

/* These return NULL for an unknown name, with the choices in the message. */
const backend_row *find_backend(const char *name, splitscan_error *error);
const source_row *find_source(const char *name, splitscan_error *error);
const scanner_row *find_scanner(const char *name, splitscan_error *error);

typedef struct {
    bool by_suffix;
    const codec_row *row; /* otherwise; NULL for "none" */
} codec_choice;

bool codec_choose(const splitscan_options *options, codec_choice *codec, splitscan_error *error);
/* NULL for plain text. */
const codec_row *codec_of(const codec_choice *codec, const char *path);
