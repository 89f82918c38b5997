/* Globs and comma-separated lists, over a small tree in the working directory. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (access("tree", F_OK) != 0)
        shell("mkdir -p tree/d/e tree/_x && cd tree && touch a b ab 'a,b' '[a]' .h d/a d/e/b _x/a");
    /* Each pattern stays in the tree: its slashes follow a letter, and it has no dots. */
    text pattern = {0};
    append(&pattern, "", 0);
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '/')
            append(&pattern, "d/", 2);
        else if (data[i] != '.' && data[i] != '-')
            append(&pattern, data + i, 1);
    }
    assert_int_equal(chdir("tree"), 0);
    splitscan_options options = splitscan_default_options();
    options.recursive = size % 2;
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_list(pattern.data, &options, &error);
    assert_true(plan ? error.status == SPLITSCAN_OK : error.message[0] && !strchr(error.message, '\n'));
    for (size_t split = 0; plan && split < splitscan_plan_split_count(plan); split++) {
        const char *path = splitscan_plan_range(plan, split, 0).path;
        assert_int_equal(access(path, F_OK), 0);
        assert_null(strchr(path, '.'));
    }
    splitscan_plan_free(plan);
    free(pattern.data);
    return chdir("..");
}
