/* The ceiling for compressed input: the decoder that the library uses, with nothing after it. */
#pragma once

#include "subjects/subject.h"

/* Decodes a whole file into one buffer, over and over, and verifies its checksums. Returns the size of the
 * text, or -1. */
typedef int64_t bare_decoder(const char *stored, size_t size, char *buffer, size_t buffer_size);
bare_decoder decode_with_isal, decode_with_zstd;

/* Adds a copy of `model`, whose workload is not plain text. */
void add_decoder_ceiling(subject_list *list, const subject *model);
