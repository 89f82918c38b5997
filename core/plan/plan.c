/* Cutting files into splits, as FileInputFormat and CombineFileInputFormat do. */
#include "plan/plan.h"

#include "counted_cuts.h"
#include "plugin/backend.h"
#include "support/array.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* The last split may be this much larger than the others. */
#define SPLIT_SLOP 1.1

bool plan_add_file(splitscan_plan *plan, char *path, const file_facts *facts, splitscan_error *error) {
    if (!path)
        return FAIL_MEMORY(error);
    planned_file *file = ARRAY_APPEND(plan->files, plan->file_count);
    if (!file) {
        free(path);
        return FAIL_MEMORY(error);
    }
    *file = (planned_file){.path = path, .facts = *facts};
    return true;
}

bool plan_add_range(splitscan_plan *plan, size_t file, int64_t start, int64_t length,
                    splitscan_error *error) {
    planned_range *range = ARRAY_APPEND(plan->ranges, plan->range_count);
    if (range)
        *range = (planned_range){.file = file, .start = start, .length = length};
    return range || FAIL_MEMORY(error);
}

const char *plan_keep_text(splitscan_plan *plan, char *text, splitscan_error *error) {
    char **item = text ? ARRAY_APPEND(plan->texts, plan->text_count) : NULL;
    if (item)
        return *item = text;
    free(text);
    (void)FAIL_MEMORY(error);
    return NULL;
}

const splitscan_block *block_at(const planned_file *file, uint64_t offset) {
    size_t low = 0;
    size_t high = file->block_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const splitscan_block *block = &file->blocks[middle];
        if (offset < block->offset)
            high = middle;
        else if (offset - block->offset >= block->length)
            low = middle + 1;
        else
            return block;
    }
    return NULL;
}

bool plan_decide_cuts(splitscan_plan *plan, const splitscan_options *options, splitscan_error *error) {
    codec_choice codecs;
    if (!codec_choose(options, &codecs, error))
        return false;
    for (size_t i = 0; i < plan->file_count; i++) {
        planned_file *file = &plan->files[i];
        const codec_row *codec = codec_by_name(&codecs, file->path);
        file->is_compressed = codec;
        if (file->cuts == CUT_NOWHERE)
            continue;
        /* Records of one length are found by their offset in the text, which a later block does not know. */
        if ((codec && (!codec->splittable || options->record_length)) || options->encoding ||
            file->facts.kind == FILE_PIPE)
            file->cuts = CUT_DECODED;
        else
            file->cuts = codec ? CUT_AT_BLOCKS : CUT_ANYWHERE;
    }
    return true;
}

/* The size to cut a file by. It is UNBOUNDED for a file that stays whole. */
static int64_t cut_size(const planned_file *file, const splitscan_options *options) {
    if (file->cuts == CUT_DECODED || file->cuts == CUT_NOWHERE || options->lines_per_split)
        return UNBOUNDED;
    uint64_t block_size = file->block_size ? (uint64_t)file->block_size : options->block_size;
    uint64_t size = options->combine ? options->max_split_size
                                     : MAX(options->min_split_size, MIN(options->max_split_size, block_size));
    return (int64_t)MIN(size, (uint64_t)UNBOUNDED);
}

static int64_t next_length(int64_t remaining, int64_t size, bool combine) {
    if (!combine)
        return (double)remaining / (double)size > SPLIT_SLOP ? size : remaining;
    return remaining > size && remaining < 2 * size ? remaining / 2 : MIN(size, remaining);
}

static bool cut_file(splitscan_plan *plan, size_t index, int64_t size, bool combine, splitscan_error *error) {
    const planned_file *file = &plan->files[index];
    int64_t start = 0;
    do {
        if (file->blocks && file->facts.length && !block_at(file, (uint64_t)start))
            return FAIL(error, ARGUMENT, "%s: no block holds offset %" PRId64, file->path, start);
        int64_t length = next_length(file->facts.length - start, size, combine);
        if (!plan_add_range(plan, index, start, length, error))
            return false;
        start += length;
    } while (start < file->facts.length);
    return true;
}

/* Counts by arithmetic first, so that a plan past the limit is refused before it takes any memory. */
static bool cut_files(splitscan_plan *plan, const splitscan_options *options, splitscan_error *error) {
    int64_t cuts = 0;
    for (size_t i = 0; i < plan->file_count; i++) {
        const planned_file *file = &plan->files[i];
        cuts += MAX(file->facts.length - 1, 0) / cut_size(file, options);
        if (cuts > SPLITSCAN_MAX_CUTS)
            return FAIL(error, LIMIT,
                        "%s: a split size of %" PRId64
                        " passes the limit of %d cuts in a plan: raise the size",
                        file->path, cut_size(file, options), SPLITSCAN_MAX_CUTS);
    }
    for (size_t i = 0; i < plan->file_count; i++)
        if (!cut_file(plan, i, cut_size(&plan->files[i], options), options->combine, error))
            return false;
    return true;
}

/* Closes a split once it holds `full` bytes. */
static void pack_ranges(splitscan_plan *plan, uint64_t full) {
    uint64_t held = full;
    plan->split_count = 0;
    for (size_t i = 0; i < plan->range_count; i++) {
        if (held >= full) {
            plan->split_count++;
            held = 0;
        }
        plan->ranges[i].split = plan->split_count - 1;
        held += (uint64_t)plan->ranges[i].length;
    }
}

