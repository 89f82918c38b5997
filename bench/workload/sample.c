/* Draws the files of a sample, and reads them with the plainest backend. */
#include "workload/sample.h"

#include "common/messages.h"
#include "common/progress.h"
#include "system/for_each.h"
#include "workload/solve.h"

/* Opening a file takes about as long as reading this much. */
#define BYTES_PER_OPEN (16 * KIB)
#define FIRST_SAMPLE MIB
/* About one block of bzip2. Less would time little but the decoder's start. */
#define SHORTEST_PIECE (256 * KIB)
/* Equal files are cut only as far as it takes to give each thread this many. */
#define PIECES_PER_THREAD 4
#define SPREAD_PIECES 1000
#define LONGEST_SPREAD_PIECE (4 * MIB)

double smallest_share(const input_sample *sample) {
    file_totals all = input_totals(sample->input, sample->codec);
    return FIRST_SAMPLE / MAX((double)all.bytes + (double)all.files * BYTES_PER_OPEN, FIRST_SAMPLE);
}

/* Each file is due its share of bytes. One whose due is too short a piece passes it on, until the dues add up
 * to a piece. The files are in order of size, so all sizes are drawn. */
static void draw_codec(input_sample *sample, const char *codec) {
    const input_files *input = sample->input;
    double codec_due = sample->share * (double)input_totals(input, codec).bytes;
    double usual_piece = MAX(codec_due / (PIECES_PER_THREAD * sample->threads), SHORTEST_PIECE);
    double pieces_due = 0;
    FOR_EACH (file, input->items, input->count) {
        if (!is_usable(file, codec))
            continue;
        double due = sample->share * (double)file->length;
        double piece = MIN(MAX(due, usual_piece), (double)file->length);
        pieces_due += due / piece;
        if (pieces_due < 0.5)
            continue;
        pieces_due--;
        *APPEND(sample->files, sample->count) = (sampled_file){.file = file, .length = (uint64_t)piece};
    }
}

static int in_plan_order(const void *left, const void *right) {
    size_t a = ((const sampled_file *)left)->file->split;
    size_t b = ((const sampled_file *)right)->file->split;
    return (a > b) - (a < b);
}

static splitscan_plan *plan_pieces(const sampled_file *pieces, size_t count,
                                   const splitscan_options *options) {
    splitscan_file *files = checked(calloc(count, sizeof *files));
    for (size_t i = 0; i < count; i++)
        files[i] = (splitscan_file){.path = pieces[i].file->path, .length = pieces[i].length};
    splitscan_error error;
    splitscan_plan *plan = splitscan_plan_files(files, count, options, &error);
    die_on_error(&error);
    free(files);
    return plan;
}

static bool is_plain(const input_file *file) {
    return strcmp(file->codec, PLAIN_TEXT) == 0;
}

/* Text may end anywhere in a line, but not inside quotes or a record of a fixed length. So such a piece is
 * extended up to the first record of the split that follows it. */
static void end_with_a_record(input_files *input, sampled_file *piece) {
    input_file *file = piece->file;
    if (!is_plain(file) || piece->length == file->length ||
        !(input->options.csv || input->options.record_length))
        return;
    uint64_t partial = input->options.record_length ? file->length % input->options.record_length : 0;
    if (partial)
        piece->length = file->length - partial; /* so that the error shows, however small the sample is */
    splitscan_error error;
    const splitscan_batch *rest = NULL;
    if (splitscan_start_file(input->plainest, file->path, piece->length, SPLITSCAN_TO_END, &error) ==
        SPLITSCAN_OK)
        rest = splitscan_read(input->plainest, &error);
    piece->length = rest ? MIN(splitscan_batch_record(rest, 0).offset, file->length) : file->length;
    if (error.status != SPLITSCAN_OK)
        leave_out(input, file, &error);
}

