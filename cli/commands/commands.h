/* The commands of splitscan. */
#pragma once

int splits_command(int argc, char **argv);
int cat_command(int argc, char **argv);
int count_command(int argc, char **argv);
int wordcount_command(int argc, char **argv);
int backends_command(int argc, char **argv);
