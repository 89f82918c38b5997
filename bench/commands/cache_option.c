/* Parses --cache. */
#include "commands/cache_option.h"

#include "common/arguments.h"

#define OPTION_CACHE 0xa00

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    cache_states *caches = state->input;
    if (key == OPTION_CACHE)
        *(parse_choice("--cache", argument, "warm", "cold") ? &caches->cold : &caches->warm) = true;
    else if (key == ARGP_KEY_END)
        caches->warm |= !caches->cold;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp cache_parser = {
    (const struct argp_option[]){
        {"cache", OPTION_CACHE, "STATE", .doc = "warm (the default) or cold (repeatable)"}, {0}},
    .parser = parse_option};
