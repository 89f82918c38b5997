/* Google Benchmark, for C. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;
    uint64_t bytes; /* in one pass */
    uint64_t records;
    void *context;
} shim_benchmark;

/* Takes one sample of a benchmark: the wall and CPU seconds of a pass. */
typedef void shim_sampler(void *context, double *wall, double *cpu);

/* Runs every benchmark's repetitions in random interleaving. Returns Google Benchmark's JSON, to free. */
char *shim_run(const shim_benchmark *all, size_t count, int repetitions, shim_sampler *sample);

#ifdef __cplusplus
}
#endif
