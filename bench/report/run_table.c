/* Prints each group of rows in aligned columns. */
#include "report/run_table.h"

#include "report/figures.h"
#include "report/texts.h"

#include <string.h>

static void print_line(int width, const char *label, const char *const cells[FIGURE_COLUMNS],
                       const char *remark) {
    printf("  %-*s", width, label);
    for (size_t i = 0; i < FIGURE_COLUMNS && (cells[FIGURE_RATE][0] || i == FIGURE_TIME); i++)
        printf(" %*s", (int)strlen(figure_headings[i]) + (i == FIGURE_RATE ? 2 : 1), cells[i]);
    printf("%s%s\n", *remark ? "  " : "", remark);
}

static char *remark_on(const row_group *group, const result_row *row) {
    if (!row->count)
        return format_text("%s", row->problem);
    const char *mark = row == group->fastest ? "<- fastest" : "";
    return row->stands_for ? format_text("= %s%s%s", row->stands_for, *mark ? " " : "", mark)
                           : format_text("%s", mark);
}

static void print_group(const row_group *group, int width) {
    const result_dataset *data = group->dataset;
    char *title = group_title(group);
    printf("\n%s: %s, %.0f B a record%s", title, size_text(data->bytes), mean_record_size(data),
           data->hashes_values ? ", every value hashed" : "");
    if (pages_of(group))
        printf(", in %s pages", pages_of(group));
    puts(kept(options_note(data)));
    print_line(width, "", figure_headings, "");
    for (size_t i = 0; i < group->count; i++) {
        const result_row *row = group->rows[i];
        row_figures figures = figures_of(group, row);
        const char *cells[FIGURE_COLUMNS];
        for (size_t column = 0; column < FIGURE_COLUMNS; column++)
            cells[column] = figures.text[column];
        char *label = row_label(row);
        char *remark = remark_on(group, row);
        print_line(width, label, cells, remark);
        free(remark);
        free(label);
    }
    free(title);
}

void print_results(const run_results *run) {
    printf("%s; %s; %s; %s, %s\n", machine_fact(run, "cpu"), machine_fact(run, "kernel"),
           machine_fact(run, "file_system"), machine_fact(run, "compiler"), machine_fact(run, "build_type"));
    size_t width = 0;
    for (size_t i = 0; i < run->row_count; i++) {
        char *label = row_label(&run->rows[i]);
        width = MAX(width, strlen(label));
        free(label);
    }
    ranking all = {0};
    ranking_add(&all, run);
    for (size_t i = 0; i < all.count; i++)
        print_group(&all.groups[i], (int)width);
    ranking_free(&all);
    free_kept_texts();
}
