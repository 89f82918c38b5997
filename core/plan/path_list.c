/* Plans from Hadoop's comma-separated lists. */
#include "support/braces.h"
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

/* An escaped comma outside braces becomes a plain one. Other escapes are the glob's. */
static void unescape_commas(char *name) {
    char *out = name;
    for (const char *in = name; *in;) {
        const char *escape = braces_find(in, "\\");
        const char *after = escape + strnlen(escape, 2);
        bool is_comma = *escape && escape[1] == ',';
        size_t kept = (size_t)((is_comma ? escape : after) - in);
        out = (char *)memmove(out, in, kept) + kept;
        in = is_comma ? escape + 1 : after;
    }
    *out = '\0';
}

/* Cuts the list in place. */
static size_t split_list(char *list, const char **names) {
    for (size_t count = 0;;) {
        char *end = (char *)braces_find(list, ",");
        bool is_last = !*end;
        *end = '\0';
        unescape_commas(list);
        names[count++] = list;
        if (is_last)
            return count;
        list = end + 1;
    }
}

splitscan_plan *splitscan_plan_list(const char *list, const splitscan_options *options,
                                    splitscan_error *error) {
    size_t size = strlen(list) + 1;
    char *copy = allocate(size, 1, error);
    const char **names = copy ? allocate(size, sizeof *names, error) : NULL;
    splitscan_plan *plan = NULL;
    if (names)
        plan = splitscan_plan_paths(names, split_list(memcpy(copy, list, size), names), options, error);
    free(names);
    free(copy);
    return plan;
}
