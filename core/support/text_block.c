/* Taking blocks from the job's pool, and giving them back. */
#include "text_block.h"

#include <stdlib.h>
#include <sys/mman.h>

static text_block **list_for(block_pool *pool, size_t size) {
    return size <= USUAL_BLOCK_SIZE ? &pool->usual : &pool->large;
}

static void free_block(text_block *block) {
    if (block && block->is_mapped)
        munmap(block->memory.data, block->memory.capacity);
    else if (block)
        free_pages(block->memory.data);
    free(block);
}

/* A job that keeps needing fresh blocks cuts them from huge pages, which are four times as quick to fault in.
 */
static bool cut_from_huge_page(block_pool *pool, text_block *block) {
    splitscan_error ignored;
    pthread_mutex_lock(&pool->lock);
    if (++pool->misses > HUGE_PAGE / USUAL_BLOCK_SIZE && !pool->unused)
        pool->unused = allocate_huge_pages(HUGE_PAGE, &ignored);
    *block = (text_block){.memory = {pool->unused, USUAL_BLOCK_SIZE}, .is_mapped = true};
    bool has_more = pool->unused && (uintptr_t)(pool->unused + USUAL_BLOCK_SIZE) % HUGE_PAGE;
    pool->unused = has_more ? pool->unused + USUAL_BLOCK_SIZE : NULL;
    pthread_mutex_unlock(&pool->lock);
    return block->memory.data;
}

static text_block *new_block(block_pool *pool, size_t size, splitscan_error *error) {
    text_block *block = allocate(1, sizeof *block, error);
    if (!block || (pool && size == USUAL_BLOCK_SIZE && cut_from_huge_page(pool, block)))
        return block;
    bool is_huge = block->is_mapped = size >= HUGE_PAGE;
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
    if (!block)
        block = new_block(thread->pool, size, error);
    if (!block)
        return NULL;
    *block = (text_block){.memory = block->memory,
                          .claim.owner = thread,
                          .text = block->memory.data,
                          .is_mapped = block->is_mapped};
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
    if (pool->unused)
        munmap(pool->unused, -(uintptr_t)pool->unused % HUGE_PAGE);
    pthread_mutex_destroy(&pool->lock);
}
