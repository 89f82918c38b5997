/* Lists of subjects, and the outcome of a pass. */
#include "subjects/subject.h"

#include "workload/solve.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

subject *subject_add(subject_list *list, const subject *model, const char *name, pass_function *pass) {
    subject *added = APPEND(list->items, list->count);
    *added = *model;
    added->name = checked(strdup(name));
    added->pass = pass;
    return added;
}

void subjects_free(subject_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        (list->items[i].release ? list->items[i].release : free)(list->items[i].state);
        free(list->items[i].name);
        free(list->items[i].version);
    }
    free(list->items);
}

pass_outcome pass_fails(pass_outcome outcome, splitscan_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return outcome;
}

pass_outcome check_answer(const subject *self, const answer *found, bool with_digest,
                          splitscan_error *error) {
    const answer *expected = &self->work->expected;
    if (answer_matches(found, expected, with_digest))
        return PASS_RIGHT;
    die_if_rewritten(self->work);
    if (found->records != expected->records)
        return pass_fails(PASS_WRONG, error, "wrong answer: %" PRIu64 " records, not %" PRIu64,
                          found->records, expected->records);
    return pass_fails(PASS_WRONG, error, "wrong answer: the keys or values differ from the reference's");
}
