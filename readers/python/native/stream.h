/* The library's Arrow stream, in the capsule that Arrow's consumers take. */
#pragma once

#include <Python.h>

/* The module's function. _native.pyi describes it. */
PyObject *make_stream(PyObject *module, PyObject *arguments);
