/* Markdown as GitHub reads it. */
#include "common/text.h"
#include "report/page_format.h"
#include "report/xml.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Whether the character could start markup here. Bare addresses would turn into links. */
static bool is_markup(const char *line, const char *at) {
    if (*at == ':')
        return at[1] == '/' || isalnum((unsigned char)at[1]);
    if (*at == '.')
        return at[1] == ' ' ? strspn(line, "0123456789") == (size_t)(at - line)
                            : at - line >= 3 && !strncmp(at - 3, "www", 3);
    return strchr("\\`*_[]|~#!$@", *at) || (at == line && strchr("+-=", *at));
}

static void put_text(FILE *out, const char *text) {
    char *line = printable(text + strspn(text, " "));
    for (const char *at = line; *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&')
            fprintf(out, "&#%d;", *at);
        else
            fprintf(out, "%s%c", is_markup(line, at) ? "\\" : "", *at);
    }
    free(line);
}

static void put_block(FILE *out, const char *prefix, const char *text) {
    fputs(prefix, out);
    put_text(out, text);
    fputs("\n\n", out);
}

static void begin(FILE *out, const char *title) {
    put_block(out, "# ", title);
}

static void heading(FILE *out, const char *text) {
    put_block(out, "## ", text);
}

static void paragraph(FILE *out, const char *text) {
    put_block(out, "", text);
}

static void table_row(FILE *out, const char *const *cells, bool is_header) {
    for (size_t i = 0; cells[i]; i++) {
        fputs(i ? " | " : "| ", out);
        put_text(out, cells[i]);
    }
    fputs(" |\n", out);
    for (size_t i = 0; is_header && cells[i]; i++)
        fprintf(out, "%s%s", i ? "--:|" : "|---|", cells[i + 1] ? "" : "\n");
}

static void table_end(FILE *out) {
    fputc('\n', out);
}

static void fold_begin(FILE *out, const char *title) {
    fputs("<details><summary>", out);
    put_xml(out, title);
    fputs("</summary>\n\n", out);
}

static void fold_end(FILE *out) {
    fputs("</details>\n\n", out);
}

static void end(FILE *out) {
    (void)out;
}

const page_format markdown_format = {begin,      heading,  paragraph, table_row, table_end,
                                     fold_begin, fold_end, end,       false};
