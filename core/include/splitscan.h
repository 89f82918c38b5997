/* Splitscan: the splits and records of Hadoop's TextInputFormat, at the speed of memory.
 *
 *     splitscan_error error;
 *     splitscan_reader *reader = splitscan_open("access.log", NULL, &error);
 *     if (reader) {
 *         splitscan_iterator records = splitscan_iterate(reader, &error);
 *         for (splitscan_record record; splitscan_next(&records, &record);)
 *             printf("%.*s\n", (int)record.length, record.data);
 *         splitscan_close(reader);
 *     }
 *     if (error.status != SPLITSCAN_OK)
 *         fprintf(stderr, "%s\n", error.message);
 *
 * Errors. A call that takes a splitscan_error always sets it, to SPLITSCAN_OK on success. It must not be
 * NULL. The library never prints, exits or aborts.
 *
 * Threads. A reader belongs to one thread at a time, and may move to another, also in mid-read and after the
 * first has exited. Threads may share a plan.
 *
 * fork(). A child may use the plans and readers that it inherits, unless another thread was inside a call on
 * them. On a file, parent and child each go on from where the reader was; a pipe's bytes go to only one of
 * them. A child that is forked in a job's callback must not return from it.
 *
 * Signals. Touching a mapping of a file that has shrunk raises SIGBUS, also in your code while it holds a
 * record. So the mmap source, which the default backend uses for large files unless never_map is set,
 * installs a SIGBUS handler whenever it maps a file and finds another in place. A fault inside one of
 * Splitscan's own mappings turns that mapping into zeros, and its reader ends with SPLITSCAN_ERROR_CHANGED.
 * Every other SIGBUS goes to the handler that was there before. Several copies of the library may share a
 * process. A handler that you install during a read must pass faults on likewise, and a thread that holds a
 * record must not block SIGBUS. The read and uring sources touch no signal. */
#ifndef SPLITSCAN_H
#define SPLITSCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define SPLITSCAN_VERSION "0.2.0"

/* The version of the library in use, which may be newer than this header. */
const char *splitscan_version(void);

/* ---- Limits and errors ---- */

#define SPLITSCAN_MAX_DELIMITER 4096    /* bytes */
#define SPLITSCAN_MAX_RECORD 2147483647 /* bytes in a value */
#define SPLITSCAN_MAX_CUTS 10000000     /* ranges in a plan, beyond one for each file */
#define SPLITSCAN_MAX_THREADS 1024
#define SPLITSCAN_MAX_CODECS 4 /* one inside the other */

typedef enum splitscan_status {
    SPLITSCAN_OK,
    SPLITSCAN_ERROR_ARGUMENT,    /* an option or argument is wrong */
    SPLITSCAN_ERROR_IO,          /* an input could not be listed, opened or read */
    SPLITSCAN_ERROR_DATA,        /* damaged compressed data, or a format that is not plain text */
    SPLITSCAN_ERROR_CHANGED,     /* the file was truncated or replaced */
    SPLITSCAN_ERROR_LIMIT,       /* the input is past a documented limit */
    SPLITSCAN_ERROR_UNAVAILABLE, /* the backend or codec cannot run here */
    SPLITSCAN_ERROR_MEMORY,
    SPLITSCAN_CANCELLED /* a callback returned false, or is_cancelled returned true */
} splitscan_status;

/* The option that a message points to, so that a program can add its own name for it. */
typedef enum splitscan_remedy {
    SPLITSCAN_REMEDY_NONE,
    SPLITSCAN_REMEDY_NO_CODEC,       /* codec "none" */
    SPLITSCAN_REMEDY_DEFLATE,        /* codec "deflate" */
    SPLITSCAN_REMEDY_SUBDIRECTORIES, /* recursive, or ignore_subdirs */
    SPLITSCAN_REMEDY_MAX_LINE_LENGTH,
    SPLITSCAN_REMEDY_MAX_QUOTED_LENGTH,
    SPLITSCAN_REMEDY_ESCAPE,
    SPLITSCAN_REMEDY_BINARY /* an Arrow stream's `binary`, or encoding */
} splitscan_remedy;

