/* The library's errors as Python's exceptions. */
#pragma once

#include <Python.h>
#include <splitscan.h>

/* What follows the error's message: the keyword that its way out stands for. */
const char *remedy_of(const splitscan_error *error);

/* Raises it, unless an exception is set already, which is then its cause. Returns NULL. */
PyObject *raise_error(const splitscan_error *error);
