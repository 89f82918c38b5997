/* A page as one HTML file that needs no network. */
#include "report/page_format.h"
#include "report/xml.h"

static void put_element(FILE *out, const char *tag, const char *text) {
    fprintf(out, "<%s>", tag);
    put_xml(out, text);
    fprintf(out, "</%s>", tag);
}

static void begin(FILE *out, const char *title) {
    fputs(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<style>\n"
        "body{font:15px/1.5 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:1320px;margin:auto;"
        "padding:8px 16px 48px}\n"
        "p,summary{overflow-wrap:anywhere}h2{margin:1.6em 0 .4em}summary{cursor:pointer;padding:2px 0}\n"
        "h2:first-of-type+p{font-size:18px;border-left:4px solid #1b66c9;background:#eef4fc;padding:10px 14px}\n"
        /* A shadow at the right edge shows that there is more, until the white layer scrolls over it. */
        ".scroll{overflow-x:auto;margin-bottom:16px;background:linear-gradient(#fff,#fff) right/16px 100% no-repeat local,"
        "linear-gradient(to left,#0005,#0000) right/16px 100% no-repeat scroll}\n"
        "table{border-collapse:collapse;font-variant-numeric:tabular-nums}\n"
        "th,td{padding:3px 12px;text-align:right;white-space:nowrap;border-bottom:1px solid #dfe3ea}\n"
        "th:first-child,td:first-child{text-align:left;padding-left:0}\n"
        "svg{width:100%;max-width:420px;height:auto;margin:0 16px 20px 0;vertical-align:top}\n"
        "@media(max-width:480px){svg{margin-right:0}h1{font-size:24px}h2{font-size:19px}table{font-size:13px}"
        "th,td{padding:3px 6px}}\n"
        "</style>",
        out);
    put_element(out, "title", title);
    fputs("</head><body>\n", out);
    put_element(out, "h1", title);
}

static void heading(FILE *out, const char *text) {
    fputc('\n', out);
    put_element(out, "h2", text);
}

static void paragraph(FILE *out, const char *text) {
    fputc('\n', out);
    put_element(out, "p", text);
}

static void table_row(FILE *out, const char *const *cells, bool is_header) {
    fputs(is_header ? "\n<div class=\"scroll\"><table>\n<tr>" : "<tr>", out);
    for (; *cells; cells++)
        put_element(out, is_header ? "th" : "td", *cells);
    fputs("</tr>\n", out);
}

static void table_end(FILE *out) {
    fputs("</table></div>", out);
}

static void fold_begin(FILE *out, const char *title) {
    fputs("\n<details>", out);
    put_element(out, "summary", title);
}

static void fold_end(FILE *out) {
    fputs("</details>", out);
}

static void end(FILE *out) {
    fputs("\n</body></html>\n", out);
}

const page_format html_format = {begin,      heading,  paragraph, table_row, table_end,
                                 fold_begin, fold_end, end,       true};
