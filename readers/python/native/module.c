/* The module splitscan._native. */
#include "plans.h"
#include "records.h"
#include "stream.h"

static PyMethodDef functions[] = {
    {"make_plan", make_plan, METH_VARARGS, NULL},
    {"save_plan", save_plan, METH_VARARGS, NULL},
    {"parse_plan", parse_plan, METH_VARARGS, NULL},
    {"shard_plan", shard_plan, METH_VARARGS, NULL},
    {"list_ranges", list_ranges, METH_VARARGS, NULL},
    {"make_stream", make_stream, METH_VARARGS, NULL},
    {0},
};

static int fill_module(PyObject *module) {
    PyObject *type = PyType_FromSpec(&records_type);
    int result = PyModule_AddObjectRef(module, "Records", type);
    Py_XDECREF(type);
    return result < 0 ? result : PyModule_AddStringConstant(module, "version", splitscan_version());
}

static PyModuleDef_Slot slots[] = {{Py_mod_exec, fill_module}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "splitscan._native", .m_methods = functions,
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__native(void); // NOLINT(bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__native(void) {
    return PyModuleDef_Init(&definition);
}
