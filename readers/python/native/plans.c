/* Making, selecting from, saving and loading plans. */
#include "plans.h"

#include "errors.h"
#include "options.h"
#include "support/array.h"
#include "support/path_filter.h"
#include "unlocked.h"

#define CAPSULE_NAME "splitscan.plan"

static void free_capsule(PyObject *capsule) {
    splitscan_plan_free(PyCapsule_GetPointer(capsule, CAPSULE_NAME));
}

/* Takes over the plan. */
static PyObject *wrap_plan(splitscan_plan *plan) {
    PyObject *capsule = PyCapsule_New(plan, CAPSULE_NAME, free_capsule);
    if (!capsule)
        splitscan_plan_free(plan);
    return capsule;
}

/* Takes over the item, which may be NULL. On failure the list is freed, and NULL. */
static void append_new(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static bool add_split(splitscan_span **spans, size_t *count, PyObject *number) {
    size_t split = PyLong_AsSize_t(number);
    splitscan_span *span = PyErr_Occurred() ? NULL : ARRAY_APPEND(*spans, *count);
    if (span)
        *span = (splitscan_span){split, 1};
    else if (!PyErr_Occurred())
        PyErr_NoMemory();
    return span;
}

splitscan_plan *plan_of_selection(PyObject *selection) {
    PyObject *capsule, *numbers;
    if (!PyArg_ParseTuple(selection, "OO", &capsule, &numbers))
        return NULL;
    const splitscan_plan *whole = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    PyObject *iterator = whole ? PyObject_GetIter(numbers) : NULL;
    if (!iterator)
        return NULL;
    splitscan_span *spans = NULL;
    size_t count = 0;
    for (PyObject *number; !PyErr_Occurred() && (number = PyIter_Next(iterator)); Py_DECREF(number))
        add_split(&spans, &count, number);
    Py_DECREF(iterator);
    splitscan_error error;
    splitscan_plan *plan = PyErr_Occurred() ? NULL : splitscan_plan_select(whole, spans, count, &error);
    free(spans);
    if (!plan)
        raise_error(&error);
    return plan;
}

typedef struct {
    unlocked_call call; /* first, as is_cancelled has the same context */
    alternative_list includes;
    alternative_list excludes;
} listing;

static glob_list as_globs(alternative_list list) {
    return (glob_list){(const char *const *)list.items, list.count};
}

/* It also ends a long listing after Ctrl-C. */
static bool keeps_path(void *context, const char *path, bool is_directory) {
    const listing *self = context;
    return !call_is_cancelled(context) &&
           filter_keeps(as_globs(self->includes), as_globs(self->excludes), path, is_directory);
}

static bool never(void *context, const char *path) {
    (void)context, (void)path;
    return false;
}

/* The strings of a list of bytes, in an array for the caller to free. */
static const char **strings_of(PyObject *list) {
    Py_ssize_t count = PyList_Size(list);
    char **strings = calloc((size_t)count + 1, sizeof *strings);
    if (!strings)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; strings && i < count; i++) {
        if (PyBytes_AsStringAndSize(PyList_GetItem(list, i), &strings[i], NULL) < 0) {
            free(strings);
            return NULL;
        }
    }
    return (const char **)strings;
}

static bool expand_patterns(PyObject *list, alternative_list *globs) {
    const char **patterns = strings_of(list);
    braces_outcome outcome = BRACES_EXPANDED;
    for (size_t i = 0; patterns && patterns[i] && outcome == BRACES_EXPANDED; i++)
        outcome = filter_expand(patterns[i], globs);
    free(patterns);
    if (outcome == BRACES_TOO_MANY)
        PyErr_Format(PyExc_ValueError, "include and exclude are limited to %d alternatives",
                     MAX_ALTERNATIVES);
    else if (outcome == BRACES_OUT_OF_MEMORY)
        PyErr_NoMemory();
    return !PyErr_Occurred();
}

static splitscan_plan *list_paths(PyObject *list, const splitscan_options *options, unlocked_call *call) {
    const char **paths = strings_of(list);
    if (!paths)
        return NULL;
    size_t count = (size_t)PyList_Size(list);
    splitscan_error error;
    call_begin_unlocked(call);
    splitscan_plan *plan = splitscan_plan_paths(paths, count, options, &error);
    call_end(call);
    free(paths);
    if (plan && !call->is_interrupted)
        return plan;
    splitscan_plan_free(plan);
    raise_error(&error);
    return NULL;
}