typedef struct splitscan_error {
    splitscan_status status;
    char message[8180]; /* one line with the path, the cause and, where it has one, the offset */
    int system_error;   /* the errno value behind it, such as ENOENT, or 0 */
    splitscan_remedy remedy;
} splitscan_error;

/* ---- Options ---- */

/* Start from splitscan_default_options(), or pass NULL for the defaults. Calls copy what they keep. */
typedef struct splitscan_options { // NOLINT(*.Padding): fields keep their places between releases
    /* Reading */
    const char *delimiter;    /* NULL: LF, CR and CR LF all end a record */
    size_t delimiter_length;  /* 1 to SPLITSCAN_MAX_DELIMITER, where there is a delimiter */
    uint64_t max_line_length; /* 0: off. Skips records of this many bytes or more, terminator included */
    const char *backend;      /* NULL: $SPLITSCAN_BACKEND, else "auto". See splitscan_backend_name() */
    const char *codec; /* NULL: by content. The outermost codec, from splitscan_codec_name(), or "none" */
    unsigned threads;  /* for jobs. 0: the backend's threads=, else the CPUs that the process may use */

    /* Listing. Both callbacks run on the calling thread. */
    bool recursive;        /* false. Enters subdirectories */
    bool ignore_subdirs;   /* false. Passes over subdirectories; with neither, one is an error */
    unsigned list_threads; /* 0: as many as a job has */
    /* NULL: keep all. Asked about each entry of a directory and each match of a glob; true keeps it. */
    bool (*filter)(void *context, const char *path, bool is_directory);

    /* Planning. The split size is max(min_split_size, min(max_split_size, block_size)). */
    uint64_t min_split_size; /* 1 */
    uint64_t max_split_size; /* UINT64_MAX: unlimited */
    uint64_t block_size;     /* 32 MiB */
    bool combine;            /* false. Packs pieces of files into splits, as CombineTextInputFormat does */
    /* NULL: the codec decides. Returning false keeps that file in one split. */
    bool (*is_splittable)(void *context, const char *path);
    void *context; /* NULL. Passed to filter and is_splittable */

    /* NULL: the first failure ends the listing. Gets each input that is missing or cannot be listed, on the
     * calling thread, with `context`. Returning true leaves that input out and goes on. */
    bool (*on_failure)(void *context, const splitscan_error *error);

    /* More on reading */
    const char
        *encoding;  /* NULL: bytes as they are. Converts text without a byte order mark, by iconv's name */
    bool never_map; /* false. Keeps "auto" from mapping files, and so from touching SIGBUS */
    /* For jobs: bytes for long records and large decoders, over all threads. A thread waits for room, unless
     * it has the earliest task. 0: 128 MiB, or 8 MiB for each thread if that is more. */
    uint64_t memory_budget;

    /* Records other than lines. Give at most one of delimiter, record_start, record_length and csv. */
    const char *record_start;   /* NULL. A record begins at each line that this PCRE2 pattern matches */
    uint64_t record_length;     /* 0: off. Records of this many bytes each, with no terminators */
    bool csv;                   /* false. A line end inside a quoted field ends no record */
    char separator;             /* 0: comma, semicolon, tab and | all come before a field */
    char quote;                 /* 0: the double quote */
    char escape;                /* 0: none. Inside quotes, it makes the next byte data */
    bool header;                /* false. The first record after `skip` is the file's header, and no record */
    uint64_t max_quoted_length; /* 0: 16 MiB. A longer quoted field is an error */
    uint64_t skip;              /* 0. Leaves out this many records at the start of each file */

    /* More on planning */
    /* 0: off. Reads the files, and cuts them after every so many records, as NLineInputFormat does. An empty
     * file has no split. A pipe, or a file that is compressed or converted, has one. */
    uint64_t lines_per_split;

    /* NULL. Asked, with `context`, by each thread that reads: before it reads or decodes more bytes, and
     * every 50 ms while it waits for a pipe. Returning true ends the read with SPLITSCAN_CANCELLED. */
    bool (*is_cancelled)(void *context);

    uint64_t reserved[5]; /* zero: room for later options */
} splitscan_options;

