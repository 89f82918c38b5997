/* Plans from the caller's own descriptions of files. */
#include "plan/plan.h"
#include "plugin/options.h"

#include <string.h>

/* The blocks, then their lists of hosts, then the names, all in one allocation. */
typedef struct {
    const char **lists;
    char *names;
} host_space;

static void measure_hosts(const char *const *hosts, size_t *entries, size_t *name_bytes) {
    size_t count = 0;
    for (; hosts && hosts[count]; count++)
        *name_bytes += strlen(hosts[count]) + 1;
    *entries += count + 1;
}

static const char *const *copy_hosts(const char *const *hosts, host_space *space) {
    const char *const *copy = space->lists;
    for (; hosts && *hosts; hosts++) {
        *space->lists++ = space->names;
        space->names = stpcpy(space->names, *hosts) + 1;
    }
    *space->lists++ = NULL;
    return copy;
}

bool copy_blocks(planned_file *target, const splitscan_block *blocks, size_t count, splitscan_error *error) {
    size_t entries = 0;
    size_t name_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const splitscan_block *block = &blocks[i];
        if (i > 0 &&
            (block->offset < block[-1].offset || block->offset - block[-1].offset < block[-1].length))
            return FAIL(error, ARGUMENT, "%s: block %zu starts before the end of block %zu", target->path, i,
                        i - 1);
        measure_hosts(block->hosts, &entries, &name_bytes);
        measure_hosts(block->cached_hosts, &entries, &name_bytes);
    }
    size_t size = count * sizeof(splitscan_block) + entries * sizeof(char *) + name_bytes;
    target->blocks = allocate(size, 1, error);
    if (!target->blocks)
        return false;
    target->block_count = count;
    host_space space = {.lists = (const char **)(target->blocks + count)};
    space.names = (char *)(space.lists + entries);
    for (size_t i = 0; i < count; i++) {
        target->blocks[i] = blocks[i];
        target->blocks[i].hosts = copy_hosts(blocks[i].hosts, &space);
        target->blocks[i].cached_hosts = copy_hosts(blocks[i].cached_hosts, &space);
    }
    return true;
}

static bool add_described(splitscan_plan *plan, const splitscan_file *file, splitscan_error *error) {
    if (!file->path)
        return FAIL(error, ARGUMENT, "file %zu has no path", plan->file_count);
    if (file->length >= UNBOUNDED)
        return FAIL(error, LIMIT, "%s: the length reaches the limit of 4 EiB", file->path);
    file_facts facts = {.kind = FILE_DESCRIBED, .length = (int64_t)file->length};
    if (!plan_add_file(plan, strdup(file->path), &facts, error))
        return false;
    planned_file *added = &plan->files[plan->file_count - 1];
    added->block_size = (int64_t)MIN(file->block_size, (uint64_t)UNBOUNDED);
    return !file->blocks || copy_blocks(added, file->blocks, file->block_count, error);
}

splitscan_plan *splitscan_plan_files(const splitscan_file *files, size_t count,
                                     const splitscan_options *options, splitscan_error *error) {
    splitscan_options chosen;
    if (!options_take(options, &chosen, error))
        return NULL;
    if (chosen.lines_per_split) {
        error_set(error, SPLITSCAN_ERROR_ARGUMENT,
                  "lines per split cannot be counted in files that are only described: plan their paths");
        return NULL;
    }
    splitscan_plan *plan = allocate(1, sizeof *plan, error);
    bool filled = plan;
    for (size_t i = 0; filled && i < count; i++)
        filled = add_described(plan, &files[i], error);
    return plan_finish(plan, filled && plan_cut(plan, &chosen, error));
}
