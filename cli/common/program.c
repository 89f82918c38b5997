/* Choosing the command, and the help that lists them all. */
#include "program.h"

#include "messages.h"
#include "progress.h"

#include <argp.h>
#include <errno.h>
#include <string.h>

static error_t stop_at_command(int key, char *argument, struct argp_state *state) {
    (void)argument;
    if (key == ARGP_KEY_NO_ARGS)
        argp_state_help(state, stderr, ARGP_HELP_STD_HELP ^ ARGP_HELP_EXIT_OK ^ ARGP_HELP_EXIT_ERR);
    return ARGP_ERR_UNKNOWN;
}

static void print_version(FILE *stream, struct argp_state *state) {
    (void)state;
    fprintf(stream, "%s %s\n", program_invocation_short_name, splitscan_version());
}

static const program_command *choose_command(int argc, char **argv, const program_command *commands,
                                             const char *doc) {
    for (const program_command *command = commands; argc > 1 && command->name; command++)
        if (strcmp(argv[1], command->name) == 0)
            return command;
    struct argp_option help[16] = {{.doc = "Commands:", .group = 1}};
    size_t count = 1;
    for (; commands[count - 1].name; count++)
        help[count] = (struct argp_option){commands[count - 1].name, .flags = OPTION_DOC | OPTION_NO_USAGE,
                                           .doc = commands[count - 1].summary, .group = 1};
    help[count] = (struct argp_option){.doc = "Options:", .group = -1};
    struct argp parser = {help, stop_at_command, "COMMAND [ARGUMENT...]", .doc = doc};
    int rest;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, &rest, NULL);
    die(STATUS_USAGE, "unknown command '%s': see --help", argv[1]);
}

int run_program(int argc, char **argv, const program_command *commands, const char *doc) {
    argp_err_exit_status = STATUS_USAGE;
    argp_program_version_hook = print_version;
    const program_command *command = choose_command(argc, argv, commands, doc);
    static char name[256]; /* argp calls the program by its argv[0] */
    snprintf(name, sizeof name, "%s %s", program_invocation_short_name, command->name);
    argv[1] = name;
    int status = command->run(argc - 1, argv + 1);
    clear_progress();
    if (fflush(stdout) != 0 || ferror(stdout))
        die_writing(errno);
    return status;
}
