/* The part of the vector kernel that finds the rows of CSV. In most files every quote opens or closes a
 * field, or is one of a pair. Then a byte is inside quotes if an odd number of them lie up to it:
 *
 *     text       a , " b \n " " c " , d \n
 *     quotes     0 0 1 0 0  1 1 0 1 0 0 0
 *     inside     0 0 1 1 1  0 1 1 0 0 0 0       the prefix XOR of the quotes
 *
 * Where that is not so, the first quote that breaks it stands next to unquoted text. The kernel stops before
 * that block, and leaves it to the plain state machine. */

typedef struct {
    uint64_t inside; /* all ones or all zeros */
    /* The latest byte, as a mask's lowest bit */
    uint64_t is_quote;
    uint64_t is_text; /* outside quotes, and neither a quote nor the end of a field */
    uint64_t escapes;
} row_carry;

KERNEL uint64_t mask_of_byte(const uint8_t *block, uint8_t byte) {
    lane_hits hits[PARTS];
    UNROLLED for (size_t part = 0; part < PARTS; part++) hits[part] = lanes_equal(block + part * LANES, byte);
    return hit_mask(hits);
}

KERNEL uint64_t mask_of_line_ends(const uint8_t *block) {
    static const uint8_t line_ends[16] = {[0] = 1, ['\n'] = '\n', ['\r'] = '\r'};
    lane_hits hits[PARTS];
    UNROLLED for (size_t part = 0; part < PARTS; part++) hits[part] =
        lanes_in_set(block + part * LANES, line_ends);
    return hit_mask(hits);
}

KERNEL uint64_t mask_of_field_ends(const uint8_t *block, const csv_syntax *syntax) {
    lane_hits hits[PARTS];
    UNROLLED for (size_t part = 0; part < PARTS; part++) {
        const uint8_t *bytes = block + part * LANES;
        hits[part] = lanes_in_set(bytes, syntax->field_ends) | lanes_equal(bytes, syntax->separator);
    }
    return hit_mask(hits);
}

/* In a run of escapes every other one escapes the next byte. Adding a run's first bit carries through it,
 * which tells the runs that start at odd places from the rest. */
KERNEL uint64_t find_escaped(uint64_t escapes, uint64_t *carry) {
    const uint64_t odd = UINT64_C(0xaaaaaaaaaaaaaaaa);
    escapes &= ~*carry;
    uint64_t odd_starts = escapes & ~(escapes << 1) & odd;
    uint64_t in_odd_runs = escapes & ~(escapes + odd_starts);
    uint64_t escaping = escapes & (~odd ^ in_odd_runs);
    uint64_t escaped = escaping << 1 | *carry;
    *carry = escaping >> 63;
    return escaped;
}

static inline csv_state state_after(row_carry carry) {
    if (carry.inside)
        return carry.escapes ? CSV_ESCAPED : CSV_QUOTED;
    return carry.is_quote ? CSV_CLOSED : carry.is_text ? CSV_UNQUOTED : CSV_FIELD_START;
}

/* `in_fields` has a mask for each block from the scan's place to `end`. */
static inline void find_opening(const uint64_t *in_fields, size_t end, row_scan *scan) {
    size_t blocks = (end - scan->at) / BLOCK_SIZE;
    while (blocks && in_fields[blocks - 1] == UINT64_MAX)
        blocks--;
    if (blocks)
        scan->opening = scan->at + blocks * BLOCK_SIZE - (size_t)__builtin_clzll(~in_fields[blocks - 1]);
    else if (!is_in_quoted_field(scan->state))
        scan->opening = scan->at;
}

KERNEL void scan_row_blocks(const csv_syntax *given, const text_slice *slice, row_scan *scan, bool has_escape,
                            int sure) {
    const csv_syntax syntax = *given;
    uint64_t in_fields[SLICE_SIZE / BLOCK_SIZE];
    row_carry carry = {-(uint64_t)is_inside_quotes(scan->state), scan->state == CSV_CLOSED,
                       scan->state == CSV_UNQUOTED, scan->state == CSV_ESCAPED};
    const uint8_t *first = slice->data + scan->at;
    uint32_t bias = slice->base + (uint32_t)scan->at + 1;
    uint32_t *out = slice->ends + scan->count;
    size_t overflows = 0;
    size_t at = 0;
    for (size_t length = (slice->limit - scan->at) / BLOCK_SIZE * BLOCK_SIZE; at < length; at += BLOCK_SIZE) {
        const uint8_t *block = first + at;
        prefetch(block, PREFETCH_DISTANCE);
        uint64_t escapes = carry.escapes;
        uint64_t quotes = mask_of_byte(block, syntax.quote);
        if (has_escape)
            quotes &= ~find_escaped(mask_of_byte(block, syntax.escape), &escapes);
        uint64_t inside = prefix_xor(quotes) ^ carry.inside;
        uint64_t in_field = inside | quotes;
        uint64_t text = ~(in_field | mask_of_field_ends(block, &syntax));
        uint64_t strays = ((2 * text + carry.is_text) & quotes) | ((2 * quotes + carry.is_quote) & text);
        if (__builtin_expect(strays != 0, 0))
            break;
        carry = (row_carry){-(inside >> 63), quotes >> 63, text >> 63, has_escape ? escapes : 0};
        in_fields[at / BLOCK_SIZE] = in_field;
        out = emit_block(mask_of_line_ends(block) & ~inside, bias + (uint32_t)at, out, sure, &overflows);
    }
    if (at == 0)
        return;
    if (is_in_quoted_field(state_after(carry)))
        find_opening(in_fields, scan->at + at, scan);
    scan->at += at;
    scan->state = state_after(carry);
    scan->count = (size_t)(out - slice->ends);
}

KERNEL void scan_rows_by_density(const csv_syntax *syntax, const text_slice *slice, row_scan *scan,
                                 bool has_escape) {
    if (scan->usual_gap >= 96)
        scan_row_blocks(syntax, slice, scan, has_escape, 1);
    else if (scan->usual_gap >= 40)
        scan_row_blocks(syntax, slice, scan, has_escape, 2);
    else
        scan_row_blocks(syntax, slice, scan, has_escape, 6);
}

static TARGET void scan_rows(const csv_syntax *syntax, const text_slice *slice, row_scan *scan) {
    if (syntax->escape)
        scan_rows_by_density(syntax, slice, scan, true);
    else
        scan_rows_by_density(syntax, slice, scan, false);
}
