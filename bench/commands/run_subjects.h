/* Which subjects a run times. */
#pragma once

#include "commands/selection.h"
#include "subjects/user_programs.h"

typedef struct {
    subject_interface *interfaces;
    size_t interface_count;
    unsigned *threads;
    size_t thread_count;
    bool in_memory;
    bool no_backends;
    bool no_peers;
    user_programs users;
} subject_request;

/* Adds the subjects for one solved workload in one state of the cache. */
void add_subjects(subject_list *list, subject_request *request, const selection *chosen,
                  const chosen_workload *item, bool cold);
