/* The queue, under a lock of its own. */
#include "support/work_queue.h"

/* Enough that no thread runs dry while the poster works on a result. Tuned on bzip2 with two threads. */
#define ITEMS_PER_MEMBER 3

void queue_init(work_queue *queue) {
    *queue = (work_queue){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    TAILQ_INIT(&queue->posted);
}

void queue_destroy(work_queue *queue) {
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}

void queue_join(work_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->members++;
    pthread_mutex_unlock(&queue->lock);
}

/* With the lock held, as is the next. */
static void run_posted(queue_member *member, work_item *item) {
    work_queue *queue = member->queue;
    TAILQ_REMOVE(&queue->posted, item, link);
    item->state = WORK_RUNNING;
    pthread_mutex_unlock(&queue->lock);
    item->run(item, &member->scratch);
    pthread_mutex_lock(&queue->lock);
    item->state = WORK_DONE;
    pthread_cond_broadcast(&queue->changed);
}

static void run_one_or_sleep(queue_member *member) {
    work_queue *queue = member->queue;
    if (TAILQ_EMPTY(&queue->posted))
        pthread_cond_wait(&queue->changed, &queue->lock);
    else
        run_posted(member, TAILQ_FIRST(&queue->posted));
}

void queue_work_until(queue_member *member, bool (*is_over)(void *context), void *context) {
    work_queue *queue = member->queue;
    pthread_mutex_lock(&queue->lock);
    queue->idle++;
    queue->waits++;
    member->is_waiting = true;
    for (;;) {
        uint64_t wakes = queue->wakes;
        pthread_mutex_unlock(&queue->lock);
        bool over = is_over(context);
        pthread_mutex_lock(&queue->lock);
        if (over)
            break;
        if (wakes == queue->wakes)
            run_one_or_sleep(member);
    }
    queue->idle--;
    member->is_waiting = false;
    pthread_mutex_unlock(&queue->lock);
}

static void wake_by(work_queue *queue, int (*notify)(pthread_cond_t *)) {
    pthread_mutex_lock(&queue->lock);
    queue->wakes++;
    pthread_mutex_unlock(&queue->lock);
    notify(&queue->changed);
}

void queue_wake(work_queue *queue) {
    wake_by(queue, pthread_cond_broadcast);
}

void queue_wake_one(work_queue *queue) {
    wake_by(queue, pthread_cond_signal);
}

void queue_expect_idle(work_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->waits++;
    pthread_mutex_unlock(&queue->lock);
}

size_t queue_share(queue_member *member) {
    work_queue *queue = member->queue;
    if (!queue)
        return 0;
    pthread_mutex_lock(&queue->lock);
    if (queue->idle || queue->waits != member->waits_seen)
        member->asks_left = ITEMS_PER_MEMBER * queue->members;
    member->waits_seen = queue->waits;
    unsigned busy = queue->members - MAX(queue->idle, 1);
    size_t share = member->asks_left ? ITEMS_PER_MEMBER * queue->members / MAX(busy, 1) : 0;
    member->asks_left -= member->asks_left > 0;
    pthread_mutex_unlock(&queue->lock);
    return share;
}

void queue_post(queue_member *member, work_item *item) {
    work_queue *queue = member->queue;
    item->state = WORK_POSTED;
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    TAILQ_INSERT_TAIL(&queue->posted, item, link);
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void queue_await(queue_member *member, work_item *item) {
    work_queue *queue = member->queue;
    if (!queue) {
        item->run(item, &member->scratch);
        return;
    }
    pthread_mutex_lock(&queue->lock);
    if (item->state == WORK_POSTED)
        run_posted(member, item);
    while (item->state != WORK_DONE)
        run_one_or_sleep(member);
    pthread_mutex_unlock(&queue->lock);
}

void queue_withdraw(queue_member *member, work_item *item) {
    work_queue *queue = member->queue;
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    if (item->state == WORK_POSTED)
        TAILQ_REMOVE(&queue->posted, item, link);
    while (item->state == WORK_RUNNING)
        pthread_cond_wait(&queue->changed, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}
