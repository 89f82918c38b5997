/* The public stream: it starts the producer on a thread of its own, and hands out what that has queued. */
#include "export.h"
#include "plugin/options.h"
#include "producer.h"
#include "utf8.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ALL_FLAGS (SPLITSCAN_ARROW_BINARY | SPLITSCAN_ARROW_OFFSET | SPLITSCAN_ARROW_PATH)

typedef struct {
    batch_producer producer;
    char *strings; /* of its options */
    pid_t process; /* that started the thread, or 0 */
    pthread_t thread;
    splitscan_error error;
    char message[sizeof(splitscan_error)]; /* that of the error, as UTF-8 */
} arrow_stream;

static int errno_of(const splitscan_error *error) {
    switch (error->status) {
    case SPLITSCAN_OK:
        return 0;
    case SPLITSCAN_ERROR_ARGUMENT:
    case SPLITSCAN_ERROR_DATA:
    case SPLITSCAN_ERROR_LIMIT:
        return EINVAL;
    case SPLITSCAN_ERROR_UNAVAILABLE:
        return ENOSYS;
    case SPLITSCAN_ERROR_MEMORY:
        return ENOMEM;
    case SPLITSCAN_CANCELLED:
        return ECANCELED;
    default:
        return error->system_error ? error->system_error : EIO;
    }
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
    arrow_stream *self = stream->private_data;
    return export_schema(self->producer.flags, schema, &self->error) ? 0 : errno_of(&self->error);
}

static bool start(arrow_stream *self, splitscan_error *error) {
    batch_store *store = self->producer.store = store_new(error);
    if (!store)
        return false;
    int failure = pthread_create(&self->thread, NULL, produce_batches, &self->producer);
    if (failure) {
        store_close(store);
        return FAIL_ERRNO(error, failure, "cannot start a thread");
    }
    self->process = getpid();
    return true;
}

/* Leaves the list empty at the end. */
static bool take_batches(arrow_stream *self, batch_list *batches, splitscan_error *error) {
    if (!self->process && !start(self, error))
        return false;
    if (self->process != getpid())
        return FAIL(error, ARGUMENT, "the stream was started before fork(): make a new one in the child");
    const splitscan_options *options = &self->producer.options;
    while (STAILQ_EMPTY(batches)) {
        if (options->is_cancelled && options->is_cancelled(options->context)) {
            batch_queue_abandon(&self->producer.queue);
            return FAIL_CANCELLED(error);
        }
        if (!batch_queue_take(&self->producer.queue, batches)) {
            *error = self->producer.queue.outcome;
            break;
        }
    }
    return error->status == SPLITSCAN_OK;
}

/* Joins the batches into the first, and moves that from the list to the array. */
static void export_as_one(arrow_stream *self, batch_list *batches, struct ArrowArray *array) {
    arrow_batch *first = STAILQ_FIRST(batches);
    for (arrow_batch *next = first; (next = STAILQ_NEXT(next, link));)
        if (!batch_append(first, next, &self->error))
            return;
    if (export_batch(self->producer.flags, first, array, &self->error))
        STAILQ_REMOVE_HEAD(batches, link);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array) {
    arrow_stream *self = stream->private_data;
    batch_list batches = STAILQ_HEAD_INITIALIZER(batches);
    *array = (struct ArrowArray){0};
    if (!self->error.status && take_batches(self, &batches, &self->error) && !STAILQ_EMPTY(&batches))
        export_as_one(self, &batches, array);
    batches_release(&batches);
    return errno_of(&self->error);
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    arrow_stream *self = stream->private_data;
    return self->error.status ? utf8_escape(self->message, sizeof self->message, self->error.message) : NULL;
}

static void release(struct ArrowArrayStream *stream) {
    arrow_stream *self = stream->private_data;
    stream->release = NULL;
    /* A forked child has none of the threads, which may have left anything half done. */
    if (self->process && self->process != getpid())
        return;
    if (self->process) {
        batch_queue_abandon(&self->producer.queue);
        pthread_join(self->thread, NULL);
        store_close(self->producer.store);
    }
    batch_queue_destroy(&self->producer.queue);
    free(self->strings);
    free(self);
}

/* Points the options that reading uses to copies of their strings, in one allocation, which it returns. */
static char *copy_strings(splitscan_options *options, splitscan_error *error) {
    const char **texts[] = {&options->backend, &options->codec, &options->encoding, &options->record_start};
    size_t size = options->delimiter ? options->delimiter_length : 0;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    char *strings = allocate(size, 1, error);
    if (!strings)
        return NULL;
    char *next = strings;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (*texts[i]) {
            *texts[i] = memcpy(next, *texts[i], strlen(*texts[i]) + 1);
            next += strlen(next) + 1;
        }
    }
    if (options->delimiter)
        options->delimiter = memcpy(next, options->delimiter, options->delimiter_length);
    return strings;
}

static bool check_request(const splitscan_options *options, unsigned flags, splitscan_error *error) {
    if (flags & ~(unsigned)ALL_FLAGS)
        return FAIL(error, ARGUMENT, "unknown flags %#x: use a newer library than " SPLITSCAN_VERSION, flags);
    bool has_strings = !(flags & SPLITSCAN_ARROW_BINARY) || (flags & SPLITSCAN_ARROW_PATH);
    splitscan_backend_info backend;
    return splitscan_backend_probe(options, &backend, error) == SPLITSCAN_OK &&
           (!has_strings || utf8_load(error));
}

splitscan_status splitscan_arrow_stream(const splitscan_plan *plan, const splitscan_options *options,
                                        unsigned flags, struct ArrowArrayStream *stream,
                                        splitscan_error *error) {
    *stream = (struct ArrowArrayStream){0};
    splitscan_options chosen;
    if (!options_take(options, &chosen, error) || !check_request(&chosen, flags, error))
        return error->status;
    char *strings = copy_strings(&chosen, error);
    arrow_stream *self = strings ? allocate(1, sizeof *self, error) : NULL;
    if (!self) {
        free(strings);
        return error->status;
    }
    self->strings = strings;
    self->producer = (batch_producer){.plan = plan, .options = chosen, .flags = flags};
    batch_queue_init(&self->producer.queue);
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, self};
    return SPLITSCAN_OK;
}

const splitscan_error *splitscan_arrow_error(const struct ArrowArrayStream *stream) {
    return &((const arrow_stream *)stream->private_data)->error;
}