splitscan_options splitscan_default_options(void);

/* ---- Backends and codecs ---- */

/* A backend is "SOURCE+SCANNER" or a short name, then any of ",buffer=SIZE", ",depth=N" and ",threads=N".
 * Only "auto" falls back: any other backend that cannot run is an error.
 *
 * These list the short names, sources, scanners and codecs, built or not. They return NULL past the last. */
const char *splitscan_backend_name(size_t index);
const char *splitscan_source_name(size_t index);
const char *splitscan_scanner_name(size_t index);
const char *splitscan_codec_name(size_t index);

typedef struct splitscan_backend_info {
    const char *source; /* static strings */
    const char *scanner;
    size_t buffer;    /* bytes in one read, or in one window of a mapping */
    unsigned depth;   /* reads in flight; 0 for a source without a queue */
    unsigned threads; /* that a job would use */
} splitscan_backend_info;

/* Says what the options' backend stands for, and tries it: SPLITSCAN_ERROR_UNAVAILABLE comes with the
 * reason. For "auto" the source is the one that it takes for large files. */
splitscan_status splitscan_backend_probe(const splitscan_options *options, splitscan_backend_info *info,
                                         splitscan_error *error);

/* The codec that a path's suffix points to, or NULL. Plans go by this, and readers by the content.
 * `splittable` may be NULL. */
const char *splitscan_codec_for(const char *path, bool *splittable);

/* Reads a size such as "4096", "64K", "32M" or "1G" (powers of 1,024). False if it is none, or too large. */
bool splitscan_parse_size(const char *text, uint64_t *size);

/* ---- Plans ---- */

typedef struct splitscan_plan splitscan_plan;

/* Lists files, directories, globs and "-" (standard input), and cuts the files into splits. The plan records
 * each file's length and identity: readers stop at that length, and fail if the file is shorter or is another
 * file. Returns NULL on failure; the message names all missing inputs. */
splitscan_plan *splitscan_plan_paths(const char *const *paths, size_t count, const splitscan_options *options,
                                     splitscan_error *error);

/* The same for Hadoop's comma-separated list. Commas inside {} or after a backslash do not separate. */
splitscan_plan *splitscan_plan_list(const char *list, const splitscan_options *options,
                                    splitscan_error *error);

typedef struct splitscan_block {
    uint64_t offset;
    uint64_t length;
    const char *const *hosts; /* each list ends with NULL, or is NULL */
    const char *const *cached_hosts;
} splitscan_block;

typedef struct splitscan_file {
    const char *path;
    uint64_t length;
    uint64_t block_size;           /* 0: the options' */
    const splitscan_block *blocks; /* in order of offset; NULL for a file without hosts */
    size_t block_count;
} splitscan_file;

/* Plans from your own descriptions, without touching a file system. The plan keeps copies. */
splitscan_plan *splitscan_plan_files(const splitscan_file *files, size_t count,
                                     const splitscan_options *options, splitscan_error *error);

/* Bytes [start, start + length) of a file. A split is one range, or several when splits are combined. */
typedef struct splitscan_range {
    const char *path;
    uint64_t start;
    uint64_t length;
    const char *const *hosts; /* of the block that holds the first byte; each list ends with NULL */
    const char *const *cached_hosts;
} splitscan_range;

size_t splitscan_plan_file_count(const splitscan_plan *plan);
/* The inputs that exist but gave no file, such as an empty directory. NULL past the last. */
const char *splitscan_plan_empty_input(const splitscan_plan *plan, size_t index);
/* The plan's path for the regular file that is open as `descriptor`, or NULL if the plan does not read it.
 * Ask this of your output, so as not to read what you write. */
const char *splitscan_plan_path_of(const splitscan_plan *plan, int descriptor);
size_t splitscan_plan_split_count(const splitscan_plan *plan);
/* 0 for a split that the plan does not have. */
size_t splitscan_plan_range_count(const splitscan_plan *plan, size_t split);
/* The strings live as long as the plan. The path is NULL for a range that the plan does not have. */
splitscan_range splitscan_plan_range(const splitscan_plan *plan, size_t split, size_t index);
/* Accepts NULL. */
void splitscan_plan_free(splitscan_plan *plan);

