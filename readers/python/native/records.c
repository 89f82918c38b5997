/* Taking a reader through the splits, and making objects of its records. */
#include "records.h"

#include "errors.h"
#include "options.h"
#include "plans.h"
#include "unlocked.h"

typedef struct {
    PyObject_HEAD splitscan_batch batch;
    size_t index;  /* of its next record */
    bool is_plain; /* items are bytes, and nothing else */
    bool with_path;
    bool with_offset;
    char *errors; /* the handler for decoding, or NULL for bytes */

    splitscan_plan *plan;
    splitscan_reader *reader; /* NULL once it has ended or is closed */
    size_t next_split;
    bool is_started; /* on a split that has not ended */
    bool is_busy;    /* in a call that may release the GIL */
    bool is_closed;
    uint64_t skipped; /* in the splits that have ended */
    unlocked_call call;

    PyObject *path; /* of the latest batch */
    PyObject *header;
} records;

static PyObject *new_value(const records *self, splitscan_record record) {
    if (!self->errors)
        return PyBytes_FromStringAndSize(record.data, (Py_ssize_t)record.length);
    PyObject *value = PyUnicode_DecodeUTF8(record.data, (Py_ssize_t)record.length, self->errors);
    if (value || !PyErr_ExceptionMatches(PyExc_UnicodeDecodeError))
        return value;
    PyObject *class, *exception, *traceback;
    PyErr_Fetch(&class, &exception, &traceback);
    PyErr_NormalizeException(&class, &exception, &traceback);
    PyObject *reason =
        PyUnicode_FromFormat("%S: the record at offset %llu is not valid UTF-8 (errors=\"replace\" or "
                             "encoding=...)",
                             self->path, (unsigned long long)record.offset);
    if (reason)
        PyObject_SetAttrString(exception, "reason", reason);
    Py_XDECREF(reason);
    PyErr_Restore(class, exception, traceback);
    return NULL;
}

static PyObject *new_item(const records *self, splitscan_record record) {
    PyObject *value = new_value(self, record);
    if (!value || (!self->with_path && !self->with_offset))
        return value;
    PyObject *offset = self->with_offset ? PyLong_FromLongLong((long long)record.offset) : NULL;
    PyObject *item = !self->with_offset ? PyTuple_Pack(2, self->path, value)
                     : !offset          ? NULL
                     : self->with_path  ? PyTuple_Pack(3, self->path, offset, value)
                                        : PyTuple_Pack(2, offset, value);
    Py_XDECREF(offset);
    Py_DECREF(value);
    return item;
}

static bool replace(PyObject **field, PyObject *value) {
    if (!value)
        return false;
    Py_XDECREF(*field);
    *field = value;
    return true;
}

/* Takes the path and the header of the file that the reader has come to. */
static bool note_file(records *self, const char *path) {
    const splitscan_record *header = splitscan_reader_header(self->reader);
    self->batch.path = NULL;
    if (!replace(&self->path, PyUnicode_DecodeFSDefault(path)) ||
        !replace(&self->header, header ? new_value(self, *header) : Py_NewRef(Py_None)))
        return false;
    self->batch.path = path;
    return true;
}

static void stop(records *self) {
    splitscan_close(self->reader);
    splitscan_plan_free(self->plan);
    self->reader = NULL;
    self->plan = NULL;
    self->is_started = false;
    self->index = self->batch.count = 0;
}

/* Stops if there is none. */
static bool start_next_split(records *self) {
    size_t split = splitscan_plan_next_split(self->plan, self->next_split);
    if (split == splitscan_plan_split_count(self->plan)) {
        stop(self);
        return true;
    }
    splitscan_error error;
    call_begin_unlocked(&self->call);
    splitscan_start_split(self->reader, self->plan, split, &error);
    call_end(&self->call);
    self->next_split = split + 1;
    self->is_started = true;
    if (error.status)
        return raise_error(&error);
    return note_file(self, splitscan_plan_range(self->plan, split, 0).path);
}

/* Leaves no record to take at the end of a split. */
static bool read_batch(records *self) {
    splitscan_error error;
    call_begin(&self->call);
    const splitscan_batch *batch = splitscan_read(self->reader, &error);
    call_end(&self->call);
    if (error.status)
        return raise_error(&error);
    if (!batch) {
        self->skipped += splitscan_reader_progress(self->reader).skipped;
        self->is_started = false;
        return true;
    }
    bool is_noted = batch->path == self->batch.path || note_file(self, batch->path);
    self->batch = *batch;
    self->index = 0;
    return is_noted;
}

static bool check_idle(const records *self) {
    if (self->is_busy)
        PyErr_SetString(PyExc_ValueError, "the records are being read already: give each thread an iterator");
    return !self->is_busy;
}

