/* A user's command as a subject: a pass runs it once for each file, and checks what it prints. */
#pragma once

#include "subjects/user_programs.h"

void add_user_command(subject_list *list, subject model, user_program *program,
                      const user_programs *settings);
