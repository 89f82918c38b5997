/* splitscan wordcount: Hadoop's classic example on splitscan_run(). The map step counts into a table that
 * belongs to its thread, so it needs no lock; the reduce step sorts and merges the tables. */
#include "commands.h"
#include "common/messages.h"
#include "plain_request.h"
#include "word_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    word_table *tables;
    size_t table_count;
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

static void keep_table(splitscan_worker *worker) {
    word_job *job = worker->context;
    *APPEND(job->tables, job->table_count) = *(word_table *)worker->state;
}

/* Not by printf(), which would take longer than counting a word that occurs once. */
static void print_count(const word_entry *word) {
    char line[SHORT_WORD + sizeof "\t18446744073709551615"];
    char *end = line + sizeof line;
    char *start = end;
    *--start = '\n';
    for (uint64_t rest = word->count; rest; rest /= 10)
        *--start = (char)('0' + rest % 10);
    *--start = '\t';
    if (word->length > SHORT_WORD) {
        fwrite_unlocked(word->copy, 1, word->length, stdout);
    } else {
        start -= word->length;
        memcpy(start, word->bytes, word->length);
    }
    fwrite_unlocked(start, 1, (size_t)(end - start), stdout);
    if (ferror_unlocked(stdout))
        die_writing(errno);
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
    const splitscan_options *options = &request->inputs.options;
    word_job words = {.only_line_ends_between =
                          !options->delimiter && !options->record_length && !options->max_line_length};
    splitscan_job job = {
        .context = &words, .state_size = sizeof(word_table), .on_batch = map, .on_worker_end = keep_table};
    run_job(request, plan, job, false);
    static char output[128 * KIB];
    setvbuf(stdout, output, _IOFBF, sizeof output);
    enlarge_output_pipe();
    word_tables_sum(words.tables, words.table_count, print_count);
    free(words.tables);
    splitscan_plan_free(plan);
    return job_status();
}