static PyObject *list_empty_inputs(const splitscan_plan *plan) {
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && splitscan_plan_empty_input(plan, i); i++)
        append_new(&names, PyUnicode_DecodeFSDefault(splitscan_plan_empty_input(plan, i)));
    return names;
}

PyObject *make_plan(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *paths, *includes, *excludes;
    splitscan_options options;
    int no_split;
    if (!PyArg_ParseTuple(arguments, "O!O&O!O!p", &PyList_Type, &paths, convert_options, &options,
                          &PyList_Type, &includes, &PyList_Type, &excludes, &no_split))
        return NULL;
    listing context = {0};
    options.context = &context;
    options.filter = keeps_path;
    options.is_cancelled = call_is_cancelled;
    options.is_splittable = no_split ? never : NULL;
    bool has_filters =
        expand_patterns(includes, &context.includes) && expand_patterns(excludes, &context.excludes);
    splitscan_plan *plan = has_filters ? list_paths(paths, &options, &context.call) : NULL;
    alternatives_free(&context.includes);
    alternatives_free(&context.excludes);
    PyObject *capsule = plan ? wrap_plan(plan) : NULL;
    if (!capsule)
        return NULL;
    return Py_BuildValue("NnN", capsule, (Py_ssize_t)splitscan_plan_split_count(plan),
                         list_empty_inputs(plan));
}

static bool write_line(void *file, const char *line, size_t length) {
    return fwrite(line, 1, length, file) == length;
}

static PyObject *save_to_bytes(const splitscan_plan *plan, const splitscan_options *options) {
    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    if (!file)
        return PyErr_NoMemory();
    splitscan_error error;
    PyThreadState *state = PyEval_SaveThread();
    splitscan_plan_save(plan, options, write_line, file, &error);
    PyEval_RestoreThread(state);
    bool is_written = fclose(file) == 0 && error.status != SPLITSCAN_CANCELLED;
    PyObject *saved = !is_written    ? PyErr_NoMemory()
                      : error.status ? raise_error(&error)
                                     : PyBytes_FromStringAndSize(text, (Py_ssize_t)length);
    free(text);
    return saved;
}

PyObject *save_plan(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *selection;
    splitscan_options options;
    if (!PyArg_ParseTuple(arguments, "OO&", &selection, convert_options, &options))
        return NULL;
    splitscan_plan *plan = plan_of_selection(selection);
    PyObject *saved = plan ? save_to_bytes(plan, &options) : NULL;
    splitscan_plan_free(plan);
    return saved;
}

PyObject *parse_plan(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *text;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(arguments, "y#", &text, &length))
        return NULL;
    splitscan_options options = splitscan_default_options();
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_parse(text, (size_t)length, &options, &error);
    return plan ? wrap_plan(plan) : raise_error(&error);
}

static PyObject *list_splits(const splitscan_plan *plan) {
    PyObject *numbers = PyList_New(0);
    for (size_t split = splitscan_plan_next_split(plan, 0);
         numbers && split < splitscan_plan_split_count(plan);
         split = splitscan_plan_next_split(plan, split + 1))
        append_new(&numbers, PyLong_FromSize_t(split));
    return numbers;
}

PyObject *shard_plan(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *selection;
    Py_ssize_t index, count;
    splitscan_plan *plan =
        PyArg_ParseTuple(arguments, "Onn", &selection, &index, &count) ? plan_of_selection(selection) : NULL;
    if (!plan)
        return NULL;
    splitscan_error error;
    splitscan_plan *shard = splitscan_plan_shard(plan, (size_t)index, (size_t)count, &error);
    PyObject *numbers = shard ? list_splits(shard) : raise_error(&error);
    splitscan_plan_free(shard);
    splitscan_plan_free(plan);
    return numbers;
}

PyObject *list_ranges(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule;
    Py_ssize_t split;
    const splitscan_plan *plan = PyArg_ParseTuple(arguments, "On", &capsule, &split)
                                     ? PyCapsule_GetPointer(capsule, CAPSULE_NAME)
                                     : NULL;
    PyObject *ranges = plan ? PyList_New(0) : NULL;
    for (size_t i = 0; ranges && i < splitscan_plan_range_count(plan, (size_t)split); i++) {
        splitscan_range range = splitscan_plan_range(plan, (size_t)split, i);
        append_new(&ranges, Py_BuildValue("NLL", PyUnicode_DecodeFSDefault(range.path),
                                          (long long)range.start, (long long)range.length));
    }
    return ranges;
}
