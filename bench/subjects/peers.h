/* What a good C programmer would write without this library, and what the hardware allows. */
#pragma once

#include "subjects/subject.h"

/* Each adds copies of `model`. A peer that cannot express the workload's rules is unavailable. */
void add_peers(subject_list *list, const subject *model);
void add_ceilings(subject_list *list, const subject *model);

/* Hadoop's own reader and the drop-in for it, in one warm JVM on $HADOOP_CLASSPATH. */
void add_hadoop_readers(subject_list *list, const subject *model);

/* For the files of peers that need a library. */
typedef void peer_scan(const subject *self, const file_extent *file, answer *found);
pass_outcome run_peer(subject *self, peer_scan *scan, bool thorough, splitscan_error *error);
void add_hyperscan_peer(subject_list *list, const subject *model);
pass_function direct_read_pass;

/* The length of a line that a peer has cut at LF. Only data with CR LF pays for the test. */
static inline size_t without_cr(const char *line, size_t length, bool has_cr_lf) {
    return length - (has_cr_lf && length && line[length - 1] == '\r');
}
