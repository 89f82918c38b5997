/* splitscan-bench: the table of its commands. */
#include "commands/commands.h"
#include "common/program.h"
#include "common/progress.h"
#include "system/supervisor.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    static const program_command commands[] = {
        {"run", "Verify the backends, then time them beside peers and ceilings", run_command},
        {"verify", "Check every backend, or a reader of your own", verify_command},
        {"gen", "Write a dataset", gen_command},
        {"pick", "Find the fastest backend for your files", pick_command},
        {"gate", "Time two builds in alternation, and judge the newer", gate_command},
        {"compare", "Judge two stored runs", compare_command},
        {"report", "Turn stored runs into HTML or Markdown", report_command},
        {0},
    };
    if (argc == 4 && strcmp(argv[1], SUPERVISOR_OPTION) == 0)
        supervise(argv[2], argv[3]);
    unsetenv("SPLITSCAN_BACKEND"); /* a row's name must say what ran */
    progress_log_interval = 15;
    return run_program(
        argc, argv, commands,
        "Measure how fast this machine reads records, and with which backend.\v"
        "Each command has its own --help. Exit status: 0 success, 1 failure or regression, 2 wrong "
        "usage, 3 no verdict.\n\n"
        "Examples:\n"
        "  splitscan-bench run --json run.json\n"
        "  splitscan-bench pick /data/logs\n"
        "  splitscan-bench gate old/bin/splitscan-bench new/bin/splitscan-bench");
}
