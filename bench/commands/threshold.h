/* The --threshold option of gate and compare. */
#pragma once

/* Reads "5" or "5%". */
double parse_threshold(const char *text);
