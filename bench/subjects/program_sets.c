/* The table of program sets. Each tool is called in its fastest form: a decoder tests the file and writes
 * nothing. */
#include "subjects/program_sets.h"

#include "workload/data_files.h"

#include <stdlib.h>
#include <string.h>

#define SMALL_FILE KIB
#define MAWK_PROGRAM "{ for (i = 1; i <= NF; i++) n[$i]++ } END { for (w in n) print w \"\\t\" n[w] }"
#define FIND_PIPELINE "find \"$0\" -type f -print0 | xargs -0 cat | wc -l"

static const program_call our_count = {"auto", {"splitscan", "count"}, OUTPUT_RECORD_COUNT, "-j"};
static const program_call our_tree_count = {"auto", {"splitscan", "count", "-r"}, OUTPUT_RECORD_COUNT, "-j"};
static const program_call our_cat = {"auto", {"splitscan", "cat"}, OUTPUT_TEXT, "-j"};
static const program_call our_wordcount = {"auto", {"splitscan", "wordcount"}, OUTPUT_WORD_COUNTS, "-j"};

static const program_call wc = {"wc", {"wc", "-l"}, .output = OUTPUT_RECORD_COUNT};
static const program_call find_cat_wc = {
    "find-cat-wc", {"sh", "-c", FIND_PIPELINE}, .output = OUTPUT_RECORD_COUNT};
static const program_call cat = {"cat", {"cat"}, .output = OUTPUT_TEXT};
static const program_call igzip_cat = {"igzip", {"igzip", "-dc"}, .output = OUTPUT_TEXT};
static const program_call gzip = {"gzip", {"gzip", "-t"}, .output = OUTPUT_NOTHING};
static const program_call igzip = {"igzip", {"igzip", "-t"}, .output = OUTPUT_NOTHING};
static const program_call bgzip = {"bgzip", {"bgzip", "-t"}, OUTPUT_NOTHING, "-@"};
static const program_call zstd = {"zstd", {"zstd", "-tq"}, .output = OUTPUT_NOTHING};
static const program_call pzstd = {"pzstd", {"pzstd", "-t", "-q"}, OUTPUT_NOTHING, "-p"};
static const program_call bzip2 = {"bzip2", {"bzip2", "-t"}, .output = OUTPUT_NOTHING};
static const program_call lbzip2 = {"lbzip2", {"lbzip2", "-t"}, OUTPUT_NOTHING, "-n"};
const program_call mawk_wordcount = {"mawk", {"mawk", MAWK_PROGRAM}, .output = OUTPUT_WORD_COUNTS};

const program_set program_sets[] = {
    {"count", "log", 1024 * MIB, &our_count, .tools = {&wc}},
    {"count-short", "short", 1024 * MIB, &our_count, .tools = {&wc}},
    {"count-4k", "log", 4 * KIB, &our_count, .tools = {&wc}},
    {"cat", "log", 512 * MIB, &our_cat, .tools = {&cat}},
    {"cat-short", "short", 512 * MIB, &our_cat, .tools = {&cat}},
    {"cat-gzip", "log", 32 * MIB, &our_cat, {&igzip_cat}, .form = &gzip_member, .copies = 16},
    {"gzip", "log", 128 * MIB, &our_count, {&gzip, &igzip}, .form = &gzip_member},
    {"bgzf", "log", 512 * MIB, &our_count, {&bgzip, &igzip}, .form = &bgzf_blocks},
    {"zstd", "log", 512 * MIB, &our_count, {&zstd}, .form = &zstd_frame},
    {"zstd-frames", "log", 512 * MIB, &our_count, {&pzstd, &zstd}, .form = &zstd_frames},
    {"bzip2", "log", 64 * MIB, &our_count, {&bzip2, &lbzip2}, .form = &bzip2_stream},
    {"wordcount", "prose", 64 * MIB, &our_wordcount, .tools = {&mawk_wordcount}},
    {"wordcount-many", "many-words", 64 * MIB, &our_wordcount, .tools = {&mawk_wordcount}},
    {"wordcount-gzip", "prose", 64 * MIB, &our_wordcount, .form = &gzip_member},
    {"wordcount-zstd", "prose", 64 * MIB, &our_wordcount, .form = &zstd_frame},
    {"wordcount-pipe", "prose", 64 * MIB, &our_wordcount, .is_piped = true},
    {"small-files", "log", 100000 * SMALL_FILE, &our_tree_count, {&find_cat_wc}, .small_files = true},
    {0},
};

const program_set *program_set_find(const char *name) {
    for (const program_set *set = program_sets; set->name; set++)
        if (strcmp(set->name, name) == 0)
            return set;
    return NULL;
}

static char *input_of(const program_set *set, const char *folder, const dataset *data, uint64_t size) {
    if (set->small_files)
        return small_data_files(folder, data, howmany(size, SMALL_FILE), SMALL_FILE);
    char *path = data_file(folder, data, size, set->form);
    if (!set->copies)
        return path;
    char *directory = directory_of_links(path, set->copies);
    free(path);
    return directory;
}

workload *program_set_workload(const program_set *set, const char *folder, uint64_t size) {
    const dataset *data = dataset_find(set->dataset);
    char *path = input_of(set, folder, data, size ? MIN(size, set->size) : set->size);
    return workload_of_dataset(checked(strdup(set->name)), data, path, splitscan_default_options());
}
