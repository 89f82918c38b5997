/* The peers that need only libc: getdelim(), memchr() and memmem(). */
#include "subjects/peers.h"

#include "common/messages.h"
#include "subjects/peer_hyperscan.h"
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
        answer_add(&sums, offset, without_cr(line, size - (line[size - 1] == *terminator), work->has_cr_lf));
        offset += size;
    }
    *found = sums;
    free(line);
    fclose(stream);
}

static inline answer search_text(answer sums, const char *text, size_t size, const char *delimiter,
                                 size_t width, bool use_memmem, bool has_cr_lf) {
    const char *end = text + size;
    const char *at = text;
    for (;;) {
        const char *hit = use_memmem ? memmem(at, (size_t)(end - at), delimiter, width)
                                     : memchr(at, *delimiter, (size_t)(end - at));
        if (!hit)
            break;
        answer_add(&sums, (size_t)(at - text), without_cr(at, (size_t)(hit - at), has_cr_lf));
        at = hit + width;
    }
    if (at < end)
        answer_add(&sums, (size_t)(at - text), without_cr(at, (size_t)(end - at), has_cr_lf));
    return sums;
}

/* Each case gets a loop of its own, with its constants folded in. */
static void scan_mapping(const subject *self, const file_extent *file, answer *found) {
    const splitscan_options *options = &self->work->options;
    const char *text = map_file(file->path, file->length);
    if (options->delimiter_length > 1)
        *found = search_text(*found, text, file->length, options->delimiter, options->delimiter_length, true,
                             false);
    else if (self->work->has_cr_lf)
        *found = search_text(*found, text, file->length, "\n", 1, false, true);
    else
        *found = search_text(*found, text, file->length, options->delimiter ? options->delimiter : "\n", 1,
                             false, false);
    unmap_file(text, file->length);
}

static pass_outcome getline_pass(subject *self, bool thorough, splitscan_error *error) {
    if (self->work->options.delimiter_length > 1)
        return pass_fails(PASS_UNAVAILABLE, error, "it takes a delimiter of one byte only");
    return run_peer(self, scan_getline, thorough, error);
}

static pass_outcome mapping_pass(subject *self, bool thorough, splitscan_error *error) {
    return run_peer(self, scan_mapping, thorough, error);
}

void add_peers(subject_list *list, const subject *model) {
    subject_add(list, model, PEER_PREFIX "getline", getline_pass);
    subject_add(list, model,
                model->work->options.delimiter_length > 1 ? PEER_PREFIX "memmem" : PEER_PREFIX "memchr",
                mapping_pass);
    if (HAVE_HYPERSCAN)
        add_hyperscan_peer(list, model);
}
