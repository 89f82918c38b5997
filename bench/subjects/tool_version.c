/* Takes the first number with a dot from what --version prints. */
#include "subjects/tool_version.h"

#include "common/memory.h"
#include "system/process.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

#define FIRST_LINE_SIZE 256

static void keep_first_line(void *line, const char *bytes, size_t length) {
    size_t kept = strlen(line);
    snprintf((char *)line + kept, FIRST_LINE_SIZE - kept, "%.*s", (int)length, bytes);
}

char *tool_version(const char *program) {
    char line[FIRST_LINE_SIZE] = "";
    /* Some answer on standard error, and bzip2 goes on to read its input. */
    process_read((const char *[]){"/bin/sh", "-c", "\"$0\" --version 2>&1 </dev/null", program, NULL},
                 keep_first_line, line);
    *strchrnul(line, '\n') = '\0';
    regex_t number;
    if (regcomp(&number, "[0-9]+(\\.[0-9]+)+", REG_EXTENDED) != 0)
        return NULL;
    regmatch_t found;
    int failure = regexec(&number, line, 1, &found, 0);
    regfree(&number);
    return failure ? NULL
                   : format_text("%s %.*s", program, (int)(found.rm_eo - found.rm_so), line + found.rm_so);
}
