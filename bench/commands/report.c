/* The report command: turns stored runs into a page or a chart. */
#include "commands/commands.h"
#include "common/memory.h"
#include "common/messages.h"
#include "report/plots.h"
#include "report/sections.h"
#include "system/output_file.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    text_list paths;
    const char *output;
} report_request;

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    report_request *request = state->input;
    if (key == ARGP_KEY_ARG)
        *APPEND(request->paths.items, request->paths.count) = argument;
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
    .doc = "Turn stored runs into one self-contained HTML page, or into Markdown for a pull request. "
           "Three or more runs of one machine also give each row's history.\v"
           "Examples:\n"
           "  splitscan-bench report laptop.json server.json -o report.html\n"
           "  splitscan-bench report nightly/*.json -o history.html\n"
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
    if (!request.paths.count || !request.output)
        die(STATUS_USAGE, "report needs result files and -o FILE");
    const page_format *format = format_for(request.output);
    run_results *runs = checked(calloc(request.paths.count, sizeof *runs));
    for (size_t i = 0; i < request.paths.count; i++) {
        output_spare_input(request.output, request.paths.items[i]);
        runs[i] = results_load(request.paths.items[i]);
    }
    output_file file = output_open(request.output);
    report content = report_new(runs, request.paths.count, file.stream);
    if (format)
        write_page(&content, format);
    else
        plot_overview(&content);
    output_commit(&file);
    report_free(&content);
    for (size_t i = 0; i < request.paths.count; i++)
        results_free(&runs[i]);
    free(runs);
    free(request.paths.items);
    return STATUS_OK;
}
