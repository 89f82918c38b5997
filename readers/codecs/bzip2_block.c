/* Searching bits for markers, and wrapping a block as a stream. */
#include "bzip2_block.h"

#include <bzlib.h>
#include <stdlib.h>
#include <string.h>

/* The largest block size, under which smaller blocks decode too. */
#define STREAM_HEADER "BZh9"
#define HEADER_SIZE (sizeof STREAM_HEADER - 1)
/* libbz2 asks for 3.6 MB of tables and 64 KB of state. */
#define SCRATCH_SIZE (4 * MIB)

uint64_t read_bits(const uint8_t *data, size_t bit, unsigned count) {
    uint64_t bits = 0;
    size_t end = bit + count;
    for (size_t i = bit / 8; i < howmany(end, 8); i++)
        bits = bits << 8 | data[i];
    return bits >> (roundup(end, (size_t)8) - end) & ((UINT64_C(1) << count) - 1);
}

static void write_bits(uint8_t *data, size_t bit, uint64_t bits, unsigned count) {
    for (; count--; bit++) {
        unsigned place = 7 - bit % 8;
        data[bit / 8] = (uint8_t)((data[bit / 8] & ~(1U << place)) | (bits >> count & 1) << place);
    }
}

/* A marker that starts in one byte covers the next five whole. For each of the first four of those and each
 * value, a bit for each marker and shift that would put that value there. */
static uint16_t shifts_with[4][256];

static void fill_shift_tables(void) {
    for (unsigned byte = 0; byte < 4; byte++) {
        for (unsigned shift = 0; shift < 8; shift++) {
            shifts_with[byte][(uint8_t)(BLOCK_MARKER >> (32 - 8 * byte + shift))] |= (uint16_t)(1U << shift);
            shifts_with[byte][(uint8_t)(END_MARKER >> (32 - 8 * byte + shift))] |= (uint16_t)(256U << shift);
        }
    }
}

int64_t find_marker(const uint8_t *data, size_t size, size_t bit) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_shift_tables);
    for (size_t i = bit / 8; i + MARKER_BITS / 8 <= size; i++) {
        if (!(shifts_with[0][data[i + 1]] & shifts_with[1][data[i + 2]]) ||
            !(shifts_with[2][data[i + 3]] & shifts_with[3][data[i + 4]]))
            continue;
        for (size_t at = MAX(8 * i, bit); at < 8 * (i + 1) && at + MARKER_BITS <= 8 * size; at++) {
            uint64_t bits = read_bits(data, at, MARKER_BITS);
            if (bits == BLOCK_MARKER || bits == END_MARKER)
                return (int64_t)at;
        }
    }
    return -1;
}

/* libbz2 allocates from the thread's scratch memory. It jumps about in its tables, so huge pages pay. */
static void *take_scratch(void *opaque, int count, int size) {
    buffer *left = opaque;
    size_t bytes = roundup((size_t)count * (size_t)size, (size_t)64);
    if (bytes > left->capacity)
        return NULL;
    left->capacity -= bytes;
    return left->data + left->capacity;
}

static void keep_scratch(void *opaque, void *address) {
    (void)opaque, (void)address;
}

static bool prepare_scratch(buffer *scratch) {
    splitscan_error error;
    if (!scratch->data)
        *scratch = (buffer){allocate_huge_pages(SCRATCH_SIZE, &error), SCRATCH_SIZE};
    return scratch->data;
}

static part_outcome decode(decoded_part *part, buffer *scratch) {
    if (!prepare_scratch(scratch))
        return PART_OUT_OF_MEMORY;
    buffer left = *scratch;
    buffer text = part->output->memory;
    bz_stream stream = {.next_in = (char *)part->bytes,
                        .avail_in = (unsigned)part->size,
                        .next_out = (char *)text.data,
                        .avail_out = (unsigned)text.capacity,
                        .bzalloc = take_scratch,
                        .bzfree = keep_scratch,
                        .opaque = &left};
    if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK)
        return PART_OUT_OF_MEMORY;
    int result = BZ2_bzDecompress(&stream);
    BZ2_bzDecompressEnd(&stream);
    part->output->length = text.capacity - stream.avail_out;
    if (result == BZ_MEM_ERROR)
        return PART_OUT_OF_MEMORY;
    if (result == BZ_OK && stream.avail_out == 0)
        return PART_NEEDS_ROOM;
    return result == BZ_STREAM_END && stream.avail_in == 0 ? PART_DECODED : PART_INVALID;
}

size_t wrapped_size(size_t bit_count) {
    return HEADER_SIZE + howmany(bit_count + MARKER_BITS + CHECKSUM_BITS, 8);
}

void wrap_block(decoded_part *part, const uint8_t *data, size_t bit, size_t bit_count) {
    uint8_t *restrict block = mempcpy(part->input->memory.data, STREAM_HEADER, HEADER_SIZE);
    const uint8_t *restrict from = data + bit / 8;
    unsigned shift = bit % 8;
    memset(block + bit_count / 8, 0, wrapped_size(bit_count) - HEADER_SIZE - bit_count / 8);
    /* A marker follows the block, so reading one byte further is safe. */
    for (size_t i = 0; i < howmany(bit_count, 8); i++)
        block[i] = (uint8_t)(from[i] << shift | from[i + 1] >> (8 - shift));
    /* The checksum of a stream of one block is that block's. */
    part->decode = decode;
    part->context = read_bits(block, MARKER_BITS, CHECKSUM_BITS);
    write_bits(block, bit_count, END_MARKER, MARKER_BITS);
    write_bits(block, bit_count + MARKER_BITS, part->context, CHECKSUM_BITS);
}
