/* Each command takes its own arguments, and returns the exit status. */
#pragma once

int run_command(int argc, char **argv);
int verify_command(int argc, char **argv);
int gen_command(int argc, char **argv);
int pick_command(int argc, char **argv);
int gate_command(int argc, char **argv);
int compare_command(int argc, char **argv);
int report_command(int argc, char **argv);
