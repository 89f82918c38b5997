/* Allocations, texts and lists. */
#pragma once

#include "support/array.h"

/* These end the program when memory runs out. */
void *checked(void *allocation) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Adds a zeroed item to a growing array and returns it. */
#define APPEND(items, count) ((__typeof__(items))checked(ARRAY_APPEND(items, count)))

typedef struct {
    const char **items;
    size_t count;
} text_list;

/* For a list that owns its strings. */
void free_texts(text_list *list);
