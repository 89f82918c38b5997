/* The vector scanners. vector.c decides what to look for and how; a kernel, which vector_kernel.h generates
 * for each instruction set, does the looking. */
#pragma once

#include "plugin/scanner.h"

/* A kernel takes this many positions at a step. */
#define GROUP_SIZE ((size_t)256)
#define MAX_PROBES 4

/* Position i is a hit where its probes say so. Probe k asks whether text[k][i] == byte[k]. */
typedef enum {
    FIND_BYTE,        /* probe 0 */
    FIND_LF,          /* LF, guessing that there is no CR */
    FIND_CR_LF,       /* CR, guessing that CR and LF come only as pairs; text[1] is one byte on */
    FIND_LINE_END,    /* LF, or CR that no LF follows; text[1] is one byte on */
    FIND_THREE_BYTES, /* probes 0 to 2 together */
    FIND_FOUR_BYTES   /* probes 0 to 3 together */
} hit_rule;

/* How hits become positions. Each is the fastest way over some range of record lengths. */
typedef enum {
    DENSITY_RARE,   /* most groups have none */
    DENSITY_SPARSE, /* seldom over 2 in 64 bytes */
    DENSITY_DENSE,  /* seldom over 4 in 32 bytes */
    DENSITY_PACKED  /* seldom over 8 in 32 bytes */
} hit_density;

typedef struct {
    hit_rule rule;
    hit_density density;
    const uint8_t *text[MAX_PROBES];
    uint8_t byte[MAX_PROBES];
    size_t length; /* a multiple of GROUP_SIZE */
    uint32_t bias; /* added to each hit's position */
    uint32_t *out; /* moves past the positions written */
    bool guess_was_wrong;
    size_t overflows; /* how often there were more hits than the density allows for */
} kernel_pass;

typedef void vector_kernel(kernel_pass *pass);

void *vector_create(const record_delimiter *delimiter, splitscan_error *error);
scan_result vector_scan(vector_kernel *kernel, void *state, const record_delimiter *delimiter,
                        const text_slice *slice);
