/* A report's content is written once, in sections.c, through a page format. Formats take plain text and do
 * their own escaping. */
#pragma once

#include "analysis/ranking.h"
#include "common/memory.h"

typedef struct {
    const run_results *runs;
    size_t run_count;
    ranking all;
    FILE *out;
} report;

typedef struct {
    void (*begin)(FILE *out, const char *title);
    void (*heading)(FILE *out, const char *text);
    void (*paragraph)(FILE *out, const char *text);
    /* A table starts with its header, and its cells end with NULL. */
    void (*table_row)(FILE *out, const char *const *cells, bool is_header);
    void (*table_end)(FILE *out);
    /* Between these, content that starts out folded away. */
    void (*fold_begin)(FILE *out, const char *title);
    void (*fold_end)(FILE *out);
    void (*end)(FILE *out);
    bool has_charts;
} page_format;

extern const page_format html_format;
extern const page_format markdown_format;

void write_page(const report *content, const page_format *format);

/* Sections of inline SVG. Each writes nothing where the runs have no such data. */
void plot_sections(const report *content, const page_format *format);
/* One SVG image: `auto` beside the best peer and the ceiling, on each dataset. */
void plot_overview(const report *content);

/* The group's title, and with several runs its run's label too. */
const char *full_title(const report *content, const row_group *group);

/* Keeps a text until the report is written. */
const char *kept(char *text);
void free_kept_texts(void);
#define TEXT(...) kept(format_text(__VA_ARGS__))

/* As text in HTML or SVG. */
void put_xml(FILE *out, const char *text);