/* Runs one of the two steps above. */
static bool take_step(records *self, bool (*step)(records *)) {
    if (!check_idle(self))
        return false;
    self->is_busy = true;
    bool fine = step(self);
    self->is_busy = false;
    return fine;
}

/* False at the end, and with an exception. */
static __attribute__((noinline)) bool refill(records *self) {
    if (self->is_closed) {
        PyErr_SetString(PyExc_ValueError, "the records are closed");
        return false;
    }
    /* A loop in C, as in list(), would not look for Ctrl-C by itself. */
    while (self->reader && self->index == self->batch.count)
        if (PyErr_CheckSignals() < 0 ||
            (self->reader && !take_step(self, self->is_started ? read_batch : start_next_split)))
            return false;
    return self->reader;
}

static PyObject *next_item(PyObject *object) {
    records *self = (records *)object;
    if (self->index == self->batch.count && !refill(self))
        return NULL;
    splitscan_record record = splitscan_batch_record(&self->batch, self->index++);
    return self->is_plain ? PyBytes_FromStringAndSize(record.data, (Py_ssize_t)record.length)
                          : new_item(self, record);
}

static PyObject *get_header(PyObject *object, void *closure) {
    (void)closure;
    records *self = (records *)object;
    bool is_before_first = !self->header && self->reader && self->index == self->batch.count;
    if (is_before_first && !take_step(self, self->is_started ? read_batch : start_next_split))
        return NULL;
    return Py_NewRef(self->header ? self->header : Py_None);
}

static PyObject *get_skipped(PyObject *object, void *closure) {
    (void)closure;
    const records *self = (records *)object;
    if (!check_idle(self))
        return NULL;
    return PyLong_FromUnsignedLongLong(
        self->skipped + (self->is_started ? splitscan_reader_progress(self->reader).skipped : 0));
}

static PyObject *close_records(PyObject *object, PyObject *unused) {
    (void)unused;
    records *self = (records *)object;
    if (!check_idle(self))
        return NULL;
    self->is_closed = true;
    stop(self);
    Py_RETURN_NONE;
}

static PyObject *enter(PyObject *self, PyObject *unused) {
    (void)unused;
    return Py_NewRef(self);
}

static void destroy(PyObject *object) {
    records *self = (records *)object;
    PyTypeObject *type = Py_TYPE(object);
    stop(self);
    free(self->errors);
    Py_XDECREF(self->path);
    Py_XDECREF(self->header);
    PyObject_Free(object);
    Py_DECREF(type);
}

static bool set_up(records *self, PyObject *arguments) {
    PyObject *selection;
    splitscan_options options;
    const char *errors;
    int with_path, with_offset;
    if (!PyArg_ParseTuple(arguments, "OO&zpp", &selection, convert_options, &options, &errors, &with_path,
                          &with_offset))
        return false;
    self->with_path = with_path;
    self->with_offset = with_offset;
    self->is_plain = !errors && !with_path && !with_offset;
    if (errors && !(self->errors = strdup(errors)))
        return PyErr_NoMemory();
    self->plan = plan_of_selection(selection);
    if (!self->plan)
        return false;
    options.is_cancelled = call_is_cancelled;
    options.context = &self->call;
    splitscan_error error;
    self->reader = splitscan_reader_new(&options, &error);
    return self->reader || raise_error(&error);
}

static PyObject *create(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    PyObject *self = PyType_GenericAlloc(type, 0);
    if (self && !set_up((records *)self, arguments))
        Py_CLEAR(self);
    return self;
}

static PyMethodDef methods[] = {
    {"close", close_records, METH_NOARGS, "close($self, /)\n--\n\nCloses the file before its end."},
    {"__enter__", enter, METH_NOARGS, NULL},
    {"__exit__", close_records, METH_VARARGS, NULL},
    {"__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL},
    {0},
};

static PyGetSetDef properties[] = {
    {"header", get_header,
     .doc = "With header=True: that of the latest record's file, or at first of the first file."},
    {"skipped", get_skipped, .doc = "How many records max_line_length has left out so far."},
    {0},
};

static PyType_Slot slots[] = {
    {Py_tp_doc, "The iterator that records() returns."},
    {Py_tp_new, create},
    {Py_tp_dealloc, destroy},
    {Py_tp_iter, PyObject_SelfIter},
    {Py_tp_iternext, next_item},
    {Py_tp_methods, methods},
    {Py_tp_getset, properties},
    {0},
};

PyType_Spec records_type = {"splitscan.Records", sizeof(records), 0, Py_TPFLAGS_DEFAULT, slots};
