/* The report command: turns stored runs into a page or a chart. */
#include "commands/commands.h"
#include "common/memory.h"
#include "common/messages.h"
#include "report/plots.h"
#include "report/sections.h"
#include "report/texts.h"
#include "system/output_file.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    run_results *runs;
    size_t run_count;
    const char *output;
} report_request;

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    report_request *request = state->input;
    if (key == ARGP_KEY_ARG)
        *APPEND(request->runs, request->run_count) = results_load(argument);
    else if (key == 'o')
        request->output = argument;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    (const struct argp_option[]){
        {"output", 'o', "FILE",
         .doc = "Ends in .html for a page, .md for Markdown or .svg for one chart; - prints Markdown"},
        {0},
    },
    parse_option, "RUN.json... -o FILE",
    .doc = "Turn stored runs into one self-contained HTML page, or into Markdown for a pull request.\v"
           "Examples:\n"
           "  splitscan-bench report laptop.json server.json -o report.html\n"
           "  splitscan-bench report run.json -o - >> \"$GITHUB_STEP_SUMMARY\""};

/* NULL for a lone chart. */
static const page_format *format_for(const char *path) {
    const char *suffix = strcmp(path, "-") == 0 ? ".md" : strrchr(path, '.');
    if (suffix && (strcasecmp(suffix, ".html") == 0 || strcasecmp(suffix, ".htm") == 0))
        return &html_format;
    if (suffix && (strcasecmp(suffix, ".md") == 0 || strcasecmp(suffix, ".markdown") == 0))
        return &markdown_format;
    if (!suffix || strcasecmp(suffix, ".svg") != 0)
        die(STATUS_USAGE, "%s: the name must end in .html, .md or .svg", path);
    return NULL;
}

int report_command(int argc, char **argv) {
    report_request request = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (!request.run_count || !request.output)
        die(STATUS_USAGE, "report needs result files and -o FILE");
    const page_format *format = format_for(request.output);
    output_file file = output_open(request.output);
    report content = {.runs = request.runs, .run_count = request.run_count, .out = file.stream};
    for (size_t i = 0; i < request.run_count; i++)
        ranking_add(&content.all, &request.runs[i]);
    if (format)
        write_page(&content, format);
    else
        plot_overview(&content);
    output_commit(&file);
    ranking_free(&content.all);
    for (size_t i = 0; i < request.run_count; i++)
        results_free(&request.runs[i]);
    free(request.runs);
    free_kept_texts();
    return STATUS_OK;
}
