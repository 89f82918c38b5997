/* The tables of sources, scanners, backends and codecs, which readers/table.c fills. Each ends with a row
 * without a name. A row without a type was left out of the build, for want of what `needs` names. */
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
