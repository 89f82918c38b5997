/* Lists the user's files, and looks at their starts. */
#include "workload/input_files.h"

#include "common/messages.h"
#include "system/clock.h"
#include "system/for_each.h"
#include "workload/solve.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* The others are examined only if a sample draws them. */
#define MOST_EXAMINED 1000
#define STALE_SHARE 0.25

static const char *kept_codec(input_files *input, const char *codec) {
    return kept_once(&input->codecs, codec ? codec : PLAIN_TEXT);
}

static void note_left_out(input_files *input, char *message) {
    *APPEND(input->left_out.items, input->left_out.count) = message;
}

static bool is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static int largest_first(const void *left, const void *right) {
    const input_file *a = left;
    const input_file *b = right;
    if (a->length != b->length)
        return a->length < b->length ? 1 : -1;
    return (a->split > b->split) - (a->split < b->split);
}

/* The options' context belongs to the filters, so the callback finds its listing here. */
static struct {
    const text_list *named;
    input_files *input;
} listing_now;

/* A folder of logs often holds one of another user's. A path that the user named must be there. */
static bool leave_out_unlisted(void *context, const splitscan_error *error) {
    (void)context;
    FOR_EACH (path, listing_now.named->items, listing_now.named->count) {
        size_t length = strlen(*path);
        if (strncmp(error->message, *path, length) == 0 && error->message[length] == ':')
            return false;
    }
    note_left_out(listing_now.input, format_text("%s", error->message));
    return true;
}

input_files input_files_list(const input_request *request) {
    input_request unsplit = *request;
    unsplit.options.lines_per_split = 0;
    unsplit.options.min_split_size = INT64_MAX;
    unsplit.options.combine = false;
    unsplit.options.on_failure = request->path_list ? NULL : leave_out_unlisted;
    input_files input = {.options = request->options, .plainest = plainest_reader_new(&request->options)};
    input.options.lines_per_split = 0; /* a job cuts its tasks by size, whatever the splits are */
    listing_now.named = &request->paths;
    listing_now.input = &input;
    input.listing = plan_inputs(&unsplit);
    listing_now.input = NULL;
    for (size_t split = 0; split < splitscan_plan_split_count(input.listing); split++) {
        splitscan_range range = splitscan_plan_range(input.listing, split, 0);
        input.planned_bytes += range.length;
        if (range.length)
            *APPEND(input.items, input.count) =
                (input_file){range.path, range.length, split,
                             .codec = kept_codec(&input, splitscan_codec_for(range.path, NULL))};
        else if (is_stream(range.path))
            die(STATUS_USAGE, NEEDS_REGULAR_FILE, range.path);
    }
    if (input.count)
        qsort(input.items, input.count, sizeof *input.items, largest_first);
    return input;
}

void input_files_free(input_files *input) {
    splitscan_close(input->plainest);
    splitscan_plan_free(input->listing);
    free(input->items);
    free_texts(&input->codecs);
    free_texts(&input->left_out);
}

/* The listing knows which file each path stood for. */
static bool has_changed(const input_files *input, const input_file *file) {
    splitscan_error error;
    splitscan_start_split(input->plainest, input->listing, file->split, &error);
    return error.status == SPLITSCAN_ERROR_CHANGED || (access(file->path, F_OK) != 0 && errno == ENOENT);
}

void leave_out(input_files *input, input_file *file, const splitscan_error *error) {
    file->is_left_out = true;
    if (error && error->status != SPLITSCAN_ERROR_CHANGED && !has_changed(input, file)) {
        note_left_out(input, format_text("%s", error->message));
        return;
    }
    input->changed_bytes += file->length;
    note_left_out(input, format_text("%s: it was rotated, cut or deleted while pick ran", file->path));
}

bool examine_file(input_files *input, input_file *file) {
    if (file->is_examined)
        return !file->is_left_out;
    file->is_examined = true;
    splitscan_error error;
    if (splitscan_start_split(input->plainest, input->listing, file->split, &error) == SPLITSCAN_OK)
        file->codec = kept_codec(input, splitscan_reader_decoding(input->plainest));
    else
        leave_out(input, file, &error);
    return !file->is_left_out;
}

void examine_largest_files(input_files *input, double deadline) {
    for (size_t i = 0; i < MIN(input->count, MOST_EXAMINED) && wall_clock() < deadline; i++)
        examine_file(input, &input->items[i]);
}

bool is_listing_stale(const input_files *input) {
    return (double)input->changed_bytes > STALE_SHARE * (double)input->planned_bytes;
}

file_totals input_totals(const input_files *input, const char *codec) {
    file_totals totals = {0};
    FOR_EACH (file, input->items, input->count) {
        if (!is_usable(file, codec))
            continue;
        totals.files++;
        totals.examined += file->is_examined;
        totals.bytes += file->length;
    }
    return totals;
}