/* A compressed file that the sample cuts ends in an error, which is no fault of the file. */
static bool solve_piece(input_files *input, sampled_file *piece) {
    splitscan_options unsplit = input->options;
    unsplit.min_split_size = INT64_MAX;
    splitscan_plan *plan = plan_pieces(piece, 1, &unsplit);
    splitscan_error error;
    piece->expected = (answer){0};
    uint64_t end = 0;
    if (splitscan_start_split(input->plainest, plan, 0, &error) == SPLITSCAN_OK)
        end = add_plainest_records(input->plainest, &input->options, &piece->expected, &error);
    piece->text_bytes = is_plain(piece->file) ? piece->length : end;
    splitscan_plan_free(plan);
    bool ends_at_cut =
        error.status == SPLITSCAN_ERROR_DATA && !is_plain(piece->file) && piece->length < piece->file->length;
    if (error.status != SPLITSCAN_OK && !ends_at_cut)
        leave_out(input, piece->file, &error);
    return !piece->file->is_left_out;
}

/* Makes the workload of the files that are still usable. */
static void build_workload(input_sample *sample) {
    workload *work = &sample->work;
    splitscan_plan_free(work->plan);
    free(work->extents);
    *work = (workload){.name = work->name,
                       .options = sample->input->options,
                       .is_sample = true,
                       .hashes_values = work->hashes_values};
    size_t kept = 0;
    FOR_EACH (piece, sample->files, sample->count) {
        if (!is_usable(piece->file, sample->codec))
            continue;
        *APPEND(work->extents, work->extent_count) =
            (file_extent){.path = piece->file->path, .length = piece->length};
        answer_merge(&work->expected, &piece->expected);
        work->bytes += piece->text_bytes;
        sample->files[kept++] = *piece;
    }
    sample->count = kept;
    work->plan = kept ? plan_pieces(sample->files, kept, &work->options) : NULL;
}

static void draw_once(input_sample *sample) {
    input_files *input = sample->input;
    sample->count = 0;
    for (size_t i = 0; i < input->codecs.count; i++)
        if (!sample->codec || sample->codec == input->codecs.items[i])
            draw_codec(sample, input->codecs.items[i]);
    if (sample->count)
        qsort(sample->files, sample->count, sizeof *sample->files, in_plan_order);
    for (size_t i = 0; i < sample->count; i++) {
        show_progress("reading file %zu of the sample's %zu", i + 1, sample->count);
        sampled_file *piece = &sample->files[i];
        if (examine_file(input, piece->file))
            end_with_a_record(input, piece);
        if (!piece->file->is_left_out)
            solve_piece(input, piece);
    }
    build_workload(sample);
}

void sample_draw(input_sample *sample, double share) {
    sample->share = MIN(share, 1);
    draw_once(sample);
    while (!sample->work.bytes && sample->share < 1) {
        sample->share = MIN(2 * sample->share, 1);
        draw_once(sample);
    }
}

bool sample_drop_changed(input_sample *sample) {
    size_t before = sample->count;
    FOR_EACH (piece, sample->files, sample->count) {
        sampled_file again = *piece;
        bool is_readable = solve_piece(sample->input, &again);
        if (is_readable && !answer_matches(&again.expected, &piece->expected, true))
            leave_out(sample->input, piece->file, NULL);
    }
    build_workload(sample);
    return sample->count < before;
}

void sample_free(input_sample *sample) {
    splitscan_plan_free(sample->work.plan);
    free(sample->work.extents);
    free(sample->files);
}

file_totals sample_totals(const input_sample *sample, const char *codec) {
    file_totals totals = {0};
    FOR_EACH (piece, sample->files, sample->count) {
        if (!is_usable(piece->file, codec))
            continue;
        totals.files++;
        totals.bytes += piece->length;
    }
    return totals;
}

workload spread_over(const input_files *input) {
    workload work = {0};
    uint64_t step = MAX(input->planned_bytes / SPREAD_PIECES, 1);
    uint64_t start = step / 2;
    FOR_EACH (file, input->items, input->count) {
        for (; start < file->length; start += step)
            *APPEND(work.extents, work.extent_count) =
                (file_extent){.path = file->path,
                              .start = start,
                              .length = MIN(MIN(step, LONGEST_SPREAD_PIECE), file->length - start)};
        start -= file->length;
    }
    return work;
}
