/* Taking blocks from the job's pool, and giving them back. */
#include "text_block.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Most jobs need no more blocks than this, and may fill only a little of each. */
#define FEW_BLOCKS 8
#ifndef MADV_POPULATE_WRITE /* before glibc 2.35 */
#define MADV_POPULATE_WRITE 23
#endif

static text_block **list_for(block_pool *pool, size_t size) {
    return size <= USUAL_BLOCK_SIZE ? &pool->usual : &pool->large;
}

static void free_block(text_block *block) {
    if (block && block->memory.capacity >= HUGE_PAGE)
        free_huge_pages(block->memory.data, block->memory.capacity);
    else if (block)
        free_pages(block->memory.data);
    free(block);
}

static text_block *new_block(size_t size, splitscan_error *error) {
    text_block *block = allocate(1, sizeof *block, error);
    if (!block)
        return NULL;
    bool is_huge = size >= HUGE_PAGE;
    block->memory = (buffer){(is_huge ? allocate_huge_pages : allocate_pages)(size, error),
                             is_huge ? roundup(size, HUGE_PAGE) : size};
    if (block->memory.data)
        return block;
    free(block);
    return NULL;
}

/* The latest one, which is the likeliest to be in a cache. If it is too small, it makes way for a larger one.
 */
static text_block *take_pooled(block_pool *pool, size_t size) {
    if (!pool)
        return NULL;
    pthread_mutex_lock(&pool->lock);
    text_block **list = list_for(pool, size);
    text_block *block = *list;
    if (block) {
        *list = block->next;
        pool->size -= block->memory.capacity;
    }
    pthread_mutex_unlock(&pool->lock);
    if (!block || block->memory.capacity >= size)
        return block;
    free_block(block);
    return NULL;
}

text_block *block_take(job_thread *thread, size_t size, splitscan_error *error) {
    size = roundup(size, USUAL_BLOCK_SIZE);
    text_block *block = take_pooled(thread->pool, size);
    bool is_fresh = !block;
    if (is_fresh)
        block = new_block(size, error);
    if (!block)
        return NULL;
    /* One call costs less than a fault for each page. Huge pages were slower in a virtual machine. */
    if (is_fresh && size == USUAL_BLOCK_SIZE && thread->pool && ++thread->pool->misses > FEW_BLOCKS)
        madvise(block->memory.data, size, MADV_POPULATE_WRITE);
    *block = (text_block){.memory = block->memory, .claim.owner = thread, .text = block->memory.data};
    claim_force(&block->claim, block->memory.capacity);
    return block;
}

text_block *block_try(job_thread *thread, size_t size) {
    splitscan_error error;
    return !thread->budget || has_room_to_spare(thread, size) ? block_take(thread, size, &error) : NULL;
}

text_block *block_await(job_thread *thread, size_t size, splitscan_error *error) {
    memory_claim room = {thread, 0};
    text_block *block = claim_raise(&room, size, error) ? block_take(thread, size, error) : NULL;
    claim_release(&room);
    return block;
}

static bool add_to_pool(text_block *block, const job_thread *thread) {
    block_pool *pool = thread->pool;
    pthread_mutex_lock(&pool->lock);
    bool fits = thread->budget->used + pool->size + block->memory.capacity <= thread->budget->limit;
    if (fits) {
        text_block **list = list_for(pool, block->memory.capacity);
        block->next = *list;
        *list = block;
        pool->size += block->memory.capacity;
    }
    pthread_mutex_unlock(&pool->lock);
    return fits;
}

void block_let_go(text_block *block, const job_thread *thread) {
    bool is_last = atomic_fetch_sub(&block->keepers, 1) == 0;
    if (is_last && !(thread && thread->pool && add_to_pool(block, thread)))
        free_block(block);
}

void block_give_back(text_block *block) {
    if (!block)
        return;
    claim_release(&block->claim);
    block_let_go(block, block->claim.owner);
}

static void free_list(text_block *block) {
    while (block) {
        text_block *next = block->next;
        free_block(block);
        block = next;
    }
}

void pool_destroy(block_pool *pool) {
    free_list(pool->usual);
    free_list(pool->large);
    pthread_mutex_destroy(&pool->lock);
}