/* ---- Sharing a plan between processes and machines ---- */

typedef struct splitscan_span {
    size_t first;
    size_t count; /* splits; 0 is none */
} splitscan_span;

/* A new plan that holds only these splits, each once and in the plan's order. They keep their numbers, so the
 * split count stays the same. A job with no first_split or split_count reads all that it holds, which may be
 * nothing, and opens a file again after each gap. It costs as much as the splits that it takes. Returns NULL
 * on failure. */
splitscan_plan *splitscan_plan_select(const splitscan_plan *plan, const splitscan_span *spans, size_t count,
                                      splitscan_error *error);
/* The same for shard `index` of `count`, from 0: a run of whole splits with an even share of the bytes. */
splitscan_plan *splitscan_plan_shard(const splitscan_plan *plan, size_t index, size_t count,
                                     splitscan_error *error);
/* The first split from `split` on that the plan holds, or the split count if there is none. */
size_t splitscan_plan_next_split(const splitscan_plan *plan, size_t split);

/* Gives `write` a line of JSON, with its LF, for each split that the plan holds. Returning false cancels.
 * The lines have a hash of each file, which it reads for that, and the options that decide what the records
 * are. They have no hosts. */
splitscan_status splitscan_plan_save(const splitscan_plan *plan, const splitscan_options *options,
                                     bool (*write)(void *context, const char *line, size_t length),
                                     void *context, splitscan_error *error);

/* Loads a saved plan from a file or "-", and sets its record options in `options`: read it with those. Their
 * strings live as long as this plan. If it has any, a record option that is set already must agree. Its
 * readers fail if a file is shorter than planned or has other content. Returns NULL on failure. */
splitscan_plan *splitscan_plan_load(const char *path, splitscan_options *options, splitscan_error *error);
/* The same from memory. */
splitscan_plan *splitscan_plan_parse(const char *text, size_t length, splitscan_options *options,
                                     splitscan_error *error);

/* ---- Readers ---- */

typedef struct splitscan_reader splitscan_reader;

/* A reader started on one whole file, or on standard input for "-". Returns NULL on failure. */
splitscan_reader *splitscan_open(const char *path, const splitscan_options *options, splitscan_error *error);

/* A reader with no input yet. Start it as often as you like, also after an error: it keeps its buffers, ring
 * and compiled pattern from one input to the next. Returns NULL on failure. */
splitscan_reader *splitscan_reader_new(const splitscan_options *options, splitscan_error *error);

/* Frees the reader, at any point of a read. Accepts NULL. */
void splitscan_close(splitscan_reader *reader);

/* As a length: up to the end of the input. */
#define SPLITSCAN_TO_END UINT64_MAX

/* Starts on a split of a plan, which must outlive the read. */
splitscan_status splitscan_start_split(splitscan_reader *reader, const splitscan_plan *plan, size_t split,
                                       splitscan_error *error);

/* Starts on a split made by hand, which must lie within the file as it is now. Here and below, where an input
 * cannot be split, the split at 0 has all its records and any other has none. */
splitscan_status splitscan_start_file(splitscan_reader *reader, const char *path, uint64_t start,
                                      uint64_t length, splitscan_error *error);

/* Starts on a split of `size` bytes in memory, which must outlive the read. Records point into them. */
splitscan_status splitscan_start_memory(splitscan_reader *reader, const void *data, size_t size,
                                        uint64_t start, uint64_t length, splitscan_error *error);

/* As a callback's size: unknown, as for a file that is still being written, but any split can be read. The
 * callback then honours every offset, and returns 0 at or past the end. */
#define SPLITSCAN_GROWING (UINT64_MAX - 1)

