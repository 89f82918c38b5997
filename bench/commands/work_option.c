/* Parses --work. */
#include "commands/work_option.h"

#include "common/arguments.h"

#define OPTION_WORK 0x900

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    if (key != OPTION_WORK)
        return ARGP_ERR_UNKNOWN;
    *(bool *)state->input = parse_choice("--work", argument, "sum", "hash");
    return 0;
}

const struct argp work_parser = {
    (const struct argp_option[]){
        {"work", OPTION_WORK, "WORK",
         .doc =
             "sum (the default) adds up keys and lengths; hash also reads every value, as real programs do"},
        {0},
    },
    .parser = parse_option};
