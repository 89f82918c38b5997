/* What a job needs from a reader beyond the public calls. */
#pragma once

#include "shared_file.h"
#include "shared_text.h"

/* The ranges [first, last] of a plan. The first may start late and the last may end early. */
typedef struct {
    size_t first;
    size_t last;
    int64_t start; /* in the first range's file */
    int64_t end;   /* in the last range's file */
    /* Those two files, where the job has opened them */
    shared_file *first_file;
    shared_file *last_file;
    file_cut *cut;  /* at `start`, if the job has cut the file there */
    bool is_stream; /* it is one file that probably cannot be cut, but whose text can be shared */
} plan_part;

/* For the job to fill in. */
job_thread *reader_thread(splitscan_reader *reader);

/* What this reader's options make of a file: whether it is plain text, and whether a range that starts at
 * `position` would find its first record at little cost. Both say no if they cannot read it. */
bool reader_finds_plain(const splitscan_reader *reader, const byte_input *input, const char *path);
bool reader_finds_cut_cheap(const splitscan_reader *reader, const byte_input *input, int64_t position);

splitscan_status reader_start_part(splitscan_reader *reader, const splitscan_plan *plan, plan_part part,
                                   splitscan_error *error);
/* For a reader just started on a part of one file: starts `text` on that file, if it can only be read from
 * its start. The reader must then be left alone until the text has ended. */
bool reader_share(splitscan_reader *reader, shared_text *text);
/* Starts on the next piece of a text that the caller holds, and that `origin` has shared. */
splitscan_status reader_start_piece(splitscan_reader *reader, const splitscan_reader *origin,
                                    shared_text *text, splitscan_error *error);
/* As splitscan_read(), but it returns after a little work, with a batch whose count may be 0. */
const splitscan_batch *reader_step(splitscan_reader *reader, splitscan_error *error);
/* The latest window of the text. The latest batch lies in it, unless it straddles two. */
const byte_window *reader_window(const splitscan_reader *reader);
/* The header of a file that the reader has started on since the last call, or NULL. */
const splitscan_record *reader_take_header(splitscan_reader *reader, const char **path);
/* Lets go of the input and of all claims. Only a start may follow. */
void reader_stop(splitscan_reader *reader);
/* As splitscan_confirm(). */
bool reader_confirm(splitscan_reader *reader);

/* After a failure: the file that failed, if the job has opened it. */
shared_file *reader_shared_file(const splitscan_reader *reader);
/* Stores what is left of the part after that file. False if there are none. */
bool reader_skip_file(const splitscan_reader *reader, plan_part *part);
