/* Giving a path to a shell command without making it part of the command's text. */
#pragma once

/* A copy to free, in which each {} has become the shell's $1, as one word, whatever quotes it stood in. */
char *with_path_parameter(const char *command);
