/* Matching paths against filters. */
#include "filters.h"

#include "messages.h"

#include <fnmatch.h>

bool matches_any(const text_list *globs, const char *path) {
    for (size_t i = 0; i < globs->count; i++)
        if (fnmatch(globs->items[i], strchr(globs->items[i], '/') ? path : basename(path), 0) == 0)
            return true;
    return false;
}

/* fnmatch() knows no braces, so each alternative becomes a glob of its own. Takes over `glob`. */
static void add_alternatives(text_list *globs, char *glob) {
    const size_t max_globs = 10000;
    char *open = NULL;
    char *close = glob;
    for (; *close && !(*close == '}' && open); close += *close == '\\' && close[1] ? 2 : 1)
        if (*close == '{')
            open = close;
    if (!*close) {
        if (globs->count == max_globs)
            die(STATUS_USAGE, "--include and --exclude are limited to %zu alternatives", max_globs);
        *APPEND(globs->items, globs->count) = glob;
        return;
    }
    *open++ = *close++ = '\0';
    for (const char *choice; (choice = strsep(&open, ","));)
        add_alternatives(globs, format_text("%s%s%s", glob, choice, close));
    free(glob);
}

void add_filter(text_list *globs, const char *pattern) {
    add_alternatives(globs, checked(strdup(pattern)));
}
