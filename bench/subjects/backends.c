/* Walks the library's tables of backends. */
#include "subjects/backends.h"

#include "common/messages.h"

#include <string.h>

void list_named_backends(text_list *list) {
    for (size_t i = 0; splitscan_backend_name(i); i++)
        *APPEND(list->items, list->count) = checked(strdup(splitscan_backend_name(i)));
}

void list_backend_pairs(text_list *list) {
    for (size_t source = 0; splitscan_source_name(source); source++)
        for (size_t scanner = 0; splitscan_scanner_name(scanner); scanner++)
            *APPEND(list->items, list->count) =
                format_text("%s+%s", splitscan_source_name(source), splitscan_scanner_name(scanner));
}

bool probe_backend(const char *backend, splitscan_backend_info *info, splitscan_error *error) {
    splitscan_options options = splitscan_default_options();
    options.backend = backend;
    if (splitscan_backend_probe(&options, info, error) == SPLITSCAN_ERROR_UNAVAILABLE)
        return false;
    die_on_error(error);
    return true;
}

splitscan_backend_info default_backend(void) {
    splitscan_backend_info info;
    splitscan_error error;
    probe_backend("auto", &info, &error);
    return info;
}

char *describe_choice(const char *backend, const workload *work) {
    splitscan_options options = work->options;
    options.backend = backend;
    splitscan_error error;
    splitscan_backend_info info;
    splitscan_backend_probe(&options, &info, &error);
    splitscan_reader *reader = error.status == SPLITSCAN_OK ? splitscan_reader_new(&options, &error) : NULL;
    char *choices = NULL;
    for (size_t i = 0; reader && i < splitscan_plan_split_count(work->whole_files); i++) {
        if (splitscan_start_split(reader, work->whole_files, i, &error) != SPLITSCAN_OK)
            break;
        const char *source = splitscan_reader_source(reader);
        if (choices && strstr(choices, source))
            continue;
        char *more =
            format_text("%s%s%s+%s", choices ? choices : "", choices ? ", " : "", source, info.scanner);
        free(choices);
        choices = more;
    }
    splitscan_close(reader);
    return choices;
}
