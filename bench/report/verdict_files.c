/* Writes verdicts as JSON and Markdown, and knows such files again. */
#include "report/verdict_files.h"

#include "common/status.h"
#include "common/text.h"
#include "report/page_format.h"
#include "report/texts.h"
#include "report/verdict_words.h"

#include <math.h>

#define VERSION_KEY "splitscan_gate_version"
#define HEADING "Splitscan gate"

/* JSON has no infinity, which is the bound from one pair. */
static json_t *json_figure(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *describe_row(const judged_row *row) {
    json_t *entry = checked(json_pack("{s:o,s:s,s:s*}", "name", json_text(row->name), "verdict",
                                      verdict_name(row->verdict), "reason", row->reason));
    if (!has_figures(row))
        return entry;
    json_object_update_new(
        entry,
        checked(json_pack("{s:I,s:f,s:f,s:o,s:o,s:o}", "pairs", (json_int_t)row->count,
                          "old_bytes_per_second", median_rate(row, row->old_rates), "new_bytes_per_second",
                          median_rate(row, row->new_rates), "time_ratio", json_figure(row->slowdown.estimate),
                          "low", json_figure(row->slowdown.low), "high", json_figure(row->slowdown.high))));
    return entry;
}

void write_verdict_json(FILE *out, const comparison *all) {
    static const char *const outcomes[] = {
        [STATUS_OK] = "pass", [STATUS_FAILURE] = "fail", [STATUS_NO_VERDICT] = "no verdict"};
    json_t *rows = json_array();
    for (size_t i = 0; i < all->count; i++)
        json_array_append_new(rows, describe_row(&all->rows[i]));
    json_t *document = checked(json_pack("{s:i,s:s,s:f,s:o}", VERSION_KEY, 1, "verdict",
                                         outcomes[summarise_comparison(all).status], "threshold",
                                         all->threshold, "rows", rows));
    json_dumpf(document, out, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    fputc('\n', out);
    json_decref(document);
}

bool is_verdict_json(const char *path) {
    json_t *document = json_load_file(path, 0, NULL);
    bool is_ours = json_object_get(document, VERSION_KEY) != NULL;
    json_decref(document);
    return is_ours;
}

static void write_markdown_row(FILE *out, const judged_row *row) {
    const char *cells[] = {row->name, "", "", "", "", "", kept(verdict_text(row)), NULL};
    if (has_figures(row)) {
        cells[1] = TEXT("%.3f", median_rate(row, row->old_rates) / 1e9);
        cells[2] = TEXT("%.3f", median_rate(row, row->new_rates) / 1e9);
        cells[3] = TEXT("%.3f", row->slowdown.estimate);
        cells[4] = TEXT("%.3f to %.3f", row->slowdown.low, row->slowdown.high);
        cells[5] = TEXT("%zu", row->count);
    }
    markdown_format.table_row(out, cells, false);
}

void write_verdict_markdown(FILE *out, const comparison *all) {
    markdown_format.heading(out, HEADING);
    markdown_format.paragraph(out, kept(conclusion(all)));
    markdown_format.table_row(
        out, (const char *[]){"row", "old GB/s", "new GB/s", "x time", "interval", "pairs", "verdict", NULL},
        true);
    for (size_t i = 0; i < all->count; i++)
        write_markdown_row(out, &all->rows[i]);
    markdown_format.table_end(out);
    free_kept_texts();
}

bool is_verdict_markdown(const char *path) {
    static const char first_line[] = "## " HEADING "\n";
    char start[sizeof first_line] = "";
    FILE *file = fopen(path, "re");
    bool is_ours = file && fgets(start, sizeof start, file) && strcmp(start, first_line) == 0;
    if (file)
        fclose(file);
    return is_ours;
}
