/* splitscan count: the number of records, and their sizes. */
#include "commands.h"
#include "common/messages.h"
#include "plain_request.h"

#include <inttypes.h>

typedef struct {
    uint64_t records;
    uint64_t bytes;
    uint32_t longest;
} tally;

static bool count_records(splitscan_worker *worker, const splitscan_batch *batch) {
    ((tally *)worker->state)->records += batch->count;
    return true;
}

static bool measure_records(splitscan_worker *worker, const splitscan_batch *batch) {
    /* A batch spans less than 4 GiB and a value less than 2, and narrow numbers make the loop vectorise well.
     */
    uint32_t bytes = 0;
    int32_t longest = 0;
    for (size_t i = 0; i < batch->count; i++) {
        int32_t length = (int32_t)splitscan_batch_record(batch, i).length;
        bytes += (uint32_t)length;
        longest = MAX(longest, length);
    }
    tally *own = worker->state;
    own->bytes += bytes;
    own->longest = MAX(own->longest, (uint32_t)longest);
    return count_records(worker, batch);
}

static void add_up(splitscan_worker *worker) {
    tally *total = worker->context;
    const tally *own = worker->state;
    total->records += own->records;
    total->bytes += own->bytes;
    total->longest = MAX(total->longest, own->longest);
}

static size_t count_splits(const splitscan_plan *plan) {
    size_t count = 0;
    FOR_EACH_SPLIT (split, plan)
        count++;
    return count;
}

int count_command(int argc, char **argv) {
    plain_request *request =
        parse_plain_request(argc, argv,
                            "Print the number of records.\v"
                            "Examples:\n"
                            "  splitscan count access.log\n"
                            "  splitscan count --csv --header orders.csv\n"
                            "  splitscan count --json -d '\\n\\n' 'mail/*.bz2'\n"
                            "  splitscan count --plan plan.json --split $SLURM_ARRAY_TASK_ID",
                            "Print files, splits, records, bytes (of values), longest and skipped", true);
    job_request *wanted = &request->job;
    splitscan_plan *plan = plan_job(wanted);
    tally total = {0};
    splitscan_job job = {.context = &total,
                         .state_size = sizeof(tally),
                         .on_batch = request->json ? measure_records : count_records,
                         .on_worker_end = add_up};
    uint64_t skipped = run_job(wanted, plan, job, false).skipped;
    if (request->json)
        print_json_line(json_pack(
            "{s:I,s:I,s:I,s:I,s:I,s:I}", "files", (json_int_t)splitscan_plan_file_count(plan), "splits",
            (json_int_t)count_splits(plan), "records", (json_int_t)total.records, "bytes",
            (json_int_t)total.bytes, "longest", (json_int_t)total.longest, "skipped", (json_int_t)skipped));
    else
        printf("%" PRIu64 "\n", total.records);
    splitscan_plan_free(plan);
    return job_status();
}
