/* Telling threads apart without a system call. */
#pragma once

#include <stdint.h>

/* Never 0, and never that of another thread, living or gone. In a child of fork() it is new too. */
uint64_t thread_number(void);
