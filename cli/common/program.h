/* What splitscan and splitscan-bench share: commands, messages and exit statuses. */
#pragma once

#include <argp.h>
#include <jansson.h>
#include <splitscan.h>
#include <stdnoreturn.h>
#include <sys/param.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    STATUS_OK,
    STATUS_FAILURE,
    STATUS_USAGE,
    STATUS_NO_VERDICT
};

typedef struct {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
} program_command;

/* Runs the command that the arguments name. The table ends with a row without a name. `doc` is argp's. */
int run_program(int argc, char **argv, const program_command *commands, const char *doc);

/* One line on standard error, after the program's name. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
noreturn void die(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* If set, runs when the program dies. */
extern void (*before_dying)(void);
void die_on_error(const splitscan_error *error);
/* For a failed write to standard output. It is quiet where the reader has gone, as with `| head`. */
noreturn void die_writing(int number);

/* These end the program when memory runs out. */
void *checked(void *allocation) __attribute__((returns_nonnull));
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Adds a zeroed item to a growing array and returns it. */
#define APPEND(items, count)                                                                                 \
    ((__typeof__(items))append_item(&(items), &(count), sizeof(__typeof__(*(items)))))
void *append_item(void *items, size_t *count, size_t item_size) __attribute__((returns_nonnull));

typedef struct {
    const char **items;
    size_t count;
} text_list;

/* For a list that owns its strings. */
void free_texts(text_list *list);

/* A copy to free, for one line of a table. Control characters become \xHH, and so does every byte above 127
 * unless the text is UTF-8. */
char *printable(const char *text);
/* A JSON string for any bytes: text that is not UTF-8 goes through printable(). */
json_t *json_text(const char *text);
/* Prints one line and releases the value. */
void print_json_line(json_t *value);

/* Wrong usage ends the program with a message that names the option. */
uint64_t parse_size(const char *option, const char *text, uint64_t smallest, uint64_t largest);
/* Whether it is the second. */
bool parse_choice(const char *option, const char *text, const char *first, const char *second);

/* A line on standard error that the next replaces, on a terminal only. */
void show_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));
void clear_progress(void);
extern bool progress_wanted; /* true at first */
