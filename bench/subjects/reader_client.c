/* Writing the protocol's requests, and reading its replies within bounds of time and size. */
#include "subjects/reader_client.h"

#include "common/memory.h"
#include "support/escape.h"
#include "system/clock.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

#define SECONDS_TO_END 2 /* for a reader whose input has ended */
#define REPLY_SLACK (64 * KIB)
#define REPLY_BYTES_PER_BYTE 32 /* a true list needs at most 22: a key, a tab and an LF */
#define SHOWN_BYTES 60

typedef struct {
    double seconds;
    double deadline;
    uint64_t bytes_left;
} reply_bounds;

void reading_add(reading *found, splitscan_record record) {
    *APPEND(found->listed, found->listed_count) = record;
    found->records++;
    found->key_sum += record.offset;
    found->length_sum += record.length;
}

void reading_free(reading *found) {
    for (size_t i = 0; i < found->listed_count; i++)
        free((void *)found->listed[i].data);
    free(found->listed);
    *found = (reading){0};
}

__attribute__((format(printf, 3, 4))) static reply_kind no_answer(reader_client *client, reply_kind kind,
                                                                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->problem, sizeof client->problem, format, arguments);
    va_end(arguments);
    return kind;
}

static reply_kind nonsense(reader_client *client, const char *line, size_t length, const char *due) {
    char shown[ESCAPED_SIZE(SHOWN_BYTES)];
    escape_bytes(shown, sizeof shown, line, MIN(length, SHOWN_BYTES), ESCAPE_CONTROLS_AND_HIGH_BYTES);
    return no_answer(client, REPLY_BROKEN,
                     "it wrote '%s%s' where %s was due; anything but replies belongs on standard error",
                     shown, length > SHOWN_BYTES ? "..." : "", due);
}

static reply_kind read_more(reader_client *client, reply_bounds *bounds) {
    if (bounds->bytes_left == 0)
        return no_answer(client, REPLY_BROKEN, "its reply is far longer than any for this input can be");
    if (client->taken) {
        client->filled -= client->taken;
        memmove(client->buffer, client->buffer + client->taken, client->filled);
        client->taken = 0;
    }
    if (client->filled == client->capacity) {
        client->capacity = MAX(2 * client->capacity, 64 * KIB);
        client->buffer = checked(realloc(client->buffer, client->capacity));
    }
    ssize_t got =
        shell_command_read(&client->shell, client->buffer + client->filled,
                           MIN(client->capacity - client->filled, bounds->bytes_left), bounds->deadline);
    if (got == SHELL_COMMAND_LATE)
        return no_answer(client, REPLY_LATE,
                         "it gave no whole reply in %g s; it must flush its output after each one, "
                         "and --timeout allows more time",
                         bounds->seconds);
    if (got == 0) {
        char *ending = shell_command_ending(&client->shell);
        no_answer(client, REPLY_BROKEN, "it %s before its reply was complete", ending);
        free(ending);
        return REPLY_BROKEN;
    }
    client->filled += (size_t)got;
    bounds->bytes_left -= (size_t)got;
    return REPLY_ANSWER;
}

/* The line's LF becomes a NUL. It is valid until the next call. */
static reply_kind next_line(reader_client *client, reply_bounds *bounds, char **line, size_t *length) {
    for (size_t searched = 0;;) {
        size_t waiting = client->filled - client->taken;
        char *end = waiting > searched
                        ? memchr(client->buffer + client->taken + searched, '\n', waiting - searched)
                        : NULL;
        if (end) {
            *end = '\0';
            *line = client->buffer + client->taken;
            *length = (size_t)(end - *line);
            client->taken += *length + 1;
            return REPLY_ANSWER;
        }
        searched = waiting;
        reply_kind kind = read_more(client, bounds);
        if (kind != REPLY_ANSWER)
            return kind;
    }
}

/* These parsers return what follows their field, or NULL. They pass a NULL on. */
static const char *parse_number(const char *text, uint64_t *number) {
    if (!text || !isdigit((unsigned char)*text))
        return NULL;
    for (*number = 0; isdigit((unsigned char)*text); text++)
        *number = 10 * *number + (uint64_t)(*text - '0');
    return text;
}

static const char *parse_key(const char *text, uint64_t *key, bool *lacks_keys) {
    if (!text || *text != '-')
        return parse_number(text, key);
    *lacks_keys = true;
    return text + 1;
}

