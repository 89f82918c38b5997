/* Parsing --reader and --command, and making subjects of what they name. */
#include "subjects/user_programs.h"

#include "common/arguments.h"
#include "common/messages.h"
#include "subjects/user_command.h"
#include "subjects/user_reader.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-"
#define LONGEST_TIMEOUT 1000000
#define HADOOP_ADAPTER "java -cp \"$HADOOP_CLASSPATH\" splitscan.hadoop.tools.HadoopAdapter"

enum {
    OPTION_READER = 0x900,
    OPTION_COMMAND,
    OPTION_PRINTS,
    OPTION_TIMEOUT
};

static const char *const prints_names[] = {
    [PRINTS_ANYTHING] = "anything", [PRINTS_COUNT] = "count", [PRINTS_RECORDS] = "records"};

static void add_program(user_programs *programs, const char *name, const char *command,
                        subject_interface interface) {
    for (size_t i = 0; i < programs->count; i++)
        if (programs->items[i].interface == interface && strcmp(programs->items[i].name, name) == 0)
            die(STATUS_USAGE, "two programs are named '%s': give each a name of its own", name);
    *APPEND(programs->items, programs->count) = (user_program){name, command, .interface = interface};
}

/* Cuts the argument at its first equals sign. */
static void parse_program(user_programs *programs, const char *option, char *argument,
                          subject_interface interface) {
    size_t name_length = strspn(argument, NAME_CHARACTERS);
    if (name_length == 0 || argument[name_length] != '=' || !argument[name_length + 1])
        die(STATUS_USAGE, "%s: '%s' must be NAME=COMMAND, with a name of letters, digits and ._+-", option,
            argument);
    const char *command = argument + name_length + 1;
    if (interface == INTERFACE_COMMAND && !strstr(command, "{}"))
        die(STATUS_USAGE, "%s: '%s' needs {} where the input's path goes; '< {}' gives it as standard input",
            option, command);
    argument[name_length] = '\0';
    add_program(programs, argument, command, interface);
}

static void parse_prints(user_programs *programs, const char *argument) {
    prints_kind kind = 0;
    while (kind < COUNT_OF(prints_names) && strcmp(argument, prints_names[kind]) != 0)
        kind++;
    if (kind == COUNT_OF(prints_names))
        die(STATUS_USAGE, "--prints: '%s' must be count, records or anything", argument);
    if (programs->has_prints && kind != programs->prints)
        die(STATUS_USAGE, "--prints applies to every command: time those that print other things apart");
    programs->prints = kind;
    programs->has_prints = true;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    user_programs *programs = state->input;
    if (key == OPTION_READER)
        parse_program(programs, "--reader", argument, INTERFACE_READER);
    else if (key == OPTION_COMMAND)
        parse_program(programs, "--command", argument, INTERFACE_COMMAND);
    else if (key == OPTION_PRINTS)
        parse_prints(programs, argument);
    else if (key == OPTION_TIMEOUT)
        programs->timeout = (double)parse_size("--timeout", argument, 1, LONGEST_TIMEOUT);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

#define HEADING                                                                                              \
    { .doc = "Your own code (see docs/your-reader.md):", .group = 4 }
#define READER                                                                                               \
    { "reader", OPTION_READER, "NAME=COMMAND", .doc = "A reader that answers requests (repeatable)" }
#define COMMAND                                                                                              \
    { "command", OPTION_COMMAND, "NAME=COMMAND", .doc = "A whole program, with {} for the path (repeatable)" }
#define PRINTS                                                                                               \
    {                                                                                                        \
        "prints", OPTION_PRINTS, "WHAT",                                                                     \
            .doc = "What commands must print: count, records or anything (default)"                          \
    }
#define TIMEOUT                                                                                              \
    {                                                                                                        \
        "timeout", OPTION_TIMEOUT, "SECONDS",                                                                \
            .doc = "For one reply or run (default: " DEFAULT_TIMEOUT_TEXT ")"                                \
    }

const struct argp user_programs_parser = {
    (const struct argp_option[]){HEADING, READER, COMMAND, PRINTS, TIMEOUT, {0}}, .parser = parse_option};
const struct argp user_readers_parser = {(const struct argp_option[]){HEADING, READER, TIMEOUT, {0}},
                                         .parser = parse_option};
const struct argp user_settings_parser = {(const struct argp_option[]){HEADING, PRINTS, TIMEOUT, {0}},
                                          .parser = parse_option};

void add_user_setting_arguments(text_list *arguments, const user_programs *programs) {
    if (programs->has_prints)
        *APPEND(arguments->items, arguments->count) =
            format_text("--prints=%s", prints_names[programs->prints]);
    if (programs->timeout > 0)
        *APPEND(arguments->items, arguments->count) = format_text("--timeout=%.0f", programs->timeout);
}

void add_hadoop_programs(user_programs *programs) {
    if (!getenv("HADOOP_CLASSPATH"))
        die(STATUS_USAGE, "--hadoop needs HADOOP_CLASSPATH with Hadoop's jars and splitscan-hadoop.jar; "
                          "readers/hadoop/benchmark sets that up");
    add_program(programs, "auto", HADOOP_ADAPTER " splitscan.hadoop.mapreduce.SplitscanTextInputFormat",
                INTERFACE_JVM);
    add_program(programs, PEER_PREFIX "hadoop", HADOOP_ADAPTER, INTERFACE_JVM);
}

void add_user_subjects(subject_list *list, user_programs *programs, const subject *model) {
    for (size_t i = 0; i < programs->count; i++) {
        user_program *program = &programs->items[i];
        subject named = *model;
        named.interface = program->interface;
        named.threads = 1;
        (program->interface == INTERFACE_COMMAND ? add_user_command : add_user_reader)(list, named, program,
                                                                                       programs);
    }
}

void user_programs_stop(user_programs *programs) {
    for (size_t i = 0; i < programs->count; i++) {
        reader_stop(&programs->items[i].reader);
        shell_command_close(&programs->items[i].shell, 0);
    }
    free(programs->items);
    *programs = (user_programs){0};
}
