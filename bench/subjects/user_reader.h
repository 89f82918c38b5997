/* A user's reader as a subject: a pass is one `sum` request for each file. */
#pragma once

#include "subjects/user_programs.h"

void add_user_reader(subject_list *list, subject model, user_program *program, const user_programs *settings);
