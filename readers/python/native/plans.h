/* Plans, which Python holds in capsules. A selection is a tuple of such a capsule and some of its splits'
 * numbers. */
#pragma once

#include <Python.h>
#include <splitscan.h>

/* A plan of the selection's splits, for the caller to free. NULL with an exception on failure. */
splitscan_plan *plan_of_selection(PyObject *selection);

/* The module's functions. _native.pyi describes them. */
PyObject *make_plan(PyObject *module, PyObject *arguments);
PyObject *save_plan(PyObject *module, PyObject *arguments);
PyObject *parse_plan(PyObject *module, PyObject *arguments);
PyObject *shard_plan(PyObject *module, PyObject *arguments);
PyObject *list_ranges(PyObject *module, PyObject *arguments);
