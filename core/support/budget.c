/* Taking from the budget, and giving back. */
#include "budget.h"

static bool take(memory_claim *claim, size_t size, size_t limit) {
    memory_budget *budget = claim->owner->budget;
    size_t more = size - claim->size;
    for (size_t used = budget->used; used + more <= limit;) {
        if (atomic_compare_exchange_weak(&budget->used, &used, used + more)) {
            claim->size = size;
            return true;
        }
    }
    return false;
}

static bool is_covered(const memory_claim *claim, size_t size) {
    return size <= claim->size || !claim->owner->budget;
}

/* Later tasks keep what they decode until their turn comes, and must leave room for the earliest. */
static size_t spare_limit(const job_thread *thread) {
    return thread->is_earliest ? thread->budget->limit : thread->budget->limit / 2;
}

bool has_room_to_spare(const job_thread *thread, size_t size) {
    return thread->budget->used + size <= spare_limit(thread);
}

bool claim_try(memory_claim *claim, size_t size) {
    return is_covered(claim, size) || take(claim, size, spare_limit(claim->owner));
}

void claim_force(memory_claim *claim, size_t size) {
    if (!is_covered(claim, size))
        take(claim, size, SIZE_MAX);
}

typedef struct {
    memory_claim *claim;
    size_t size;
} claim_request;

static bool is_granted_or_stopped(void *context) {
    const claim_request *request = context;
    const job_thread *owner = request->claim->owner;
    return take(request->claim, request->size, owner->is_earliest ? SIZE_MAX : owner->budget->limit) ||
           owner->must_stop;
}

bool claim_raise(memory_claim *claim, size_t size, splitscan_error *error) {
    claim_request request = {claim, size};
    if (!is_covered(claim, size) && !is_granted_or_stopped(&request)) {
        claim->owner->budget->waiting++;
        queue_work_until(&claim->owner->member, is_granted_or_stopped, &request);
        claim->owner->budget->waiting--;
    }
    if (is_covered(claim, size))
        return true;
    error_set(error, SPLITSCAN_CANCELLED, "the job was stopped");
    return false;
}

void claim_release(memory_claim *claim) {
    if (!claim->size)
        return;
    claim->owner->budget->used -= claim->size;
    claim->size = 0;
    if (claim->owner->budget->waiting)
        queue_wake(claim->owner->member.queue);
}