typedef struct splitscan_callback {
    /* Copies up to `size` bytes from `offset` into `buffer`. Returns how many, 0 at the end, or a negated
     * errno value. Reading the whole input asks for each byte once and in order, so a stream may ignore the
     * offset. */
    int64_t (*read)(void *context, void *buffer, size_t size, uint64_t offset);
    void *context;
    const char *name; /* for messages, and for codecs that only a suffix tells; may be NULL */
    uint64_t size; /* of the whole input; SPLITSCAN_TO_END if unknown, and then it can only be read whole */
} splitscan_callback;

/* Starts on a split of an input that you read, such as a file in HDFS or in an object store. */
splitscan_status splitscan_start_callback(splitscan_reader *reader, const splitscan_callback *callback,
                                          uint64_t start, uint64_t length, splitscan_error *error);

typedef struct splitscan_record {
    const char *data; /* the value: any bytes, with no terminator and no closing NUL */
    size_t length;
    uint64_t offset; /* the key: where the record starts in its file, or in the decompressed bytes */
} splitscan_record;

/* Records of one file, in order. Value i is data[starts[i]] up to, not including, data[ends[i] - trim].
 * All bytes between the first value and the last may be read. */
typedef struct splitscan_batch {
    size_t count; /* at least 1 */
    const char *data;
    uint64_t offset; /* record i has the key offset + starts[i] */
    const uint32_t *starts;
    const uint32_t *ends;
    uint32_t trim;
    const char *path;
    size_t split; /* its index in the plan; 0 without one */
    bool is_live; /* from a pipe or the like: the next batch may be long in coming, so hold no output back */
} splitscan_batch;

/* The next batch, or NULL at the end and on failure, which `error` tells apart. The batch and its bytes are
 * valid until the next call that reads, starts or closes this reader. A failure repeats until the next start.
 * Only a read that ends with SPLITSCAN_OK vouches for its records: truncation and bad checksums show late. */
const splitscan_batch *splitscan_read(splitscan_reader *reader, splitscan_error *error);

static inline splitscan_record splitscan_batch_record(const splitscan_batch *batch, size_t index) {
    uint32_t start = batch->starts[(ptrdiff_t)index];
    splitscan_record record = {batch->data + start, batch->ends[(ptrdiff_t)index] - batch->trim - start,
                               batch->offset + start};
    return record;
}

typedef struct splitscan_pair {
    splitscan_record key;
    splitscan_record value;
} splitscan_pair;

/* Cuts a record at its first `separator`, as KeyValueTextInputFormat does with a tab. Without one, the record
 * is the key and the value is empty. Both point into the record, and each has its own offset. */
static inline splitscan_pair splitscan_key_value(splitscan_record record, char separator) {
    const char *found = (const char *)memchr(record.data, separator, record.length);
    size_t key_length = found ? (size_t)(found - record.data) : record.length;
    size_t before = found ? key_length + 1 : key_length;
    splitscan_pair pair = {{record.data, key_length, record.offset},
                           {record.data + before, record.length - before, record.offset + before}};
    return pair;
}

/* Keep an iterator in a local variable, so that the compiler can hold it in registers. */
typedef struct splitscan_iterator {
    splitscan_reader *reader;
    splitscan_error *error;
    splitscan_batch rest; /* the current batch, with its arrays moved to their ends */
    ptrdiff_t index;      /* counts up to 0, which makes the shortest loop */
} splitscan_iterator;

static inline splitscan_iterator splitscan_iterate(splitscan_reader *reader, splitscan_error *error) {
    splitscan_iterator iterator = {reader, error, {0, NULL, 0, NULL, NULL, 0, NULL, 0, false}, -1};
    return iterator;
}

/* The next record, valid until the next call. False at the end and on failure, as with splitscan_read(). */
static inline bool splitscan_next(splitscan_iterator *iterator, splitscan_record *record) {
    iterator->index++;
    if (__builtin_expect(iterator->index == 0, 0)) {
        const splitscan_batch *batch = splitscan_read(iterator->reader, iterator->error);
        iterator->index = batch ? -(ptrdiff_t)batch->count : -1;
        if (!batch)
            return false;
        iterator->rest = *batch;
        iterator->rest.starts += batch->count;
        iterator->rest.ends += batch->count;
    }
    *record = splitscan_batch_record(&iterator->rest, (size_t)iterator->index);
    return true;
}

