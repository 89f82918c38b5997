/* Follows the shell's quoting, as far as is needed to replace {}. */
#include "subjects/path_parameter.h"

#include "common/memory.h"

#include <stdbool.h>
#include <stdio.h>

/* `open` is a stack of the quotes, parentheses and backticks around the character at `at`. */
static void follow_quoting(const char *at, char *open, size_t *depth) {
    char inside = open[*depth];
    bool closes = inside == '(' ? *at == ')' : *at == inside;
    bool opens_anywhere = *at == '`' || (*at == '$' && at[1] == '(');
    if (closes)
        --*depth;
    else if (inside == '"' && opens_anywhere)
        open[++*depth] = *at == '$' ? '(' : '`';
    else if (inside != '"' && inside != '\'' && strchr("'\"`(", *at))
        open[++*depth] = *at;
}

char *with_path_parameter(const char *command) {
    char *script;
    size_t length;
    FILE *out = checked(open_memstream(&script, &length));
    char *open = checked(calloc(strlen(command) + 1, 1));
    size_t depth = 0;
    for (const char *at = command; *at;) {
        char inside = open[depth];
        bool is_path = at[0] == '{' && at[1] == '}';
        bool is_pair = is_path || (at[0] == '\\' && at[1] && inside != '\'') ||
                       (at[0] == '$' && at[1] == '(' && inside == '"');
        if (is_path)
            fputs(inside == '\'' ? "'\"$1\"'" : inside == '"' ? "${1}" : "\"$1\"", out);
        else
            fwrite(at, 1, is_pair ? 2 : 1, out);
        follow_quoting(at, open, &depth);
        at += is_pair ? 2 : 1;
    }
    free(open);
    fclose(out);
    return script;
}
