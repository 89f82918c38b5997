/* The peers: what a good C programmer would write without this library. */
#pragma once

#include "subjects/subject.h"

/* Adds copies of `model`. A peer that cannot express the workload's rules is unavailable. */
void add_peers(subject_list *list, const subject *model);
