/* memchr() finds the lines of a mapping, and PCRE2's JIT tries each. The pattern is compiled beforehand. */
#include "subjects/peer_pcre2.h"

#include "subjects/peer_scan.h"
#include "system/files.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

typedef struct {
    pcre2_code *code;
    pcre2_match_data *match; /* NULL without the JIT */
} compiled_pattern;

static void scan(const subject *self, const file_extent *file, answer *found) {
    const compiled_pattern *pattern = self->state;
    const char *text = map_file(file->path, file->length);
    peer_work work = peer_work_for(self->work);
    answer sums = *found;
    size_t record = 0;
    size_t line_end = 0;
    for (size_t line = 0; line < file->length; line = line_end + 1) {
        const char *hit = memchr(text + line, '\n', file->length - line);
        line_end = hit ? (size_t)(hit - text) : file->length;
        size_t length = without_cr(work, text + line, line_end - line);
        if (line && pcre2_jit_match(pattern->code, (PCRE2_SPTR)text + line, length, 0, 0, pattern->match,
                                    NULL) >= 0) {
            peer_add(&sums, work, text + record, line - 1 - record, record);
            record = line;
        }
    }
    peer_add(&sums, work, text + record, line_end - record, record);
    *found = sums;
    unmap_file(text, file->length);
}

static pass_outcome pass(subject *self, bool thorough, splitscan_error *error) {
    (void)thorough;
    if (!((compiled_pattern *)self->state)->match)
        return pass_fails(PASS_UNAVAILABLE, error, "PCRE2's JIT cannot run here");
    return run_peer(self, scan, error);
}

static void release(void *state) {
    compiled_pattern *pattern = state;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    free(pattern);
}

void add_pcre2_peer(subject_list *list, const subject *model) {
    compiled_pattern *pattern = checked(calloc(1, sizeof *pattern));
    int problem;
    size_t offset;
    pattern->code = pcre2_compile((PCRE2_SPTR)model->work->options.record_start, PCRE2_ZERO_TERMINATED,
                                  PCRE2_ANCHORED, &problem, &offset, NULL);
    if (pattern->code && pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE) == 0)
        pattern->match = checked(pcre2_match_data_create(1, NULL));
    subject *added = subject_add(list, model, PEER_PREFIX "pcre2", pass);
    added->state = pattern;
    added->release = release;
}