bool plan_cut(splitscan_plan *plan, const splitscan_options *options, splitscan_error *error) {
    if (options->max_split_size == 0 || options->block_size == 0)
        return FAIL(error, ARGUMENT, "the %s is 0: it must be at least 1",
                    options->block_size ? "max split size" : "block size");
    for (size_t i = 0; options->is_splittable && i < plan->file_count; i++)
        if (!options->is_splittable(options->context, plan->files[i].path))
            plan->files[i].cuts = CUT_NOWHERE;
    if (!plan_decide_cuts(plan, options, error) || !cut_files(plan, options, error))
        return false;
    if (options->lines_per_split) {
        pack_ranges(plan, 0);
        if (!cut_by_counting(plan_finish(plan, true), options, error))
            return false;
    }
    pack_ranges(plan, options->combine ? options->max_split_size : 0);
    for (size_t i = 0; i < plan->file_count; i++)
        plan->files[i].number = i;
    plan->listed_files = plan->file_count;
    return true;
}

splitscan_plan *plan_finish(splitscan_plan *plan, bool is_filled) {
    static atomic_uint_fast64_t plans_made;
    if (!is_filled) {
        splitscan_plan_free(plan);
        return NULL;
    }
    plan->serial = ++plans_made;
    plan->held_splits = plan->held_files = 0;
    for (size_t i = 0; i < plan->range_count; i++)
        plan->held_splits += i == 0 || plan->ranges[i].split != plan->ranges[i - 1].split;
    for (size_t i = 0; i < plan->file_count; i++)
        plan->held_files += i == 0 || plan->files[i].number != plan->files[i - 1].number;
    return plan;
}

size_t plan_first_range(const splitscan_plan *plan, size_t split) {
    size_t low = MIN(split - MIN(split, plan->split_count - plan->held_splits), plan->range_count);
    size_t high =
        MIN(MIN(split, plan->range_count) + (plan->range_count - plan->held_splits), plan->range_count);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (plan->ranges[middle].split < split)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool plan_check_splits(const splitscan_plan *plan, size_t first, size_t count, splitscan_error *error) {
    if (first > plan->split_count || count > plan->split_count - first)
        return FAIL(error, ARGUMENT, "there is no split %zu: the plan has %zu, counted from 0",
                    MAX(first, plan->split_count), plan->split_count);
    for (size_t split = first; plan->held_splits < plan->split_count && split < first + count; split++)
        if (splitscan_plan_next_split(plan, split) != split)
            return FAIL(error, ARGUMENT, "split %zu is not among the %zu that this plan holds of its %zu",
                        split, plan->held_splits, plan->split_count);
    return true;
}

size_t splitscan_plan_next_split(const splitscan_plan *plan, size_t split) {
    size_t range = plan_first_range(plan, split);
    return range < plan->range_count ? plan->ranges[range].split : plan->split_count;
}

size_t splitscan_plan_file_count(const splitscan_plan *plan) {
    return plan->held_files;
}

const char *splitscan_plan_empty_input(const splitscan_plan *plan, size_t index) {
    return index < plan->empty_input_count ? plan->empty_inputs[index] : NULL;
}

const char *splitscan_plan_path_of(const splitscan_plan *plan, int descriptor) {
    file_facts wanted;
    if (descriptor_examine(descriptor, &wanted) != 0 || wanted.kind == FILE_PIPE)
        return NULL;
    for (size_t i = 0; i < plan->file_count; i++) {
        const planned_file *file = &plan->files[i];
        file_facts facts = file->facts;
        if (is_standard_input(file->path))
            descriptor_examine(STDIN_FILENO, &facts);
        /* No birth time: on overlayfs, opening a file for writing can change it. */
        if (facts.identity.device == wanted.identity.device && facts.identity.inode == wanted.identity.inode)
            return file->path;
    }
    return NULL;
}

size_t splitscan_plan_split_count(const splitscan_plan *plan) {
    return plan->split_count;
}

size_t splitscan_plan_range_count(const splitscan_plan *plan, size_t split) {
    return split < plan->split_count ? plan_first_range(plan, split + 1) - plan_first_range(plan, split) : 0;
}

splitscan_range splitscan_plan_range(const splitscan_plan *plan, size_t split, size_t index) {
    static const char *const no_hosts[] = {NULL};
    splitscan_range result = {.hosts = no_hosts, .cached_hosts = no_hosts};
    if (index >= splitscan_plan_range_count(plan, split))
        return result;
    const planned_range *range = &plan->ranges[plan_first_range(plan, split) + index];
    const planned_file *file = &plan->files[range->file];
    result.path = file->path;
    result.start = (uint64_t)range->start;
    result.length = (uint64_t)range->length;
    const splitscan_block *block = block_at(file, result.start);
    if (block) {
        result.hosts = block->hosts;
        result.cached_hosts = block->cached_hosts;
    }
    return result;
}

void splitscan_plan_free(splitscan_plan *plan) {
    if (!plan)
        return;
    for (size_t i = 0; i < plan->file_count; i++) {
        free(plan->files[i].path);
        free(plan->files[i].blocks);
    }
    for (size_t i = 0; i < plan->empty_input_count; i++)
        free(plan->empty_inputs[i]);
    for (size_t i = 0; i < plan->text_count; i++)
        free(plan->texts[i]);
    free(plan->texts);
    free(plan->empty_inputs);
    free(plan->files);
    free(plan->ranges);
    free(plan);
}
