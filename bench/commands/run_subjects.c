/* Turns the options of run into backends, peers, ceilings and the user's programs. */
#include "commands/run_subjects.h"

#include "subjects/backends.h"
#include "subjects/ceiling_decoder.h"
#include "subjects/ceilings.h"
#include "subjects/in_memory.h"
#include "subjects/library.h"
#include "subjects/peers.h"
#include "subjects/programs.h"
#include "workload/solve.h"

#include <string.h>

static void add_once(subject_list *list, subject model, const char *backend, subject_interface interface,
                     unsigned threads) {
    model.name = (char *)backend;
    model.interface = interface;
    model.threads = threads;
    for (size_t i = 0; i < list->count; i++)
        if (is_same_id(id_of_subject(&list->items[i]), id_of_subject(&model)))
            return;
    subject_add(list, &model, backend, library_pass);
}

/* Asking for threads, by option or in the backend's string, asks for jobs. */
static void add_backend(subject_list *list, const subject_request *request, const subject *model,
                        const char *backend) {
    splitscan_backend_info info;
    splitscan_error error;
    bool has_threads = strstr(backend, ",threads=") && probe_backend(backend, &info, &error);
    bool as_job = has_threads || request->thread_count;
    for (size_t i = 0; i < request->interface_count; i++) {
        if (request->interfaces[i] == INTERFACE_JOB)
            as_job = true;
        else
            add_once(list, *model, backend, request->interfaces[i], 1);
    }
    if (!as_job && !request->interface_count)
        add_once(list, *model, backend, INTERFACE_BATCH, 1);
    if (as_job && !request->thread_count)
        add_once(list, *model, backend, INTERFACE_JOB, has_threads ? info.threads : 1);
    for (size_t i = 0; i < request->thread_count; i++)
        add_once(list, *model, backend, INTERFACE_JOB, request->threads[i]);
}

static void add_every_interface(subject_list *list, const subject *model) {
    splitscan_backend_info defaults = default_backend();
    add_once(list, *model, "auto", INTERFACE_RECORD, 1);
    for (unsigned threads = 1; threads < 2 * defaults.threads; threads *= 2)
        add_once(list, *model, "auto", INTERFACE_JOB, MIN(threads, defaults.threads));
}

static void add_backends(subject_list *list, const subject_request *request, const selection *chosen,
                         const subject *model) {
    text_list usual = {0};
    list_named_backends(&usual);
    /* The backend `read` has the scalar scanner, and alone would make read() look slow. But gate, which
     * leaves out the peers, needs the same rows from builds of every age. */
    if (!request->no_peers)
        *APPEND(usual.items, usual.count) = format_text("read+%s", default_backend().scanner);
    if (chosen->all)
        list_backend_pairs(&usual);
    const text_list *backends = chosen->backends.count ? &chosen->backends : &usual;
    /* O_DIRECT never uses the cache, so a warm run leaves it out unless asked. */
    for (size_t i = 0; i < backends->count; i++)
        if (model->cold || chosen->backends.count || !strstr(backends->items[i], "direct"))
            add_backend(list, request, model, backends->items[i]);
    if (chosen->all)
        add_every_interface(list, model);
    free_texts(&usual);
}

static pass_outcome cannot_decode(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    return pass_fails(PASS_UNAVAILABLE, error, "it reads plain text only, and this input has %s",
                      first_decoded_extent(self->work)->decoding);
}

static void add_peers_and_ceilings(subject_list *list, const subject *model) {
    size_t first = list->count;
    add_peers(list, model);
    if (!first_decoded_extent(model->work)) {
        add_ceilings(list, model);
        return;
    }
    for (size_t i = first; i < list->count; i++)
        list->items[i].pass = cannot_decode;
    add_decoder_ceiling(list, model);
}

void add_subjects(subject_list *list, subject_request *request, const selection *chosen,
                  const chosen_workload *item, bool cold) {
    const workload *work = item->work;
    subject model = {.interface = INTERFACE_BATCH, .threads = 1, .cold = cold, .work = work};
    if (item->programs) {
        add_programs(list, &model, item->programs, request->threads, request->thread_count);
        return;
    }
    if (request->in_memory) {
        add_memory_subjects(list, &model);
        return;
    }
    if (!request->no_backends)
        add_backends(list, request, chosen, &model);
    if (!request->no_peers)
        add_peers_and_ceilings(list, &model);
    add_user_subjects(list, &request->users, &model);
}
