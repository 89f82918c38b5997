/* splitscan backends: which backends can run here. */
#include "commands.h"
#include "common/messages.h"
#include "common/text.h"
#include "plain_request.h"

#include <stdlib.h>

static void describe(const char *name, bool json) {
    splitscan_options options = splitscan_default_options();
    options.backend = name;
    splitscan_backend_info info;
    splitscan_error error;
    bool available = splitscan_backend_probe(&options, &info, &error) == SPLITSCAN_OK;
    if (json)
        print_json_line(json_pack("{s:s,s:b,s:o}", "name", name, "available", available, "reason",
                                  available ? json_null() : json_text(error.message)));
    else if (available)
        printf("%-24s yes  %s+%s\n", name, info.source, info.scanner);
    else
        printf("%-24s no   %s\n", name, error.message);
}

int backends_command(int argc, char **argv) {
    bool json =
        parse_plain_request(argc, argv,
                            "List the backends, and whether each can run here.\v"
                            "A backend is a name from this list, then any of ,buffer=SIZE ,depth=N and "
                            ",threads=N.\n\n"
                            "Examples:\n"
                            "  splitscan backends\n"
                            "  splitscan count --backend uring-direct+avx2,buffer=1M,depth=16 big.log",
                            "Print a line of JSON for each: name, available, reason", false)
            ->json;
    if (!json)
        printf("%-24s %-4s %s\n", "backend", "runs", "stands for, or why not");
    for (size_t i = 0; splitscan_backend_name(i); i++)
        describe(splitscan_backend_name(i), json);
    for (size_t source = 0; splitscan_source_name(source); source++) {
        for (size_t scanner = 0; splitscan_scanner_name(scanner); scanner++) {
            char *name = format_text("%s+%s", splitscan_source_name(source), splitscan_scanner_name(scanner));
            describe(name, json);
            free(name);
        }
    }
    return STATUS_OK;
}
