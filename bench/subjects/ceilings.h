/* The ceilings: what the hardware allows. */
#pragma once

#include "subjects/subject.h"

/* Adds copies of `model`. */
void add_ceilings(subject_list *list, const subject *model);

/* Loads every byte of a text that is aligned to 32 bytes. */
void load_bytes(const char *text, size_t size);
