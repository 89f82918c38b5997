/* Choosing the exception, and naming the way out. */
#include "errors.h"

const char *remedy_of(const splitscan_error *error) {
    switch (error->remedy) {
    case SPLITSCAN_REMEDY_NONE:
        break;
    case SPLITSCAN_REMEDY_NO_CODEC:
        return " (codec=\"none\")";
    case SPLITSCAN_REMEDY_DEFLATE:
        return " (codec=\"deflate\")";
    case SPLITSCAN_REMEDY_SUBDIRECTORIES:
        return " (recursive=True or ignore_subdirs=True)";
    case SPLITSCAN_REMEDY_MAX_LINE_LENGTH:
        return " (max_line_length=...)";
    case SPLITSCAN_REMEDY_MAX_QUOTED_LENGTH:
        return " (max_quoted_length=...)";
    case SPLITSCAN_REMEDY_ESCAPE:
        return " (escape=...)";
    case SPLITSCAN_REMEDY_BINARY:
        return " (binary=True or encoding=...)";
    }
    return "";
}

static PyObject *class_of(splitscan_status status) {
    switch (status) {
    case SPLITSCAN_ERROR_ARGUMENT:
    case SPLITSCAN_ERROR_DATA:
    case SPLITSCAN_ERROR_LIMIT:
        return PyExc_ValueError;
    case SPLITSCAN_ERROR_IO:
    case SPLITSCAN_ERROR_CHANGED:
        return PyExc_OSError;
    case SPLITSCAN_ERROR_MEMORY:
        return PyExc_MemoryError;
    default:
        return PyExc_RuntimeError;
    }
}

PyObject *raise_error(const splitscan_error *error) {
    if (PyErr_Occurred())
        return NULL;
    char text[2 * sizeof error->message];
    int length = snprintf(text, sizeof text, "%s%s", error->message, remedy_of(error));
    PyObject *message = PyUnicode_DecodeUTF8(text, length, "backslashreplace");
    int number = error->remedy == SPLITSCAN_REMEDY_SUBDIRECTORIES ? EISDIR : error->system_error;
    /* Given a number, OSError makes the subclass for it. */
    PyObject *arguments = error->status == SPLITSCAN_ERROR_IO && number ? Py_BuildValue("iN", number, message)
                                                                        : Py_BuildValue("(N)", message);
    if (arguments)
        PyErr_SetObject(class_of(error->status), arguments);
    Py_XDECREF(arguments);
    return NULL;
}
