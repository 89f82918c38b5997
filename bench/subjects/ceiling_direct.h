/* The ceiling that needs liburing, where the build has it. */
#pragma once

#include "subjects/subject.h"

pass_function direct_read_pass;
/* A virtual disk can get slower once the CPU reads the buffers that it fills. */
pass_function direct_load_pass;
