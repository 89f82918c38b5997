/* The backward look, with a short cut through runs that are all one period. */
#include "lookback.h"

#include <string.h>

#define FIRST_STEP ((int64_t)64)
#define LARGEST_STEP ((int64_t)MIB)

typedef struct {
    const uint8_t *data; /* bytes [start, end) */
    int64_t start;
    int64_t end;
} text_view;

/* The first place in [low, high] that no occurrence lies across, or high + 1. The view holds every occurrence
 * that could. */
static int64_t first_uncovered(const record_delimiter *delimiter, const text_view *view, int64_t low,
                               int64_t high) {
    int64_t place = low;
    size_t matched = 0;
    for (int64_t at = view->start; at < view->end && at - (int64_t)matched < place && place <= high;) {
        matched = delimiter_step(delimiter, matched, view->data[at++ - view->start]);
        if (matched < delimiter->length)
            continue;
        if (at - (int64_t)matched < place)
            place = MAX(place, at);
        matched = delimiter->fallback[matched];
    }
    return MIN(place, high + 1);
}

bool has_scan_start(const record_delimiter *delimiter, const uint8_t *bytes, size_t reach) {
    int64_t middle = (int64_t)reach;
    return first_uncovered(delimiter, &(text_view){bytes, 0, 2 * middle}, (int64_t)delimiter->length,
                           middle) <= middle;
}

size_t find_sure_match(const record_delimiter *delimiter, const uint8_t *bytes, size_t size) {
    int64_t length = (int64_t)delimiter->length;
    int64_t last = (int64_t)size - length;
    int64_t place = delimiter_overlaps_itself(delimiter)
                        ? first_uncovered(delimiter, &(text_view){bytes, 0, (int64_t)size}, length, last)
                        : 0;
    const uint8_t *match =
        place <= last ? memmem(bytes + place, size - (size_t)place, delimiter->bytes, delimiter->length)
                      : NULL;
    return match ? (size_t)(match - bytes) + delimiter->length : 0;
}

/* Whether the view is nothing but the delimiter's period, over and over. memcmp tells that many times faster
 * than matching does. */
static bool is_solid_run(const record_delimiter *delimiter, const text_view *view) {
    size_t size = (size_t)(view->end - view->start);
    size_t enough_for_one = delimiter->length + delimiter->period;
    return size >= enough_for_one &&
           memcmp(view->data, view->data + delimiter->period, size - delimiter->period) == 0 &&
           memmem(view->data, enough_for_one, delimiter->bytes, delimiter->length);
}

static bool load_view(byte_cursor *cursor, int64_t from, int64_t until, text_view *view,
                      splitscan_error *error) {
    if (!cursor_seek(cursor, from, error))
        return false;
    from = cursor->start;
    if (!cursor_need(cursor, from, until, error))
        return false;
    *view = (text_view){cursor_at(cursor, from), from, MIN(cursor->end, until)};
    return true;
}

/* From a scan start at most one step before a solid run [run_start, run_end), goes on to the last match in
 * the run that starts by `start`. Matches there come at a fixed stride, so the run need not be read again. */
static bool leap_over_run(byte_cursor *cursor, const record_delimiter *delimiter, int64_t run_start,
                          int64_t run_end, int64_t start, int64_t *found, splitscan_error *error) {
    int64_t length = (int64_t)delimiter->length;
    int64_t stride = (int64_t)roundup(delimiter->length, delimiter->period);
    text_view view;
    if (!load_view(cursor, *found, MIN(MAX(run_start, *found) + 3 * length, run_end), &view, error))
        return false;
    size_t matched = 0;
    for (int64_t at = view.start; at < view.end;) {
        matched = delimiter_step(delimiter, matched, view.data[at++ - view.start]);
        if (matched < delimiter->length)
            continue;
        matched = 0;
        int64_t match = at - length;
        if (match >= run_start && match <= start) {
            *found = match + (MIN(start, run_end - length) - match) / stride * stride;
            break;
        }
    }
    return true;
}

bool find_scan_start(byte_cursor *cursor, const record_delimiter *delimiter, int64_t start, int64_t known,
                     int64_t *found, splitscan_error *error) {
    int64_t reach = (int64_t)delimiter->length;
    int64_t run_start = UNBOUNDED; /* the solid run that reaches up to the first view's end, if any */
    int64_t run_end = 0;
    int64_t leap_from = 0;
    for (int64_t high = start, step = FIRST_STEP;; high -= step, step = MIN(2 * step, LARGEST_STEP)) {
        int64_t low = high - step;
        text_view view;
        if (!load_view(cursor, low - reach, high + reach, &view, error))
            return false;
        bool at_beginning = view.start > low - reach;
        bool solid = !at_beginning && view.end == high + reach && is_solid_run(delimiter, &view);
        if (solid && (high == start || run_start == high - reach)) {
            run_start = view.start;
            run_end = start + reach;
            leap_from = run_start - 2 * LARGEST_STEP - reach;
        }
        if (at_beginning)
            *found = view.start;
        else
            *found = solid ? high + 1 : first_uncovered(delimiter, &view, low, high);
        if (*found > high && known >= low)
            *found = known;
        if (*found <= high)
            break;
    }
    if (run_start == UNBOUNDED || *found < leap_from)
        return true;
    return leap_over_run(cursor, delimiter, run_start, run_end, start, found, error);
}
