/* Matching paths against filters. */
#include "path_filter.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static bool matches_any(glob_list globs, const char *path) {
    for (size_t i = 0; i < globs.count; i++)
        if (matches(globs.items[i], path))
            return true;
    return false;
}

bool filter_keeps(glob_list includes, glob_list excludes, const char *path, bool is_directory) {
    return !matches_any(excludes, path) && (is_directory || !includes.count || matches_any(includes, path));
}

/* In a filter "*" matches slashes too, so "**" differs from it only by also matching no directory. */
static char *spell_out_any_depth(const char *pattern) {
    const char *any_depth = strstr(pattern, "**/");
    if (!any_depth)
        return strdup(pattern);
    char *rest = spell_out_any_depth(any_depth + strlen("**/"));
    char *spelled;
    if (!rest || asprintf(&spelled, "%.*s{,*/}%s", (int)(any_depth - pattern), pattern, rest) < 0)
        spelled = NULL;
    free(rest);
    return spelled;
}

braces_outcome filter_expand(const char *pattern, alternative_list *globs) {
    char *spelled = spell_out_any_depth(pattern);
    braces_outcome outcome = spelled ? braces_expand(spelled, globs) : BRACES_OUT_OF_MEMORY;
    free(spelled);
    return outcome;
}
