/* The ceilings: what the hardware allows. */
#pragma once

#include "subjects/subject.h"

/* Adds copies of `model`. */
void add_ceilings(subject_list *list, const subject *model);
