/* The words, numbers and pieces of text that datasets are made of. */
#include "text_maker.h"

#include <stdlib.h>

#define PIECE_SIZE ((size_t)4 << 20)

void put_name(text_maker *maker) {
    char *first = maker->out;
    put_word_number(maker, 4096 + prng_skewed(&maker->random, 12));
    *first = (char)(*first - 'a' + 'A');
}

void put_words(text_maker *maker, size_t length) {
    const char *enough = maker->out + length;
    for (put_word(maker); maker->out < enough; put_word(maker))
        *maker->out++ = ' ';
}

void put_number(text_maker *maker, uint64_t number, int width) {
    int digits = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        digits++;
    digits = digits < width ? width : digits;
    for (int i = digits; i--; number /= 10)
        maker->out[i] = (char)('0' + number % 10);
    maker->out += digits;
}

void put_date_and_time(text_maker *maker, const char *between) {
    uint64_t seconds = maker->records / 40;
    put(maker, "2026-03-");
    put_number(maker, 1 + seconds / 86400 % 28, 2);
    put(maker, between);
    put_number(maker, seconds / 3600 % 24, 2);
    put(maker, ":");
    put_number(maker, seconds / 60 % 60, 2);
    put(maker, ":");
    put_number(maker, seconds % 60, 2);
}

void put_timestamp(text_maker *maker) {
    put_date_and_time(maker, "T");
    put(maker, "Z");
}

void put_one_of(text_maker *maker, const char *const *choices, size_t count) {
    put(maker, choices[below(maker, 1 + below(maker, (uint32_t)count))]);
}

/* Half a sum of uniform numbers, half a product of them. Integers only, so that every machine agrees. */
size_t skewed_length(text_maker *maker, size_t mean) {
    uint64_t bits = prng_next(&maker->random);
    uint64_t sum = (bits & 255) + (bits >> 8 & 255);
    uint64_t product = (bits >> 16 & 255) * (bits >> 24 & 255) * (bits >> 32 & 255);
    return mean * sum / 510 + (size_t)(mean * product >> 22);
}

static void make_vocabulary(text_maker *maker) {
    static const char consonants[] = "tnshrdlcmwfgpbvk";
    static const char vowels[] = "eaoiu";
    for (uint32_t i = 0; i < 1 << VOCABULARY_BITS; i++) {
        made_up_word *word = &maker->vocabulary[i];
        uint32_t rank_bits = 32 - (uint32_t)__builtin_clz(i + 1);
        uint32_t spread = below(maker, 1 + rank_bits / 3);
        word->length = (uint8_t)(2 + rank_bits / 5 + spread + below(maker, 1 + rank_bits / 3));
        for (uint32_t at = 0, turn = below(maker, 2); at < word->length; at++)
            word->letters[at] =
                (char)((at + turn) % 2 ? vowels[below(maker, 5)] : consonants[below(maker, 16)]);
    }
}

uint64_t dataset_size(const dataset *data, uint64_t size) {
    uint64_t unit = data->record_length ? data->record_length : 1;
    return (size + unit - 1) / unit * unit;
}

/* `left` is the bytes up to the end of the dataset. */
static void add_record(const dataset *data, text_maker *maker, uint64_t left) {
    char *start = maker->out;
    data->add_record(maker);
    if (data->add_last_record && (uint64_t)(maker->out - start) + SHORTEST_LAST_RECORD > left) {
        maker->out = start;
        data->add_last_record(maker, left);
    }
}

bool dataset_generate(const dataset *data, uint64_t size, uint64_t seed,
                      bool (*write)(void *context, const char *bytes, size_t length), void *context) {
    text_maker *maker = calloc(1, sizeof *maker);
    char *piece = malloc(PIECE_SIZE + LONGEST_RECORD);
    bool fine = maker && piece;
    if (fine) {
        maker->out = piece;
        maker->random.state = seed;
        make_vocabulary(maker);
    }
    for (size = dataset_size(data, size); fine && size;) {
        size_t length = size < PIECE_SIZE ? size : PIECE_SIZE;
        for (; maker->out < piece + length; maker->records++)
            add_record(data, maker, size - (size_t)(maker->out - piece));
        fine = write(context, piece, length);
        size -= length;
        maker->out -= length;
        memmove(piece, piece + length, (size_t)(maker->out - piece));
    }
    free(piece);
    free(maker);
    return fine;
}
