/* The format that the options ask for. */
#include "format.h"

static const record_format *choose_format(const splitscan_options *options) {
    if (options->csv)
        return &csv_format;
    if (options->record_start)
        return &event_format;
    return options->record_length ? &fixed_length_format : &line_format;
}

record_cutter *cutter_create(const splitscan_options *options, const scanner_type *scanner,
                             splitscan_error *error) {
    if (!!options->delimiter + !!options->record_start + !!options->record_length + options->csv > 1) {
        (void)FAIL(error, ARGUMENT, "give only one of a delimiter, csv, a record start and a record length");
        return NULL;
    }
    if (!options->csv &&
        (options->separator || options->quote || options->escape || options->max_quoted_length)) {
        (void)FAIL(error, ARGUMENT,
                   "a separator, a quote, an escape and a max quoted length are for CSV: add csv");
        return NULL;
    }
    record_cutter *cutter = choose_format(options)->create(options, scanner, error);
    if (cutter)
        cutter->most_records = SIZE_MAX;
    return cutter;
}
