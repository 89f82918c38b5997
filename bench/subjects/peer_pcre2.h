/* The peer for records that begin at a pattern. */
#pragma once

#include "subjects/subject.h"

void add_pcre2_peer(subject_list *list, const subject *model);
