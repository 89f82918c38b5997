/* The one lock for what the whole process shares. A child of fork() finds it free, whoever held it. */
#pragma once

void process_lock(void);
void process_unlock(void);
