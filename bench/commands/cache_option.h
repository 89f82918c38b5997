/* The --cache option of run and gate. */
#pragma once

#include <argp.h>
#include <stdbool.h>

typedef struct {
    bool warm;
    bool cold;
} cache_states;

/* An argp child whose input is a zeroed cache_states. It sets at least one. */
extern const struct argp cache_parser;
