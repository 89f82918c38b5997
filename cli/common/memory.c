/* Allocations that end the program when memory runs out. */
#include "memory.h"

#include "status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void *checked(void *allocation) {
    if (allocation)
        return allocation;
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    _exit(STATUS_FAILURE);
}

char *format_text(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void free_texts(text_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free((void *)list->items[i]);
    free(list->items);
    *list = (text_list){0};
}
