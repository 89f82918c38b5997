/* Units and bounds. The programs and the Python module use this too. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/param.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define HUGE_PAGE (2 * MIB)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An end that is not known yet. It leaves room to add lengths without overflow. */
#define UNBOUNDED (INT64_MAX / 2)
