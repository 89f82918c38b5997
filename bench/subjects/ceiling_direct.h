/* The ceiling that needs liburing, where the build has it. */
#pragma once

#include "subjects/subject.h"

pass_function direct_read_pass;
