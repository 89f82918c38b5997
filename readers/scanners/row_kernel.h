/* The part of the vector kernel that finds the rows of CSV. In most files every quote opens or closes a
 * field, or is one of a pair. Then a byte is inside quotes if an odd number of them lie up to it:
 *
 *     text       a , " b \n " " c " , d \n
 *     quotes     0 0 1 0 0  1 1 0 1 0 0 0
 *     inside     0 0 1 1 1  0 1 1 0 0 0 0       the prefix XOR of the quotes
 *
 * Where that is not so, the first quote that breaks it stands next to unquoted text. The kernel stops before
 * that group, and leaves it to the plain state machine.
 *
 * The loop is bound by its number of instructions. So two masks tell the four kinds of bytes apart, and the
 * work on masks is done for the four blocks of a group at once. */

typedef uint64_t group_mask __attribute__((vector_size(32)));
typedef int64_t signed_group_mask __attribute__((vector_size(32)));

#define GROUPS (SLICE_SIZE / GROUP_SIZE)

/* A line end is in both masks. */
typedef struct {
    _Alignas(32) uint64_t quotes_or_line_ends[GROUPS * BLOCKS];
    uint64_t field_ends[GROUPS * BLOCKS];
    uint64_t in_fields[GROUPS * BLOCKS]; /* quoted ones, with their quotes */
    uint64_t row_ends[GROUPS * BLOCKS];
    uint64_t escapes_next[GROUPS + 1]; /* whether the byte before each group does */
} slice_masks;

/* Of the latest group. Only the last bit of each counts. */
typedef struct {
    group_mask inside; /* all ones or all zeros */
    group_mask quotes;
    group_mask text; /* outside quotes, and neither a quote nor the end of a field */
} row_carry;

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

KERNEL void find_group_masks(const uint8_t *text, size_t group, const csv_syntax *syntax, bool has_escape,
                             slice_masks *masks) {
    uint64_t escapes_next = has_escape ? masks->escapes_next[group] : 0;
    UNROLLED for (size_t i = 0; i < BLOCKS; i++) {
        size_t block = group * BLOCKS + i;
        lane_hits quotes[PARTS], ends[PARTS], escapes[PARTS];
        prefetch(text + block * BLOCK_SIZE, PREFETCH_DISTANCE);
        UNROLLED for (size_t part = 0; part < PARTS; part++) {
            const uint8_t *bytes = text + block * BLOCK_SIZE + part * LANES;
            quotes[part] = lanes_in_set(bytes, syntax->quote_and_line_ends);
            ends[part] = lanes_in_set(bytes, syntax->field_ends) | lanes_equal(bytes, syntax->separator);
            escapes[part] = lanes_equal(bytes, syntax->escape);
        }
        uint64_t field_ends = hit_mask(ends);
        uint64_t escaped = has_escape ? find_escaped(hit_mask(escapes), &escapes_next) & ~field_ends : 0;
        uint64_t quotes_or_line_ends = hit_mask(quotes) & ~escaped;
        __asm__("" : "+r"(field_ends), "+r"(quotes_or_line_ends)); /* as in emit_bits() */
        masks->field_ends[block] = field_ends;
        masks->quotes_or_line_ends[block] = quotes_or_line_ends;
    }
    if (has_escape)
        masks->escapes_next[group + 1] = escapes_next;
}

/* For each position, the bit of the one before it. */
#define PREVIOUS(mask, earlier) ((mask) << 1 | __builtin_shufflevector(earlier, mask, 3, 4, 5, 6) >> 63)

/* Stores the line ends outside quotes, and moves the carry on. False if the group has a stray quote. */
KERNEL bool find_group_ends(slice_masks *masks, size_t group, row_carry *carry) {
    group_mask both, field_ends;
    memcpy(&both, masks->quotes_or_line_ends + group * BLOCKS, sizeof both);
    memcpy(&field_ends, masks->field_ends + group * BLOCKS, sizeof field_ends);
    const group_mask none = {0};
    group_mask quotes = both & ~field_ends;
    group_mask inside = quotes;
    UNROLLED for (int distance = 1; distance < 64; distance *= 2) inside ^= inside << distance;
    group_mask is_odd = (group_mask)((signed_group_mask)inside < 0);
    group_mask ends_inside = is_odd ^ __builtin_shufflevector(none, is_odd, 3, 4, 5, 6);
    ends_inside ^= __builtin_shufflevector(none, ends_inside, 2, 3, 4, 5) ^ carry->inside;
    inside ^= ends_inside ^ is_odd;

    group_mask in_fields = inside | quotes;
    group_mask text = ~(in_fields | field_ends);
    group_mask strays = (PREVIOUS(text, carry->text) & quotes) | (PREVIOUS(quotes, carry->quotes) & text);
    if (__builtin_expect(any_bit(&strays), 0))
        return false;
    *carry = (row_carry){__builtin_shufflevector(ends_inside, ends_inside, 3, 3, 3, 3), quotes, text};
    memcpy(masks->in_fields + group * BLOCKS, &in_fields, sizeof in_fields);
    group_mask row_ends = both & field_ends & ~inside;
    memcpy(masks->row_ends + group * BLOCKS, &row_ends, sizeof row_ends);
    return true;
}

