/* Keeping the globs of filters in lists. */
#include "filters.h"

#include "messages.h"
#include "support/path_filter.h"

void add_filter(text_list *globs, const char *pattern) {
    alternative_list alternatives = {0};
    braces_outcome outcome = filter_expand(pattern, &alternatives);
    if (outcome == BRACES_TOO_MANY)
        die(STATUS_USAGE, "--include and --exclude are limited to %d alternatives", MAX_ALTERNATIVES);
    checked(outcome == BRACES_EXPANDED ? alternatives.items : NULL);
    for (size_t i = 0; i < alternatives.count; i++)
        *APPEND(globs->items, globs->count) = alternatives.items[i];
    free(alternatives.items);
}
