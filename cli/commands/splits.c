/* splitscan splits: the plan, as a table or as JSON. */
#include "commands.h"
#include "common/messages.h"
#include "common/text.h"
#include "plain_request.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static bool write_line(void *context, const char *line, size_t length) {
    (void)context;
    if (fwrite(line, 1, length, stdout) != length)
        die_writing(errno);
    return true;
}

static void print_json(const splitscan_plan *plan, const splitscan_options *options) {
    splitscan_error error;
    splitscan_plan_save(plan, options, write_line, NULL, &error);
    die_on_error(&error);
}

/* Wrong record options show now, and not on each machine that reads the plan. */
static void check_record_options(const splitscan_options *options) {
    splitscan_error error;
    splitscan_close(splitscan_reader_new(options, &error));
    if (error.status == SPLITSCAN_ERROR_ARGUMENT)
        die_on_error(&error);
}

static void print_rows(const splitscan_plan *plan, size_t split) {
    for (size_t i = 0, count = splitscan_plan_range_count(plan, split); i < count; i++) {
        splitscan_range range = splitscan_plan_range(plan, split, i);
        char *path = printable(range.path);
        if (printf("%7zu %14" PRIu64 " %14" PRIu64 "  %s\n", split, range.start, range.length, path) < 0)
            die_writing(errno);
        free(path);
    }
}

static void print_table(const splitscan_plan *plan) {
    printf("%7s %14s %14s  %s\n", "split", "start", "length", "path");
    FOR_EACH_SPLIT (split, plan)
        print_rows(plan, split);
}

int splits_command(int argc, char **argv) {
    plain_request *request =
        parse_plain_request(argc, argv,
                            "Show how the input is cut into splits.\v"
                            "Examples:\n"
                            "  splitscan splits --block-size 128M big.csv\n"
                            "  splitscan splits --combine --max-split-size 1G --json logs/ >plan.json",
                            "Print a line of JSON for each split: the plan that --plan reads", true);
    job_request *wanted = &request->job;
    splitscan_plan *plan = plan_job(wanted);
    check_record_options(&wanted->inputs.options);
    if (request->json)
        print_json(plan, &wanted->inputs.options);
    else
        print_table(plan);
    splitscan_plan_free(plan);
    return job_status();
}
