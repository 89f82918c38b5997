/* Passes through the public header, with the subject's name as the backend. */
#pragma once

#include "subjects/subject.h"

/* By the subject's interface: a reader's batches, its one-record call, or a parallel job. */
pass_function library_pass;
