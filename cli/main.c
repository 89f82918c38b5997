#include "commands/commands.h"

#define OPTION_JSON 0x100

static error_t parse_plain_option(int key, char *argument, struct argp_state *state) {
    (void)argument;
    plain_request *request = state->input;
    if (key == ARGP_KEY_INIT && request->takes_inputs)
        state->child_inputs[0] = &request->inputs;
    else if (key == OPTION_JSON)
        request->json = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const plain_request *parse_plain_request(int argc, char **argv, const char *doc, const char *json_doc,
                                         bool takes_inputs) {
    static plain_request request;
    const struct argp_option options[] = {{"json", OPTION_JSON, .doc = json_doc}, {0}};
    const struct argp_child children[] = {{.argp = &job_parser}, {0}};
    struct argp parser = {json_doc ? options : NULL, parse_plain_option, .doc = doc};
    request.takes_inputs = takes_inputs;
    if (takes_inputs) {
        parser.args_doc = "PATH...";
        parser.children = children;
    }
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    return &request;
}

int main(int argc, char **argv) {
    static const program_command commands[] = {
        {"splits", "Show how the input is cut into splits", splits_command},
        {"cat", "Print the records", cat_command},
        {"count", "Count the records", count_command},
        {"wordcount", "Count each word", wordcount_command},
        {"backends", "List the readers, and whether each can run here", backends_command},
        {0},
    };
    return run_program(
        argc, argv, commands,
        "Cut text files into splits and read their records as Hadoop's TextInputFormat does.\v"
        "Each command has its own --help. Exit status: 0 success, 1 failure, 2 wrong usage.\n\n"
        "Examples:\n"
        "  splitscan count access.log\n"
        "  splitscan cat -r logs/ --include '*.gz'\n"
        "  splitscan splits --max-split-size 64M big.csv");
}
