/* The peer that needs Hyperscan, where the build has it. */
#pragma once

#include "subjects/subject.h"

void add_hyperscan_peer(subject_list *list, const subject *model);
