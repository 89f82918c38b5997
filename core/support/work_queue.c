#include "support/work_queue.h"

void crew_init(work_crew *crew) {
    *crew = (work_crew){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    TAILQ_INIT(&crew->posted);
}

void crew_destroy(work_crew *crew) {
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->lock);
}

static void run_posted(crew_member *member, chore *work) {
    work_crew *crew = member->crew;
    TAILQ_REMOVE(&crew->posted, work, link);
    work->state = CHORE_RUNNING;
    pthread_mutex_unlock(&crew->lock);
    work->run(work, &member->scratch);
    pthread_mutex_lock(&crew->lock);
    work->state = CHORE_DONE;
    pthread_cond_broadcast(&crew->changed);
}

void crew_help_or_wait(crew_member *member) {
    work_crew *crew = member->crew;
    if (TAILQ_EMPTY(&crew->posted))
        pthread_cond_wait(&crew->changed, &crew->lock);
    else
        run_posted(member, TAILQ_FIRST(&crew->posted));
}

size_t crew_share(crew_member *member) {
    work_crew *crew = member->crew;
    if (!crew)
        return 1;
    pthread_mutex_lock(&crew->lock);
    size_t share = crew->busy < crew->size ? 3 * crew->size / MAX(crew->busy, 1) : 1;
    pthread_mutex_unlock(&crew->lock);
    return share;
}

void crew_post(crew_member *member, chore *work) {
    work_crew *crew = member->crew;
    work->state = CHORE_POSTED;
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    TAILQ_INSERT_TAIL(&crew->posted, work, link);
    pthread_cond_signal(&crew->changed);
    pthread_mutex_unlock(&crew->lock);
}

void crew_await(crew_member *member, chore *work) {
    work_crew *crew = member->crew;
    if (!crew) {
        work->run(work, &member->scratch);
        return;
    }
    pthread_mutex_lock(&crew->lock);
    if (work->state == CHORE_POSTED)
        run_posted(member, work);
    while (work->state != CHORE_DONE)
        crew_help_or_wait(member);
    pthread_mutex_unlock(&crew->lock);
}

void crew_withdraw(crew_member *member, chore *work) {
    work_crew *crew = member->crew;
    if (!crew)
        return;
    pthread_mutex_lock(&crew->lock);
    if (work->state == CHORE_POSTED)
        TAILQ_REMOVE(&crew->posted, work, link);
    while (work->state == CHORE_RUNNING)
        pthread_cond_wait(&crew->changed, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}
