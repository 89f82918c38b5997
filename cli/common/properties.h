/* Hadoop's names for the options, as -D takes them. */
#pragma once

#include <splitscan.h>

#define FILE_INPUT "mapreduce.input.fileinputformat."

/* Cuts KEY=VALUE in place. The key inputdir sets *path_list, and the others set the options. */
void parse_property(char *value, splitscan_options *options, const char **path_list);
