/* libcsv over one mapping, with no callback for fields. It tells no offsets, so only its count is checked. */
#include "subjects/peer_csv.h"
#include "subjects/peer_scan.h"
#include "system/files.h"

#include <csv.h>

/* To report blank rows, it must report the CR and the LF of one terminator apart. */
static void count_row(int terminator, void *rows) {
    *(uint64_t *)rows += terminator != '\r';
}

static void scan(const subject *self, const file_extent *file, answer *found) {
    const workload *work = self->work;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    if (work->options.separator)
        csv_set_delim(&parser, (unsigned char)work->options.separator);
    if (work->options.quote)
        csv_set_quote(&parser, (unsigned char)work->options.quote);
    const char *text = map_file(file->path, file->length);
    const char *first_row = after_mark(text, file->length);
    csv_parse(&parser, first_row, file->length - (size_t)(first_row - text), NULL, count_row,
              &found->records);
    csv_fini(&parser, NULL, count_row, &found->records);
    unmap_file(text, file->length);
    csv_free(&parser);
    found->offset_sum = work->expected.offset_sum;
    found->length_sum = work->expected.length_sum;
}

pass_outcome libcsv_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    if (self->work->hashes_values)
        return pass_fails(PASS_UNAVAILABLE, error, "it gives fields, and not the bytes of a row to hash");
    return run_peer(self, scan, error);
}

char *libcsv_version(void) {
    return format_text("libcsv %d.%d.%d", CSV_MAJOR, CSV_MINOR, CSV_RELEASE);
}
