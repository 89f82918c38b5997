/* A plan's records as a stream of the Arrow C interface, which any Arrow library can import.
 *
 *     struct ArrowArrayStream stream;
 *     if (splitscan_arrow_stream(plan, NULL, SPLITSCAN_ARROW_OFFSET, &stream, &error) == SPLITSCAN_OK) {
 *         struct ArrowArray batch;
 *         int failure;
 *         while ((failure = stream.get_next(&stream, &batch)) == 0 && batch.release) {
 *             printf("%" PRId64 " records\n", batch.length);
 *             batch.release(&batch);
 *         }
 *         if (failure)
 *             fprintf(stderr, "%s\n", stream.get_last_error(&stream));
 *         stream.release(&stream);
 *     }
 *
 * Batches come in plan order, and hold about a megabyte each. Records from a pipe wait 10 ms at most for
 * more. A batch owns its bytes: it outlives the stream, and any thread may release it.
 *
 * Values are views of the memory that read() or the decoder filled. A record that straddles two reads is
 * copied, and so is a read of under 64 KiB, and all text under the mmap and uring sources. "auto" never maps
 * a file.
 *
 * Threads. The first get_next() starts a job, whose threads read a few megabytes ahead, or decode ahead
 * within its memory budget, and then wait. Releasing the stream stops them. The option is_cancelled is asked
 * only by get_next(), on its thread: once for each call, and every 10 ms while it waits.
 *
 * fork(). A child may use the batches that it inherits, and a stream that has not started. On one that has,
 * get_next() fails. */
#ifndef SPLITSCAN_ARROW_H
#define SPLITSCAN_ARROW_H

#include "splitscan.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The layouts, names and guards are fixed by Arrow's specification, so that other headers may declare them
 * too. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};
#endif

#pragma GCC visibility push(default)

/* The columns are `path` and `offset`, where they are asked for, and then `value`. None has nulls. */
enum splitscan_arrow_flag {
    /* `value` is a binary view. Otherwise it is a string view, and a value that is not UTF-8 is an error. */
    SPLITSCAN_ARROW_BINARY = 1,
    SPLITSCAN_ARROW_OFFSET = 2, /* the key, as int64 */
    SPLITSCAN_ARROW_PATH = 4    /* a string view. In a name that is not UTF-8, bytes above 127 become \xHH */
};

/* Fills in `stream`, or leaves it released on failure. The plan must outlive the stream. A failure of the
 * read comes from get_next() as an errno value, and then repeats. Only a stream that ends without one vouches
 * for its records. */
splitscan_status splitscan_arrow_stream(const splitscan_plan *plan, const splitscan_options *options,
                                        unsigned flags, struct ArrowArrayStream *stream,
                                        splitscan_error *error);

/* Why the latest call on that stream failed. Valid until its next call. */
const splitscan_error *splitscan_arrow_error(const struct ArrowArrayStream *stream);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
