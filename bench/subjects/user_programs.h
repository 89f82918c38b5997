/* The user's own readers and commands, and the options that name them. */
#pragma once

#include "common/memory.h"
#include "subjects/reader_client.h"
#include "subjects/subject.h"

#include <argp.h>

/* What a command's output must be. */
typedef enum {
    PRINTS_ANYTHING,
    PRINTS_COUNT,
    PRINTS_RECORDS
} prints_kind;

typedef struct {
    const char *name;
    const char *command;
    subject_interface interface; /* INTERFACE_COMMAND, or it is a reader */
    /* Its processes, which all its subjects share */
    reader_client reader;
    shell_command shell;
    subject_usage usage; /* of a command's runs */
} user_program;

/* Zero at first. */
typedef struct {
    user_program *items;
    size_t count;
    prints_kind prints;
    bool has_prints;
    double timeout; /* seconds; 0 for the default */
} user_programs;

/* argp children whose input is a user_programs. */
extern const struct argp user_programs_parser; /* --reader, --command, --prints and --timeout */
extern const struct argp user_readers_parser;  /* --reader and --timeout */
extern const struct argp user_settings_parser; /* --prints and --timeout */

/* Repeats --prints and --timeout for another splitscan-bench. The list owns the texts. */
void add_user_setting_arguments(text_list *arguments, const user_programs *programs);

/* Hadoop's own reader and the drop-in for it, each in a JVM on $HADOOP_CLASSPATH. */
void add_hadoop_programs(user_programs *programs);

/* Adds a copy of `model` for each program. No program may be added afterwards. */
void add_user_subjects(subject_list *list, user_programs *programs, const subject *model);

/* Ends their processes, and frees the list. */
void user_programs_stop(user_programs *programs);
