/* Blocks of text that pass from one thread of a job to another. The job keeps used ones, since fresh
 * memory costs about as much in page faults as decoding into it does. A consumer may keep a block beyond the
 * job. The one who took it then gives it back as usual, but does not write over its text. */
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
    atomic_uint keepers;     /* besides the one who took it */
} text_block;

typedef struct block_pool {
    pthread_mutex_t lock;
    text_block *usual;
    text_block *large;
    size_t size;          /* of both */
    atomic_size_t misses; /* how often it has had no block to give */
} block_pool;

/* A block of at least this size, whatever room the budget has. NULL if memory runs out. */
text_block *block_take(job_thread *thread, size_t size, splitscan_error *error);
/* The same for work ahead of need: NULL also if there is no room to spare. */
text_block *block_try(job_thread *thread, size_t size);
/* The same, but it waits for room as claim_raise() does. */
text_block *block_await(job_thread *thread, size_t size, splitscan_error *error);
/* Accepts NULL. */
void block_give_back(text_block *block);

static inline text_block *block_keep(text_block *block) {
    block->keepers++;
    return block;
}

static inline bool block_is_kept(const text_block *block) {
    return block->keepers > 0;
}

/* Ends a block_keep(). The last to let go puts the block into this thread's pool, or frees it if `thread` is
 * NULL. */
void block_let_go(text_block *block, const job_thread *thread);

void pool_destroy(block_pool *pool);
