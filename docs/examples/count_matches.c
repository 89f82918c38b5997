/* Counts the records that hold a text, on all cores. Usage: count_matches TEXT PATH... */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem() */
#include <splitscan.h>

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *text;
    unsigned long long matches;
} search;

/* Runs on several threads at once. Each counts into its own state, so it needs no lock. */
static bool count_matches(splitscan_worker *worker, const splitscan_batch *batch) {
    const char *text = ((const search *)worker->context)->text;
    size_t length = strlen(text);
    unsigned long long *matches = worker->state;
    for (size_t i = 0; i < batch->count; i++) {
        splitscan_record record = splitscan_batch_record(batch, i);
        *matches += memmem(record.data, record.length, text, length) != NULL;
    }
    return true;
}

/* Runs for each worker in turn, once all have stopped. */
static void add_up(splitscan_worker *worker) {
    ((search *)worker->context)->matches += *(unsigned long long *)worker->state;
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "Usage: %s TEXT PATH...\n", argv[0]);
        return 2;
    }
    splitscan_options options = splitscan_default_options();
    options.recursive = true;
    search total = {argv[1], 0};
    splitscan_job job = {.context = &total,
                         .state_size = sizeof total.matches,
                         .on_batch = count_matches,
                         .on_worker_end = add_up};

    splitscan_error error;
    splitscan_plan *plan =
        splitscan_plan_paths((const char *const *)argv + 2, (size_t)argc - 2, &options, &error);
    if (plan)
        splitscan_run(plan, &job, &options, NULL, &error);
    splitscan_plan_free(plan);
    if (error.status != SPLITSCAN_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%llu\n", total.matches);
    return 0;
}
