/* Writes any bytes as the text of an element or attribute. */
#include "report/xml.h"

#include "common/text.h"

#include <stdlib.h>

void put_xml(FILE *out, const char *text) {
    char *line = printable(text);
    for (const char *at = line; *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&' || *at == '"' || *at == '\'')
            fprintf(out, "&#%d;", *at);
        else
            fputc(*at, out);
    }
    free(line);
}
