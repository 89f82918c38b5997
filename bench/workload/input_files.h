/* The files that a sample is drawn from: their sizes and codecs, and which cannot be used. */
#pragma once

#include "common/inputs.h"

#define PLAIN_TEXT "plain"

typedef struct {
    const char *path;
    uint64_t length;   /* as planned; never 0 */
    size_t split;      /* of the listing */
    const char *codec; /* one of the list's; a guess from the name until the file is examined */
    bool is_examined;
    bool is_left_out;
} input_file;

typedef struct {
    splitscan_options options;
    splitscan_plan *listing; /* one split for each file */
    splitscan_reader *plainest;
    input_file *items; /* largest first */
    size_t count;
    text_list codecs;
    text_list left_out; /* for each such file or folder, its path and the reason */
    uint64_t planned_bytes;
    uint64_t changed_bytes; /* of the files that were left out because they changed */
} input_files;

/* Lists the input without opening a file. Ends the program if that fails. */
input_files input_files_list(const input_request *request);
void input_files_free(input_files *input);

/* Looks at the file's start to find its codec. False if the file must be left out, which is then done. */
bool examine_file(input_files *input, input_file *file);
/* Does that for the files that matter most, until the clock passes `deadline`. */
void examine_largest_files(input_files *input, double deadline);

/* For a file that failed with this error, or with NULL for one whose records are no longer the same. */
void leave_out(input_files *input, input_file *file, const splitscan_error *error);
/* Whether so much has changed that the input should be listed again. */
bool is_listing_stale(const input_files *input);

typedef struct {
    size_t files;
    size_t examined;
    uint64_t bytes;
} file_totals;

/* Of the files that are not left out. With a codec, only of its files. */
file_totals input_totals(const input_files *input, const char *codec);

static inline bool is_usable(const input_file *file, const char *codec) {
    return !file->is_left_out && (!codec || file->codec == codec);
}
