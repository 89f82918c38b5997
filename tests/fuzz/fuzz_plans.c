/* A saved plan is refused, or can be sharded, saved and loaded again to the same text. It opens no file that
 * a plan names. */
#include "fuzz.h"

static bool keep_line(void *context, const char *line, size_t length) {
    append(context, line, length);
    return true;
}

/* False if it is refused. */
static bool save_in_shards(text input, size_t shards, text *saved) {
    splitscan_error error;
    splitscan_options options = splitscan_default_options();
    splitscan_plan *plan = splitscan_plan_parse(input.data, input.length, &options, &error);
    assert_int_equal(plan == NULL, error.status != SPLITSCAN_OK);
    for (size_t i = 0; plan && i < shards; i++) {
        splitscan_plan *shard = splitscan_plan_shard(plan, i, shards, &error);
        assert_ok(&error);
        splitscan_plan_save(shard, &options, keep_line, saved, &error);
        assert_ok(&error);
        splitscan_plan_free(shard);
    }
    bool is_loaded = plan;
    splitscan_plan_free(plan);
    return is_loaded;
}

static size_t count_lines(text lines) {
    size_t count = 0;
    for (size_t i = 0; i < lines.length; i++)
        count += lines.data[i] == '\n';
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text first = {0};
    text second = {0};
    text sharded = {0};
    if (!save_in_shards((text){(char *)data, size, 0}, 1, &first))
        return 0;
    assert_true(save_in_shards(first, 1, &second) && save_in_shards(first, 3, &sharded));
    assert_int_equal(count_lines(sharded), count_lines(first));
    free(sharded.data);
    assert_same_text(&second, &first, "saved again");
    return 0;
}
