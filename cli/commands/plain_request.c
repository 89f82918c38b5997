/* Parsing --json beside the options of a job. */
#include "plain_request.h"

#define OPTION_JSON 0x100

static error_t parse_plain_option(int key, char *argument, struct argp_state *state) {
    (void)argument;
    plain_request *request = state->input;
    if (key == ARGP_KEY_INIT && request->takes_inputs)
        state->child_inputs[0] = &request->job;
    else if (key == OPTION_JSON)
        request->json = true;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

plain_request *parse_plain_request(int argc, char **argv, const char *doc, const char *json_doc,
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
