#include "subjects/subject.h"
#include "common/memory.h"

#include "measure/page_cache.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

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

pass_outcome check_answer(const subject *self, const answer *found, bool thorough, splitscan_error *error) {
    const answer *expected = &self->work->expected;
    if (answer_matches(found, expected, thorough))
        return PASS_RIGHT;
    if (found->records != expected->records)
        return pass_fails(PASS_WRONG, error, "wrong answer: %" PRIu64 " records, not %" PRIu64,
                          found->records, expected->records);
    return pass_fails(PASS_WRONG, error, "wrong answer: the keys or values differ from the reference's");
}

static double read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double wall_clock(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static double cpu_clock(const subject *self) {
    clockid_t helper;
    if (self->helper && clock_getcpuclockid(self->helper, &helper) == 0)
        return read_clock(helper);
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return read_clock(CLOCK_PROCESS_CPUTIME_ID) +
           (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
           (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1e-6;
}

pass_outcome time_passes(subject *self, double least_seconds, pass_time *time, splitscan_error *error) {
    if (self->cold)
        evict(self->work);
    double cpu_start = cpu_clock(self);
    double start = wall_clock();
    double passes = 0;
    double elapsed;
    pass_outcome outcome;
    do {
        outcome = self->pass(self, false, error);
        passes++;
        elapsed = wall_clock() - start;
    } while (outcome == PASS_RIGHT && !self->cold && elapsed < least_seconds);
    *time = (pass_time){elapsed / passes, (cpu_clock(self) - cpu_start) / passes};
    return outcome;
}
