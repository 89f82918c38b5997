/* A stream around the library's. It owns the plan, answers Ctrl-C, and names the keyword that is the way out
 * of an error. A consumer may call it on any thread, with the GIL or without. */
#include "stream.h"

#include "errors.h"
#include "options.h"
#include "plans.h"
#include "unlocked.h"

#include <splitscan_arrow.h>

#define CAPSULE_NAME "arrow_array_stream"

typedef struct {
    struct ArrowArrayStream inner;
    splitscan_plan *plan;
    int64_t next_check;
    bool came_with_gil; /* the latest call of get_next() that was looked at */
    char message[2 * sizeof(splitscan_error)];
} python_stream;

static python_stream *state_of(const struct ArrowArrayStream *stream) {
    return stream->private_data;
}

static int raise_again(void *exception) {
    PyErr_SetObject((PyObject *)Py_TYPE((PyObject *)exception), exception);
    Py_DECREF(exception);
    return -1;
}

/* No exception passes through the consumer. So what a handler raises waits for the next Python code. */
static bool is_interrupted(void *context) {
    python_stream *self = context;
    if (!PyGILState_GetThisThreadState() || !is_check_due(&self->next_check))
        return false;
    PyGILState_STATE state = PyGILState_Ensure();
    bool has_raised = PyErr_CheckSignals() < 0;
    if (has_raised) {
        PyObject *class, *exception, *traceback;
        PyErr_Fetch(&class, &exception, &traceback);
        PyErr_NormalizeException(&class, &exception, &traceback);
        if (Py_AddPendingCall(raise_again, exception) < 0)
            Py_DECREF(exception);
        Py_XDECREF(class);
        Py_XDECREF(traceback);
    }
    PyGILState_Release(state);
    return has_raised;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
    struct ArrowArrayStream *inner = &state_of(stream)->inner;
    return inner->get_schema(inner, schema);
}

/* The stable ABI tells whether a thread has the GIL only by taking it, which may be slow. So a consumer that
 * once came without it is trusted to go on so. */
static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array) {
    python_stream *self = state_of(stream);
    if (!self->came_with_gil || !PyGILState_GetThisThreadState())
        return self->inner.get_next(&self->inner, array);
    PyGILState_STATE state = PyGILState_Ensure();
    self->came_with_gil = state == PyGILState_LOCKED;
    PyThreadState *thread = PyEval_SaveThread();
    int failure = self->inner.get_next(&self->inner, array);
    PyEval_RestoreThread(thread);
    PyGILState_Release(state);
    return failure;
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    python_stream *self = state_of(stream);
    const char *message = self->inner.get_last_error(&self->inner);
    if (!message)
        return NULL;
    snprintf(self->message, sizeof self->message, "%s%s", message,
             remedy_of(splitscan_arrow_error(&self->inner)));
    return self->message;
}

static void release(struct ArrowArrayStream *stream) {
    python_stream *self = state_of(stream);
    if (self->inner.release)
        self->inner.release(&self->inner);
    splitscan_plan_free(self->plan);
    free(self);
    stream->release = NULL;
}

/* A consumer that has taken the stream leaves it released. */
static void free_stream(struct ArrowArrayStream *stream) {
    if (stream->release)
        stream->release(stream);
    free(stream);
}

static void free_capsule(PyObject *capsule) {
    free_stream(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

static bool open_inner(python_stream *self, PyObject *arguments) {
    PyObject *selection;
    splitscan_options options;
    int binary, with_path, with_offset;
    if (!PyArg_ParseTuple(arguments, "OO&ppp", &selection, convert_options, &options, &binary, &with_path,
                          &with_offset))
        return false;
    self->plan = plan_of_selection(selection);
    if (!self->plan)
        return false;
    self->came_with_gil = true;
    options.is_cancelled = is_interrupted;
    options.context = self;
    unsigned flags = (binary ? SPLITSCAN_ARROW_BINARY : 0U) | (with_path ? SPLITSCAN_ARROW_PATH : 0U) |
                     (with_offset ? SPLITSCAN_ARROW_OFFSET : 0U);
    splitscan_error error;
    return splitscan_arrow_stream(self->plan, &options, flags, &self->inner, &error) == SPLITSCAN_OK ||
           raise_error(&error);
}

PyObject *make_stream(PyObject *module, PyObject *arguments) {
    (void)module;
    struct ArrowArrayStream *stream = malloc(sizeof *stream);
    python_stream *self = stream ? calloc(1, sizeof *self) : NULL;
    if (!self) {
        free(stream);
        return PyErr_NoMemory();
    }
    *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, self};
    PyObject *capsule =
        open_inner(self, arguments) ? PyCapsule_New(stream, CAPSULE_NAME, free_capsule) : NULL;
    if (!capsule)
        free_stream(stream);
    return capsule;
}