KERNEL uint32_t *emit_group_ends(const slice_masks *masks, size_t group, uint32_t bias, uint32_t *out,
                                 hit_density density) {
    UNROLLED for (size_t i = 0; i < BLOCKS; i++) {
        size_t block = group * BLOCKS + i;
        out = emit_block(masks->row_ends[block], bias + (uint32_t)(block * BLOCK_SIZE), out, density);
    }
    return out;
}

KERNEL csv_state state_after(const row_carry *carry, bool escapes_next) {
    if (carry->inside[BLOCKS - 1])
        return escapes_next ? CSV_ESCAPED : CSV_QUOTED;
    if (carry->quotes[BLOCKS - 1] >> 63)
        return CSV_CLOSED;
    return carry->text[BLOCKS - 1] >> 63 ? CSV_UNQUOTED : CSV_FIELD_START;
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

KERNEL void scan_row_groups(const csv_syntax *given, const text_slice *slice, row_scan *scan, bool has_escape,
                            hit_density density) {
    const size_t lag = 2; /* groups between the three steps, so that none waits for the one before */
    const csv_syntax syntax = *given;
    const group_mask none = {0};
    row_carry carry = {none - (uint64_t)is_inside_quotes(scan->state),
                       none - (uint64_t)(scan->state == CSV_CLOSED),
                       none - (uint64_t)(scan->state == CSV_UNQUOTED)};
    slice_masks masks;
    masks.escapes_next[0] = scan->state == CSV_ESCAPED;
    const uint8_t *text = slice->data + scan->at;
    uint32_t bias = slice->base + (uint32_t)scan->at + 1;
    uint32_t *first = slice->ends ? slice->ends + scan->count : NULL;
    uint32_t *out = first;
    size_t groups = (slice->limit - scan->at) / GROUP_SIZE;
    for (size_t group = 0; group < MIN(lag, groups); group++)
        find_group_masks(text, group, &syntax, has_escape, &masks);
    size_t done = 0;
    for (; done < groups; done++) {
        if (__builtin_expect(done + lag < groups, 1))
            find_group_masks(text, done + lag, &syntax, has_escape, &masks);
        if (!find_group_ends(&masks, done, &carry))
            break;
        if (__builtin_expect(done >= lag && first, 1))
            out = emit_group_ends(&masks, done - lag, bias, out, density);
    }
    for (size_t group = done - MIN(done, lag); first && group < done; group++)
        out = emit_group_ends(&masks, group, bias, out, density);
    csv_state state = state_after(&carry, has_escape && masks.escapes_next[done]);
    if (is_in_quoted_field(state))
        find_opening(masks.in_fields, scan->at + done * GROUP_SIZE, scan);
    scan->at += done * GROUP_SIZE;
    scan->state = state;
    scan->count += first ? (size_t)(out - first) : 0;
}

/* Chooses so that a block seldom has more line ends than emit_block() writes without a branch. */
KERNEL void scan_rows_by_density(const csv_syntax *syntax, const text_slice *slice, row_scan *scan,
                                 bool has_escape) {
    if (scan->usual_gap >= 96)
        scan_row_groups(syntax, slice, scan, has_escape, DENSITY_RARE);
    else if (scan->usual_gap >= 40)
        scan_row_groups(syntax, slice, scan, has_escape, DENSITY_SPARSE);
    else
        scan_row_groups(syntax, slice, scan, has_escape, DENSITY_DENSE);
}

static TARGET void scan_rows(const csv_syntax *syntax, const text_slice *slice, row_scan *scan) {
    if (syntax->escape)
        scan_rows_by_density(syntax, slice, scan, true);
    else
        scan_rows_by_density(syntax, slice, scan, false);
}
