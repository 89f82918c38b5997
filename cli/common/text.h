/* Showing users' bytes as text. */
#pragma once

#include <jansson.h>

/* A copy to free, for one line of a table. Control characters become \xHH, and so does every byte above 127
 * unless the text is UTF-8. */
char *printable(const char *text);
/* A JSON string for any bytes: text that is not UTF-8 goes through printable(). */
json_t *json_text(const char *text);
