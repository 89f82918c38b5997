/* A program made of commands. */
#pragma once

typedef struct {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
} program_command;

/* Runs the command that the arguments name. The table ends with a row without a name. `doc` is argp's. */
int run_program(int argc, char **argv, const program_command *commands, const char *doc);
