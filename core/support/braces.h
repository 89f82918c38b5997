/* Alternatives in braces, as in "*.{log,csv}". The programs use this too. */
#pragma once

#include <stddef.h>

#define MAX_ALTERNATIVES 10000

/* The first of the characters `wanted` that is neither escaped nor inside braces, or else the closing NUL. */
const char *braces_find(const char *text, const char *wanted);

typedef struct {
    char **items;
    size_t count;
    size_t steps; /* of expansion so far */
} alternative_list;

typedef enum {
    BRACES_EXPANDED,
    BRACES_TOO_MANY,
    BRACES_OUT_OF_MEMORY
} braces_outcome;

/* Adds every pattern that this one stands for. From a brace that is never closed, the rest is plain text. */
braces_outcome braces_expand(const char *pattern, alternative_list *list);
void alternatives_free(alternative_list *list);
