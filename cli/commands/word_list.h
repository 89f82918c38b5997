/* Counts of words, sorted bytewise. */
#pragma once

#include "word_table.h"

typedef struct {
    word_entry *entries;
    size_t count;
} word_list;

/* Sums the tables, on as many threads. The list takes over their memory. */
word_list word_list_from_tables(word_table *tables, size_t count);
void word_list_free(word_list *list);
