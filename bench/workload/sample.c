/* Chooses the splits of a sample. */
#include "workload/sample.h"

#define MAX_SAMPLE_PARTS 8

static uint64_t split_size(const splitscan_plan *plan, size_t split) {
    uint64_t size = 0;
    for (size_t i = 0, count = splitscan_plan_range_count(plan, split); i < count; i++)
        size += splitscan_plan_range(plan, split, i).length;
    return size;
}

void workload_sample(workload *work, uint64_t size) {
    size_t splits = splitscan_plan_split_count(work->plan);
    uint64_t total = 0;
    for (size_t split = 0; split < splits; split++)
        total += split_size(work->plan, split);
    work->part_count = work->extent_count = 0;
    work->is_sample = total > size;
    if (!work->is_sample) {
        workload_add_part(work, (workload_part){.split_count = splits});
        return;
    }
    /* Each part is a job of its own, so it should be long enough for threads to pay. */
    size_t parts = MIN(MAX(size / (32 * MIB), 1), MAX_SAMPLE_PARTS);
    uint64_t share = size / parts;
    uint64_t passed = 0;
    for (size_t i = 0, split = 0; i < parts && split < splits; i++) {
        while (split + 1 < splits && passed + split_size(work->plan, split) <= total / parts * i)
            passed += split_size(work->plan, split++);
        workload_part part = {.first_split = split};
        uint64_t taken = 0;
        do
            taken += split_size(work->plan, split++);
        while (split < splits && taken + split_size(work->plan, split) <= share);
        passed += taken;
        part.split_count = split - part.first_split;
        if (taken > 2 * share && part.split_count == 1 &&
            splitscan_plan_range_count(work->plan, part.first_split) == 1)
            part.key_limit = share;
        workload_add_part(work, part);
    }
}

uint64_t workload_stored_bytes(const workload *work) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < work->extent_count; i++)
        bytes += extent_bytes(&work->extents[i]);
    return bytes;
}