typedef struct splitscan_progress {
    uint64_t bytes_done;  /* of the input as it is stored, so before decompression */
    uint64_t bytes_total; /* pipes count as 0 in both */
    uint64_t skipped;     /* records, for max_line_length */
} splitscan_progress;

/* How far the reader has come since it was last started. */
splitscan_progress splitscan_reader_progress(const splitscan_reader *reader);

/* What lies between the stored bytes of the reader's input and its text, outermost first: "gzip", or
 * "zstd+UTF-16". NULL where the stored bytes are the text. Valid from a start to the next read. */
const char *splitscan_reader_decoding(const splitscan_reader *reader);

/* The source that reads this input, which for "auto" depends on the input: a name from
 * splitscan_source_name(), or "memory". Valid likewise. */
const char *splitscan_reader_source(const splitscan_reader *reader);

/* With the option `header`: that of the file being read, whichever split of it the reader is on. NULL if the
 * file has none. Valid from a start to the first batch, and then as long as the latest batch. */
const splitscan_record *splitscan_reader_header(const splitscan_reader *reader);

/* ---- Parallel jobs ---- */

/* One thread of a job. A job cuts its input into tasks: runs of records in plan order, which may be parts
 * of a split or span several. A compressed file or a pipe is cut into tasks too. */
typedef struct splitscan_worker {
    void *context; /* the job's */
    void *state;   /* state_size bytes of this thread's own, zero at first */
} splitscan_worker;

/* Zero it, then set on_batch and whatever else you need. A callback that returns false cancels the job. */
typedef struct splitscan_job {
    void *context;
    size_t state_size;
    /* Runs on several threads at once. The batch is valid during the call. */
    bool (*on_batch)(splitscan_worker *worker, const splitscan_batch *batch);
    /* Runs after a task's last batch, and after the last batch of a file that failed. */
    bool (*on_task_end)(splitscan_worker *worker);
    /* Runs for each worker in turn, on the calling thread, once all have stopped, whatever the outcome. */
    void (*on_worker_end)(splitscan_worker *worker);
    /* Runs every few megabytes and at the end, on any thread but never on two at once. */
    bool (*on_progress)(void *context, const splitscan_progress *progress);
    /* Set this if you use splitscan_wait_turn(). Tasks are then small, and on a failure those before it
     * finish, so that what comes out is the same for any number of threads. */
    bool ordered;
    size_t first_split;
    size_t split_count; /* 0: all from first_split on */
    /* NULL: the first failure stops the job. Runs once for each file that fails, after on_task_end, perhaps
     * on several threads at once. Returning true goes on with the next file, and the job can end with
     * SPLITSCAN_OK. */
    bool (*on_failure)(splitscan_worker *worker, const splitscan_error *error);
    /* With the option `header`: runs before a task's first batch from each file that has a header, also if
     * no batch follows. So it may run several times for one file. */
    bool (*on_header)(splitscan_worker *worker, const char *path, const splitscan_record *header);

    uint64_t reserved[6]; /* zero: room for later fields */
} splitscan_job;

/* Runs the job over the plan's records on options->threads threads, the caller's among them, or on as many as
 * can be created. The first failure stops it. It opens each file once. Keys in a bzip2 file are true offsets
 * where the job covers the file from its start. `totals` may be NULL. */
splitscan_status splitscan_run(const splitscan_plan *plan, const splitscan_job *job,
                               const splitscan_options *options, splitscan_progress *totals,
                               splitscan_error *error);

/* In on_header, on_batch or on_task_end: waits until every earlier task has ended, so that what the worker
 * writes from now on comes in plan order. False if the job has stopped instead. */
bool splitscan_wait_turn(splitscan_worker *worker);

/* In on_batch or on_task_end: false if the file of the latest batch has been cut or written over, so that
 * bytes from it may be zeros or new text. That file then fails. To pass on only true bytes, copy them,
 * confirm, and then write the copy. It costs a system call. Files before that one are confirmed already. */
bool splitscan_confirm(splitscan_worker *worker);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
