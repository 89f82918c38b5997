/* The library's options, from a dict of keywords. */
#pragma once

#include <Python.h>
#include <splitscan.h>

/* A converter for "O&", into a splitscan_options. Texts must be bytes, and the options point into them. */
int convert_options(PyObject *keywords, void *options);
