/* The iterator over the records of some splits. It reads on the caller's thread. */
#pragma once

#include <Python.h>

extern PyType_Spec records_type;
