/* The table of keywords, and the checks of their values. */
#include "options.h"

#include "support/sizes.h"

typedef enum {
    FLAG,
    SIZE,
    POSITIVE_SIZE,
    THREADS,
    TEXT,
    BYTE,
    DELIMITER
} keyword_kind;

typedef struct {
    const char *name;
    keyword_kind kind;
    size_t offset;
} keyword;

#define KEYWORD(field, kind)                                                                                 \
    { #field, kind, offsetof(splitscan_options, field) }

static const keyword keywords[] = {
    KEYWORD(delimiter, DELIMITER),
    KEYWORD(max_line_length, POSITIVE_SIZE),
    KEYWORD(backend, TEXT),
    KEYWORD(codec, TEXT),
    KEYWORD(encoding, TEXT),
    KEYWORD(threads, THREADS),
    {"memory", POSITIVE_SIZE, offsetof(splitscan_options, memory_budget)},
    KEYWORD(record_start, TEXT),
    KEYWORD(record_length, POSITIVE_SIZE),
    KEYWORD(csv, FLAG),
    KEYWORD(separator, BYTE),
    KEYWORD(quote, BYTE),
    KEYWORD(escape, BYTE),
    KEYWORD(max_quoted_length, POSITIVE_SIZE),
    KEYWORD(skip, SIZE),
    KEYWORD(header, FLAG),
    KEYWORD(recursive, FLAG),
    KEYWORD(ignore_subdirs, FLAG),
    KEYWORD(min_split_size, SIZE),
    KEYWORD(max_split_size, POSITIVE_SIZE),
    KEYWORD(block_size, POSITIVE_SIZE),
    KEYWORD(combine, FLAG),
    KEYWORD(lines_per_split, POSITIVE_SIZE),
};

static bool refuse(PyObject *class, const keyword *key, const char *wanted, PyObject *value) {
    PyErr_Format(class, "%s must be %s, not %R", key->name, wanted, value);
    return false;
}

/* From an integer, or from a text such as "64M". */
static bool take_size(const keyword *key, PyObject *value, uint64_t *size) {
    bool is_size;
    if (PyBytes_Check(value)) {
        is_size = splitscan_parse_size(PyBytes_AsString(value), size);
    } else if (PyIndex_Check(value) && !PyBool_Check(value)) {
        int overflow;
        long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
        if (PyErr_Occurred())
            return false;
        is_size = number >= 0;
        *size = (uint64_t)number;
    } else {
        return refuse(PyExc_TypeError, key, "an int, or a str such as '64M'", value);
    }
    if (key->kind == THREADS && (!is_size || *size == 0 || *size > SPLITSCAN_MAX_THREADS))
        return refuse(PyExc_ValueError, key, "1 to " Py_STRINGIFY(SPLITSCAN_MAX_THREADS), value);
    if (!is_size || (key->kind == POSITIVE_SIZE && *size == 0))
        return refuse(PyExc_ValueError, key,
                      key->kind == SIZE ? "0 or more" : "1 or more, as in 4096 or '64M'", value);
    return true;
}

static bool take_text(const keyword *key, PyObject *value, splitscan_options *options, void *field) {
    if (!PyBytes_Check(value))
        return refuse(PyExc_TypeError, key, "str or bytes", value);
    const char *text = PyBytes_AsString(value);
    size_t length = (size_t)PyBytes_Size(value);
    if (key->kind == DELIMITER)
        options->delimiter_length = length;
    else if (strlen(text) != length)
        return refuse(PyExc_ValueError, key, "without NUL", value);
    if (key->kind != BYTE)
        *(const char **)field = text;
    else if (length == 1)
        *(char *)field = text[0];
    else
        return refuse(PyExc_ValueError, key, "one byte", value);
    return true;
}

static bool take_value(const keyword *key, PyObject *value, splitscan_options *options) {
    void *field = (char *)options + key->offset;
    uint64_t threads = 0;
    switch (key->kind) {
    case FLAG:
        /* header=0 means the opposite in pandas, so a number is not taken for a flag. */
        *(bool *)field = value == Py_True;
        return PyBool_Check(value) || refuse(PyExc_TypeError, key, "True or False", value);
    case SIZE:
    case POSITIVE_SIZE:
        return take_size(key, value, field);
    case THREADS:
        if (!take_size(key, value, &threads))
            return false;
        options->threads = (unsigned)threads;
        return true;
    default:
        return take_text(key, value, options, field);
    }
}

static const keyword *find_keyword(PyObject *name) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (PyUnicode_CompareWithASCIIString(name, keywords[i].name) == 0)
            return &keywords[i];
    PyErr_Format(PyExc_TypeError, "unknown option %R: see help(splitscan)", name);
    return NULL;
}

int convert_options(PyObject *given, void *target) {
    splitscan_options *options = target;
    *options = splitscan_default_options();
    options->never_map = true;
    PyObject *name, *value;
    for (Py_ssize_t position = 0; PyDict_Next(given, &position, &name, &value);) {
        const keyword *key = find_keyword(name);
        if (!key || (value != Py_None && !take_value(key, value, options)))
            return false;
    }
    return true;
}
