/* splitscan wordcount: Hadoop's classic example on splitscan_run(). The map step counts into a table that
 * belongs to its thread, so it needs no lock; the reduce step merges the tables. */
#include "commands.h"
#include "common/messages.h"
#include "plain_request.h"
#include "word_table.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    word_table total;
    bool only_line_ends_between; /* the records of a batch */
} word_job;

static bool map(splitscan_worker *worker, const splitscan_batch *batch) {
    const word_job *job = worker->context;
    /* Line ends separate words anyway, so then a whole batch can be taken as one text. */
    size_t step = job->only_line_ends_between ? batch->count : 1;
    for (size_t i = 0; i < batch->count; i += step) {
        splitscan_record first = splitscan_batch_record(batch, i);
        splitscan_record last = splitscan_batch_record(batch, i + step - 1);
        word_table_add_text(worker->state, first.data, (size_t)(last.data + last.length - first.data));
    }
    return true;
}

static void reduce(splitscan_worker *worker) {
    word_table_merge(&((word_job *)worker->context)->total, worker->state);
}

static void print_counts(const word_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        const word_entry *word = &table->entries[i];
        fwrite_unlocked(word_bytes(word), 1, word->length, stdout);
        if (printf("\t%" PRIu64 "\n", word->count) < 0)
            die_writing(errno);
    }
}

int wordcount_command(int argc, char **argv) {
    job_request *request =
        &parse_plain_request(
             argc, argv,
             "Print each word, a tab and its count, sorted bytewise. Words end at space, tab, LF, CR, "
             "form feed and the end of a record.\v"
             "Examples:\n"
             "  splitscan wordcount books/ | sort -k2,2nr | head",
             NULL, true)
             ->job;
    splitscan_plan *plan = plan_job(request);
    word_table_choose_secret();
    word_job words = {.only_line_ends_between =
                          !request->inputs.options.delimiter && !request->inputs.options.max_line_length};
    splitscan_job job = {
        .context = &words, .state_size = sizeof(word_table), .on_batch = map, .on_worker_end = reduce};
    run_job(request, plan, job, false);
    word_table_sort(&words.total);
    print_counts(&words.total);
    word_table_free(&words.total);
    splitscan_plan_free(plan);
    return job_status();
}
