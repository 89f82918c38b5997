/* Texts that live until the page is written, so that cells can be formatted in place. */
#pragma once

#include <stdint.h>

#include "common/memory.h"

/* Takes over the text. */
const char *kept(char *text);
void free_kept_texts(void);
#define TEXT(...) kept(format_text(__VA_ARGS__))

/* As "1.5 MiB", and kept. */
const char *size_text(uint64_t bytes);
