/* The splitscan program: its table of commands. */
#include "commands/commands.h"
#include "common/program.h"

int main(int argc, char **argv) {
    static const program_command commands[] = {
        {"splits", "Show how the input is cut into splits", splits_command},
        {"cat", "Print the records", cat_command},
        {"count", "Count the records", count_command},
        {"wordcount", "Count each word", wordcount_command},
        {"backends", "List the readers, and whether each can run here", backends_command},
        {0},
    };
    return run_program(
        argc, argv, commands,
        "Cut text files into splits and read their records as Hadoop's TextInputFormat does.\v"
        "Each command has its own --help. Exit status: 0 success, 1 failure, 2 wrong usage.\n\n"
        "Examples:\n"
        "  splitscan count access.log\n"
        "  splitscan count --csv --header orders.csv\n"
        "  splitscan cat -r logs/ --include '*.gz'\n"
        "  splitscan splits --max-split-size 64M big.csv");
}
