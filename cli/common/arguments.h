/* The values of options. */
#pragma once

#include <argp.h>
#include <splitscan.h>

/* Wrong usage ends the program with a message that names the option. */
uint64_t parse_size(const char *option, const char *text, uint64_t smallest, uint64_t largest);
/* Whether it is the second. */
bool parse_choice(const char *option, const char *text, const char *first, const char *second);

/* One byte or one escape. A backslash by itself is that byte. */
char parse_byte(const char *option, const char *text);
/* Undoes the escapes. The delimiter lives until the next call. */
void parse_delimiter(const char *option, const char *text, splitscan_options *options);
