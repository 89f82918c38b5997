/* Libraries that few inputs need are loaded on first use. Linking one that is written in C++ would double the
 * start-up time of every program. */
#pragma once

#include "support/memory.h"

typedef struct {
    const char *name;
    void *slot; /* the address of a function pointer */
} lazy_function;

/* For a struct `library` with a pointer named like each function. */
#define LAZY_POINTER(function) __typeof__(function) *function // NOLINT(bugprone-macro-parentheses)
#define LAZY_FUNCTION(function)                                                                              \
    { #function, &library.function }

/* Fills the slots, unless that has been done. Fails with SPLITSCAN_ERROR_UNAVAILABLE. */
bool load_library(const char *file, const lazy_function *functions, size_t count, bool *loaded,
                  splitscan_error *error);
