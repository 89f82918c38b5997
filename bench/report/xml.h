/* Escaping for HTML and SVG. */
#pragma once

#include <stdio.h>

void put_xml(FILE *out, const char *text);
