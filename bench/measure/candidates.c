/* Lists the candidates, in order of simplicity. */
#include "measure/candidates.h"

#include "subjects/backends.h"

static void add_candidate(candidate_list *list, const char *backend, unsigned threads, bool names_threads) {
    *APPEND(list->items, list->count) = (candidate){
        names_threads ? format_text("%s,threads=%u", backend, threads) : format_text("%s", backend),
        format_text("%s", backend), threads, .is_active = true};
}

/* Takes over the backend's string. */
static void add_at_each_thread_count(candidate_list *list, char *backend) {
    unsigned most = list->most_threads;
    for (unsigned power = 1; power < 2 * most; power *= 2)
        if (power < most || strcmp(backend, "auto") != 0)
            add_candidate(list, backend, MIN(power, most), true);
    free(backend);
}

/* False if it cannot run here. */
static bool add_pair(candidate_list *list, const char *source, const char *scanner,
                     splitscan_backend_info *info) {
    char *backend = format_text("%s+%s", source, scanner);
    splitscan_error error;
    if (probe_backend(backend, info, &error)) {
        add_at_each_thread_count(list, backend);
        return true;
    }
    *APPEND(list->unavailable.items, list->unavailable.count) = format_text("%s", error.message);
    free(backend);
    return false;
}

static void add_tunings(candidate_list *list, const splitscan_backend_info *info) {
    const size_t buffers[] = {info->buffer / 4, info->buffer, info->buffer * 4};
    const unsigned depths[] = {info->depth, MAX(info->depth / 2, 2), info->depth * 4};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        for (size_t k = buffers[i] == info->buffer; k < (info->depth ? COUNT_OF(depths) : 1); k++) {
            char *depth = k ? format_text(",depth=%u", depths[k]) : NULL;
            add_at_each_thread_count(list, format_text("%s+%s,buffer=%zuK%s", info->source, info->scanner,
                                                       buffers[i] / KIB, depth ? depth : ""));
            free(depth);
        }
    }
}

/* Sources are tuned with the default's scanner, and scanners are tried on its source. */
candidate_list list_candidates(unsigned most_threads) {
    splitscan_backend_info usual;
    splitscan_error error;
    probe_backend("auto", &usual, &error);
    candidate_list list = {.most_threads = most_threads ? most_threads : usual.threads};
    add_candidate(&list, "auto", list.most_threads, most_threads);
    add_at_each_thread_count(&list, format_text("auto"));

    splitscan_backend_info *sources = NULL;
    size_t source_count = 0;
    splitscan_backend_info info;
    for (size_t i = 0; splitscan_source_name(i); i++) {
        bool is_available = add_pair(&list, splitscan_source_name(i), usual.scanner, &info);
        if (is_available)
            *APPEND(sources, source_count) = info;
    }
    for (size_t i = 0; splitscan_scanner_name(i); i++)
        if (strcmp(splitscan_scanner_name(i), usual.scanner) != 0)
            add_pair(&list, usual.source, splitscan_scanner_name(i), &info);
    for (size_t i = 0; i < source_count; i++)
        add_tunings(&list, &sources[i]);
    free(sources);
    return list;
}

void candidate_free(candidate *one) {
    free(one->name);
    free(one->backend);
    free(one->problem);
    free(one->costs.wall);
    free(one->costs.cpu);
}

void candidates_free(candidate_list *list) {
    FOR_EACH_CANDIDATE (one, list)
        candidate_free(one);
    free(list->items);
    free_texts(&list->unavailable);
}
