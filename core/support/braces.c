/* Finding and expanding braces. */
#include "braces.h"

#include "array.h"

#include <stdio.h>

/* Groups of one alternative take steps too, and a pattern could be made of thousands. */
#define MAX_STEPS (20 * (size_t)MAX_ALTERNATIVES)

const char *braces_find(const char *text, const char *wanted) {
    for (size_t depth = 0; *text && (depth > 0 || !strchr(wanted, *text)); text++) {
        if (*text == '\\' && text[1])
            text++;
        else if (*text == '{')
            depth++;
        else if (*text == '}' && depth > 0)
            depth--;
    }
    return text;
}

static braces_outcome add_copy(const char *pattern, alternative_list *list) {
    char *copy = strdup(pattern);
    char **item = copy ? ARRAY_APPEND(list->items, list->count) : NULL;
    if (!item) {
        free(copy);
        return BRACES_OUT_OF_MEMORY;
    }
    *item = copy;
    return BRACES_EXPANDED;
}

braces_outcome braces_expand(const char *pattern, alternative_list *list) {
    list->steps++;
    if (list->count == MAX_ALTERNATIVES || list->steps > MAX_STEPS)
        return BRACES_TOO_MANY;
    const char *open = braces_find(pattern, "{");
    const char *close = *open ? braces_find(open + 1, "}") : open;
    if (!*close)
        return add_copy(pattern, list);
    braces_outcome outcome = BRACES_EXPANDED;
    for (const char *before = open; outcome == BRACES_EXPANDED && before < close;) {
        const char *after = braces_find(before + 1, ",}");
        char *chosen;
        if (asprintf(&chosen, "%.*s%.*s%s", (int)(open - pattern), pattern, (int)(after - before - 1),
                     before + 1, close + 1) < 0)
            return BRACES_OUT_OF_MEMORY;
        outcome = braces_expand(chosen, list);
        free(chosen);
        before = after;
    }
    return outcome;
}

void alternatives_free(alternative_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
}
