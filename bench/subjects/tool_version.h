/* Asks a tool which version it is. */
#pragma once

/* As "wc 9.1", to free. NULL if it does not say. */
char *tool_version(const char *program);
