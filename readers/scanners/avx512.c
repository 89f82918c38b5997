/* The AVX-512 scanners: "avx512bw" uses no more than its name says, and "avx512" adds VBMI2 where it can. */
#define FEATURES "avx512bw,bmi,popcnt"
#include "avx512.h"

#include "vector_kernel.h"

static const char *missing_feature(void) {
    return CPU_HAS("avx512bw") ? NULL : "AVX-512BW";
}

static scan_result scan_with_best(void *state, const record_delimiter *delimiter, const text_slice *slice) {
    return CPU_HAS("avx512vbmi2") ? scan_with_vbmi2(state, delimiter, slice) : scan(state, delimiter, slice);
}

static void scan_rows_with_best(const csv_syntax *syntax, const text_slice *slice, row_scan *scan) {
    (CPU_HAS("avx512vbmi2") ? scan_rows_with_vbmi2 : scan_rows)(syntax, slice, scan);
}

const scanner_type avx512bw_scanner = {
    .create = vector_create, .scan = scan, .scan_rows = scan_rows, .missing_feature = missing_feature};
const scanner_type avx512_scanner = {.create = vector_create,
                                     .scan = scan_with_best,
                                     .scan_rows = scan_rows_with_best,
                                     .missing_feature = missing_feature};
