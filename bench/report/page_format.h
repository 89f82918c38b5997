/* The markup of a page. A format takes plain text, and does its own escaping. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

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
