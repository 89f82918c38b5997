/* The gen command: writes a dataset. */
#include "commands/commands.h"
#include "common/arguments.h"
#include "common/messages.h"
#include "support/sizes.h"
#include "workload/data_files.h"

typedef struct {
    const dataset *data;
    const char *output;
    uint64_t size;
    uint64_t seed;
} gen_request;

enum {
    OPTION_SIZE = 0x100,
    OPTION_SEED
};

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    gen_request *request = state->input;
    if (key == ARGP_KEY_ARG && !request->data)
        request->data = dataset_named(argument);
    else if (key == 'o')
        request->output = argument;
    else if (key == OPTION_SIZE)
        request->size = parse_size("--size", argument, 0, INT64_MAX);
    else if (key == OPTION_SEED)
        request->seed = parse_size("--seed", argument, 0, UINT64_MAX);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

int gen_command(int argc, char **argv) {
    struct argp_option options[64] = {
        {"output", 'o', "FILE", .doc = "Where to write it; - for standard output"},
        {"size", OPTION_SIZE, "SIZE",
         .doc = "Exactly this many bytes, but fixed has whole records (default: 64M)"},
        {"seed", OPTION_SEED, "N", .doc = "Default: 1"},
        {.doc = "Datasets:", .group = 1},
    };
    for (size_t i = 0; datasets[i].name; i++)
        options[4 + i] = (struct argp_option){datasets[i].name, .flags = OPTION_DOC | OPTION_NO_USAGE,
                                              .doc = datasets[i].summary};
    struct argp parser = {options, parse_option, "NAME -o FILE",
                          .doc = "Write a dataset. The same name, size and seed always give the same bytes.\v"
                                 "Examples:\n"
                                 "  splitscan-bench gen log --size 1G -o big.log"};
    gen_request request = {.size = 64 * MIB, .seed = DEFAULT_SEED};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (!request.data || !request.output)
        die(STATUS_USAGE, "gen needs a dataset's name and -o FILE");
    write_dataset(request.output, request.data, request.size, request.seed);
    return STATUS_OK;
}
