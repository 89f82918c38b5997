/* Matching paths against filters. */
#include "filters.h"

#include "messages.h"
#include "support/braces.h"

#include <fnmatch.h>

/* A pattern with a slash may start at any directory of the path. */
static bool matches(const char *glob, const char *path) {
    if (!strchr(glob, '/'))
        return fnmatch(glob, basename(path), 0) == 0;
    while (fnmatch(glob, path, 0) != 0) {
        const char *slash = strchr(path, '/');
        if (!slash)
            return false;
        path = slash + 1;
    }
    return true;
}

bool matches_any(const text_list *globs, const char *path) {
    for (size_t i = 0; i < globs->count; i++)
        if (matches(globs->items[i], path))
            return true;
    return false;
}

/* In a filter "*" matches slashes too, so "**" differs from it only by also matching no directory. */
static char *spell_out_any_depth(const char *pattern) {
    const char *any_depth = strstr(pattern, "**/");
    if (!any_depth)
        return checked(strdup(pattern));
    char *rest = spell_out_any_depth(any_depth + strlen("**/"));
    char *spelled = format_text("%.*s{,*/}%s", (int)(any_depth - pattern), pattern, rest);
    free(rest);
    return spelled;
}

void add_filter(text_list *globs, const char *pattern) {
    alternative_list alternatives = {0};
    char *spelled = spell_out_any_depth(pattern);
    braces_outcome outcome = braces_expand(spelled, &alternatives);
    if (outcome == BRACES_TOO_MANY)
        die(STATUS_USAGE, "--include and --exclude are limited to %d alternatives", MAX_ALTERNATIVES);
    checked(outcome == BRACES_EXPANDED ? alternatives.items : NULL);
    for (size_t i = 0; i < alternatives.count; i++)
        *APPEND(globs->items, globs->count) = alternatives.items[i];
    free(alternatives.items);
    free(spelled);
}
