/* Counts of words, sorted bytewise. */
#pragma once

#include "word_table.h"

/* Sums the tables, on as many threads, and frees them. `take` gets each word in turn, on the calling thread.
 */
void word_tables_sum(word_table *tables, size_t count, void (*take)(const word_entry *word));
