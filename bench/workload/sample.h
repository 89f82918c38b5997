/* A sample is a scale model of the input, which one job reads. Each codec keeps its share of the bytes. Of
 * many small files it takes some, and of a large file it takes the start, so the work divides among threads
 * as the whole input's would:
 *
 *     input    [========= huge.gz =========] [a] [b] [c] [d] [e] [f]
 *     a third  [== huge ==]                      [b]         [e]
 */
#pragma once

#include "workload/input_files.h"
#include "workload/workload.h"

typedef struct {
    input_file *file;
    uint64_t length; /* from its start */
    answer expected;
    uint64_t text_bytes;
} sampled_file;

/* Set the first four fields, and zero the rest. */
typedef struct {
    input_files *input;
    const char *codec; /* NULL for all */
    unsigned threads;  /* the most that will read it */
    workload work;     /* with its name and hashes_values */
    double share;      /* of the input's bytes, as asked for */
    sampled_file *files;
    size_t count;
} input_sample;

/* The share to start with, which is quick to read with any codec. */
double smallest_share(const input_sample *sample);
/* Replaces the sample's files, and finds their answer. It has none only if none can be read. */
void sample_draw(input_sample *sample, double share);
/* Reads the files again, and leaves out those that have changed. Returns whether any has. */
bool sample_drop_changed(input_sample *sample);
void sample_free(input_sample *sample);

/* With a codec, only of its files. */
file_totals sample_totals(const input_sample *sample, const char *codec);

/* A workload of short pieces spread evenly over all of the input's bytes, to ask the page cache about. Only
 * its extents are set, which the caller frees. */
workload spread_over(const input_files *input);
