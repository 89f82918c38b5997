/* splitscan splits: the plan, as a table or as JSON. */
#include "commands.h"
#include "common/messages.h"
#include "common/text.h"
#include "plain_request.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static void print_json(const splitscan_plan *plan, size_t split) {
    json_t *ranges = json_array();
    for (size_t i = 0, count = splitscan_plan_range_count(plan, split); i < count; i++) {
        splitscan_range range = splitscan_plan_range(plan, split, i);
        json_array_append_new(
            ranges, checked(json_pack("{s:o,s:I,s:I}", "path", json_text(range.path), "start",
                                      (json_int_t)range.start, "length", (json_int_t)range.length)));
    }
    print_json_line(json_pack("{s:I,s:o}", "split", (json_int_t)split, "ranges", ranges));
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

int splits_command(int argc, char **argv) {
    plain_request *request =
        parse_plain_request(argc, argv,
                            "Show how the input is cut into splits.\v"
                            "Examples:\n"
                            "  splitscan splits --block-size 128M big.csv\n"
                            "  splitscan splits --combine --max-split-size 1G --json logs/",
                            "Print a line of JSON for each split", true);
    job_request *wanted = &request->job;
    splitscan_plan *plan = plan_job(wanted);
    if (!request->json)
        printf("%7s %14s %14s  %s\n", "split", "start", "length", "path");
    size_t end = wanted->one_split ? wanted->split + 1 : splitscan_plan_split_count(plan);
    for (size_t split = wanted->split; split < end; split++)
        (request->json ? print_json : print_rows)(plan, split);
    splitscan_plan_free(plan);
    return job_status();
}
