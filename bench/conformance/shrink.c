/* Shrinking: drop cuts, drop runs of bytes, and make letters alike, until none of these helps. */
#include "conformance/shrink.h"

#include "common/memory.h"

#include <ctype.h>

/* In a larger case, only the runs nearest to its ends are tried. */
#define LARGEST_FULL_SEARCH 256
#define RUNS_AT_EACH_END 2

typedef struct {
    test_case *best;
    bool (*still_fails)(void *context, const test_case *candidate);
    void *context;
    bool improved;
} shrinker;

/* Takes over the candidate. Returns whether it became the best. */
static bool try_case(shrinker *self, test_case candidate) {
    bool fails = self->still_fails(self->context, &candidate);
    case_free(fails ? self->best : &candidate);
    if (fails)
        *self->best = candidate;
    self->improved |= fails;
    return fails;
}

static void drop_cuts(shrinker *self) {
    for (size_t i = 0; i < self->best->cut_count;) {
        test_case candidate = case_copy(self->best);
        candidate.cut_count--;
        memmove(candidate.cuts + i, candidate.cuts + i + 1, (candidate.cut_count - i) * sizeof(size_t));
        bool dropped = try_case(self, candidate);
        i += !dropped;
    }
}

static void drop_runs(shrinker *self, size_t run) {
    for (size_t from = 0; from + run <= self->best->size;) {
        size_t size = self->best->size;
        bool is_large = size > LARGEST_FULL_SEARCH;
        size_t reach = RUNS_AT_EACH_END * run;
        if (is_large && from >= reach && from + reach + run < size)
            from = size - reach - run;
        bool dropped = try_case(self, case_without(self->best, from, run));
        if (!dropped)
            from += is_large ? run : 1;
    }
}

static void make_letters_alike(shrinker *self) {
    test_case candidate = case_copy(self->best);
    byte_string delimiter = candidate.delimiter;
    for (char *byte = candidate.text; byte < candidate.text + candidate.size; byte++)
        if (isalpha((unsigned char)*byte) &&
            !(delimiter.data && memchr(delimiter.data, *byte, delimiter.length)))
            *byte = 'x';
    if (memcmp(candidate.text, self->best->text, candidate.size) == 0)
        case_free(&candidate);
    else
        try_case(self, candidate);
}

void shrink(test_case *input, bool (*still_fails)(void *context, const test_case *candidate), void *context) {
    shrinker self = {input, still_fails, context, true};
    while (self.improved) {
        self.improved = false;
        make_letters_alike(&self);
        drop_cuts(&self);
        for (size_t run = input->size / 2; run; run = run > 4 ? run / 2 : run - 1)
            drop_runs(&self, run);
    }
}
