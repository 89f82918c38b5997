/* The peers that need only libc: getdelim(), memchr() and memmem(), and which peers each format has. */
#include "subjects/peers.h"

#include "common/messages.h"
#include "subjects/peer_csv.h"
#include "subjects/peer_hyperscan.h"
#include "subjects/peer_pcre2.h"
#include "subjects/peer_scan.h"
#include "system/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void scan_getline(const subject *self, const file_extent *file, answer *found) {
    static char stdio_buffer[128 * KIB];
    const workload *work = self->work;
    FILE *stream = fopen(file->path, "re");
    if (!stream)
        die(STATUS_FAILURE, "%s: cannot open: %m", file->path);
    setvbuf(stream, stdio_buffer, _IOFBF, sizeof stdio_buffer);
    const char *terminator = work->options.delimiter ? work->options.delimiter : "\n";
    answer sums = *found;
    char *line = NULL;
    size_t capacity = 0;
    for (uint64_t offset = 0; offset < file->length;) {
        ssize_t got = getdelim(&line, &capacity, *terminator, stream);
        if (got <= 0)
            break;
        size_t size = MIN((size_t)got, file->length - offset); /* the file may have grown */
        peer_add(&sums, peer_work_for(work), line, size - (line[size - 1] == *terminator), offset);
        offset += size;
    }
    *found = sums;
    free(line);
    fclose(stream);
}

static inline __attribute__((always_inline)) answer
search_text(answer sums, const char *text, size_t size, const char *delimiter, size_t width, peer_work work) {
    const char *end = text + size;
    const char *at = text;
    for (;;) {
        const char *hit = width > 1 ? memmem(at, (size_t)(end - at), delimiter, width)
                                    : memchr(at, *delimiter, (size_t)(end - at));
        if (!hit)
            break;
        peer_add(&sums, work, at, (size_t)(hit - at), (size_t)(at - text));
        at = hit + width;
    }
    if (at < end)
        peer_add(&sums, work, at, (size_t)(end - at), (size_t)(at - text));
    return sums;
}

/* Each case gets a loop of its own, with its constants folded in. */
static void scan_mapping(const subject *self, const file_extent *file, answer *found) {
    const splitscan_options *options = &self->work->options;
    const char *text = map_file(file->path, file->length);
    const char *delimiter = options->delimiter ? options->delimiter : "\n";
    size_t width = MAX(options->delimiter_length, 1);
    peer_work work = peer_work_for(self->work);
    if (work.hashes)
        *found = search_text(*found, text, file->length, delimiter, width, work);
    else if (width > 1)
        *found = search_text(*found, text, file->length, delimiter, width, (peer_work){0});
    else if (work.trims_cr)
        *found = search_text(*found, text, file->length, "\n", 1, (peer_work){.trims_cr = true});
    else
        *found = search_text(*found, text, file->length, delimiter, 1, (peer_work){0});
    unmap_file(text, file->length);
}

static void scan_fixed(const subject *self, const file_extent *file, answer *found) {
    const char *text = map_file(file->path, file->length);
    size_t length = self->work->options.record_length;
    peer_work work = peer_work_for(self->work);
    answer sums = *found;
    for (size_t at = 0; at + length <= file->length; at += length)
        peer_add(&sums, work, text + at, length, at);
    *found = sums;
    unmap_file(text, file->length);
}

static pass_outcome getline_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    if (self->work->options.delimiter_length > 1)
        return pass_fails(PASS_UNAVAILABLE, error, "it takes a delimiter of one byte only");
    return run_peer(self, scan_getline, error);
}

static pass_outcome mapping_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    return run_peer(self, scan_mapping, error);
}

static pass_outcome fixed_pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    return run_peer(self, scan_fixed, error);
}

static void add_line_peers(subject_list *list, const subject *model) {
    subject_add(list, model, PEER_PREFIX "getline", getline_pass);
    subject_add(list, model,
                model->work->options.delimiter_length > 1 ? PEER_PREFIX "memmem" : PEER_PREFIX "memchr",
                mapping_pass);
    if (HAVE_HYPERSCAN)
        add_hyperscan_peer(list, model);
}

static pass_outcome reads_only_lines(subject *self, bool thorough, splitscan_error *error) {
    (void)self, (void)thorough;
    return pass_fails(PASS_UNAVAILABLE, error, "it reads lines, and not this format");
}

void add_peers(subject_list *list, const subject *model) {
    const splitscan_options *options = &model->work->options;
    if (has_line_format(options)) {
        add_line_peers(list, model);
        return;
    }
    subject_add(list, model, PEER_PREFIX "getline", reads_only_lines);
    if (options->csv)
        add_csv_peers(list, model);
    else if (options->record_start)
        add_pcre2_peer(list, model);
    else
        subject_add(list, model, PEER_PREFIX "loop", fixed_pass);
}
