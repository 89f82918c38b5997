/* Turns a request back into the arguments that both programs take. The lists own their texts. */
#pragma once

#include "common/inputs.h"

#define ADD_ARGUMENT(list, ...) (*APPEND((list)->items, (list)->count) = format_text(__VA_ARGS__))

void add_each(text_list *arguments, const char *prefix, const text_list *values);

/* What the records are: nothing for plain lines. */
void add_record_arguments(text_list *arguments, const splitscan_options *options);
/* Which files a path stands for. */
void add_listing_arguments(text_list *arguments, const input_request *inputs);

/* A text to free, which a shell reads as these words. */
char *shell_words(const text_list *words);
/* The record arguments as such a text. */
char *record_options_text(const splitscan_options *options);