static const char *parse_separator(const char *text, char separator) {
    return text && *text == separator ? text + 1 : NULL;
}

static bool take_sums(const char *line, const char *end, reading *found) {
    uint64_t records = 0;
    uint64_t keys = 0;
    uint64_t lengths = 0;
    const char *rest = parse_separator(parse_number(line, &records), ' ');
    rest = parse_separator(parse_key(rest, &keys, &found->lacks_keys), ' ');
    rest = parse_number(rest, &lengths);
    found->records += records;
    found->key_sum += keys;
    found->length_sum += lengths;
    return rest == end;
}

static int hex_digit(char digit) {
    return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

static bool take_record(const char *line, const char *end, reading *found) {
    uint64_t key = 0;
    const char *hex = parse_separator(parse_key(line, &key, &found->lacks_keys), '\t');
    if (!hex || hex + strspn(hex, "0123456789abcdefABCDEF") != end || (end - hex) % 2)
        return false;
    size_t length = (size_t)(end - hex) / 2;
    char *value = checked(malloc(length + 1));
    for (size_t i = 0; i < length; i++)
        value[i] = (char)(16 * hex_digit(hex[2 * i]) + hex_digit(hex[2 * i + 1]));
    reading_add(found, (splitscan_record){value, length, key});
    return true;
}

static reply_kind read_reply(reader_client *client, const reader_request *request, reading *found) {
    double seconds = timeout_for(client->timeout, request->text_size);
    reply_bounds bounds = {seconds, wall_clock() + seconds,
                           REPLY_SLACK + (request->list ? REPLY_BYTES_PER_BYTE * request->text_size : 0)};
    for (;;) {
        char *line = NULL;
        size_t length = 0;
        reply_kind kind = next_line(client, &bounds, &line, &length);
        if (kind != REPLY_ANSWER)
            return kind;
        if (strcmp(line, "unsupported") == 0)
            return no_answer(client, REPLY_UNSUPPORTED, "it replied 'unsupported'");
        if (strcmp(line, "error") == 0 || strncmp(line, "error ", 6) == 0)
            return no_answer(client, REPLY_ERROR, "it replied '%.400s'", line);
        if (request->list && strcmp(line, "end") == 0)
            return REPLY_ANSWER;
        bool understood = (request->list ? take_record : take_sums)(line, line + length, found);
        if (!understood)
            return nonsense(client, line, length,
                            request->list ? "'KEY<tab>HEX' or 'end'" : "'RECORDS KEY_SUM LENGTH_SUM'");
        if (!request->list)
            return REPLY_ANSWER;
    }
}

static bool send_request(reader_client *client, const reader_request *request) {
    char hex[2 * SPLITSCAN_MAX_DELIMITER + 1];
    hex[0] = '\0';
    for (size_t i = 0; i < request->delimiter_length; i++)
        sprintf(hex + 2 * i, "%02x", (unsigned char)request->delimiter[i]);
    char *line = format_text("%s\t%" PRIu64 "\t%" PRIu64 "\t%s\t%s\n", request->list ? "list" : "sum",
                             request->start, request->length, hex, request->path);
    bool sent = shell_command_write(&client->shell, line);
    free(line);
    return sent;
}

static void stop_within(reader_client *client, double seconds) {
    shell_command_close(&client->shell, seconds);
    free(client->buffer);
    client->buffer = NULL;
    client->capacity = client->taken = client->filled = 0;
}

reply_kind reader_ask(reader_client *client, const reader_request *request, reading *found) {
    if (strpbrk(request->path, "\r\n"))
        return no_answer(client, REPLY_UNSUPPORTED, "a request cannot carry a path with a line end in it");
    if (!client->shell.supervisor) {
        shell_command_open(&client->shell, client->command, true);
        shell_command_start(&client->shell, "");
    }
    bool sent = send_request(client, request);
    reply_kind kind = sent ? read_reply(client, request, found)
                           : no_answer(client, REPLY_BROKEN, "it does not read its requests");
    if (kind < REPLY_BROKEN && client->taken < client->filled)
        kind =
            nonsense(client, client->buffer + client->taken, client->filled - client->taken, "nothing more");
    if (kind >= REPLY_BROKEN)
        stop_within(client, 0);
    else
        client->has_replied = true;
    return kind;
}

void reader_stop(reader_client *client) {
    stop_within(client, SECONDS_TO_END);
}
