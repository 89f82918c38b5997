/* Blocks of decoded text that pass from one thread of a job to another. The job keeps used ones, since fresh
 * memory costs about as much in page faults as decoding into it does. */
#pragma once

#include "budget.h"

/* The text of a usual block stays in the L2 cache of a Zen 3 until it is scanned. */
#define USUAL_BLOCK_SIZE (256 * KIB)

typedef struct text_block {
    buffer memory;
    memory_claim claim; /* for all of the memory */
    const uint8_t *text;
    size_t length;
    struct text_block *next; /* for whoever keeps it in a list */
} text_block;

typedef struct block_pool {
    pthread_mutex_t lock;
    text_block *usual;
    text_block *large;
    size_t size; /* of both */
} block_pool;

/* A block of at least this size, whatever room the budget has. NULL if memory runs out. */
text_block *block_take(job_thread *thread, size_t size, splitscan_error *error);
/* The same for work ahead of need: NULL also if there is no room to spare. */
text_block *block_try(job_thread *thread, size_t size);
/* The same, but it waits for room as claim_raise() does. */
text_block *block_await(job_thread *thread, size_t size, splitscan_error *error);
/* Accepts NULL. */
void block_give_back(text_block *block);

void pool_destroy(block_pool *pool);
