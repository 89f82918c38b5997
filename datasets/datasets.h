/* Seeded generators of benchmark inputs. The same name, size and seed give the same bytes everywhere. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Part of the name of a cached file. Raise it when any generator's output changes. */
#define DATASETS_VERSION 1

typedef struct text_maker text_maker;

typedef enum {
    DATASET_STANDARD, /* in a default run */
    DATASET_EXTRA,
    DATASET_HOSTILE
} dataset_kind;

typedef struct {
    const char *name;
    const char *summary;
    dataset_kind kind;
    /* These four are the library's options of the same names. */
    bool csv;
    const char *delimiter;
    const char *record_start;
    uint64_t record_length;
    void (*add_record)(text_maker *maker);
    /* NULL where a record may be cut short. Adds a whole one of exactly this length. */
    void (*add_last_record)(text_maker *maker, size_t length);
} dataset;

/* Ends with a row without a name. */
extern const dataset datasets[];

const dataset *dataset_find(const char *name);

/* `size`, except that records of a fixed length round it up to whole ones. */
uint64_t dataset_size(const dataset *data, uint64_t size);

/* Passes dataset_size() bytes to `write`, in large pieces. False if `write` returns false or memory runs out.
 */
bool dataset_generate(const dataset *data, uint64_t size, uint64_t seed,
                      bool (*write)(void *context, const char *bytes, size_t length), void *context);
