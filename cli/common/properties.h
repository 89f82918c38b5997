/* Hadoop's names for the options, as -D takes them. */
#pragma once

#include "inputs.h"

#define FILE_INPUT "mapreduce.input.fileinputformat."
#define LINES_PER_MAP "mapreduce.input.lineinputformat.linespermap"
#define RECORD_LENGTH "fixedlengthinputformat.record.length"
#define KEY_SEPARATOR "mapreduce.input.keyvaluelinerecordreader.key.value.separator"

/* Cuts KEY=VALUE in place. */
void parse_property(char *value, input_request *request);
