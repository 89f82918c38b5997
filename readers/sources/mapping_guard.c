/* The list of our mappings, which the SIGBUS handler looks a fault up in. */
#include "mapping_guard.h"

#include "signal_chain.h"

#include <stdatomic.h>
#include <sys/mman.h>

/* Guards are reused and never freed, so the handler can walk their list without a lock. */
struct mapping_guard {
    _Atomic(uint8_t *) address;
    atomic_size_t length;
    atomic_bool has_faulted;
    atomic_bool taken;
    mapping_guard *next;
};

static _Atomic(mapping_guard *) guards;

static bool replace_with_zeros(const void *fault) {
    for (mapping_guard *guard = guards; guard; guard = guard->next) {
        uint8_t *address = guard->address;
        size_t length = guard->length;
        if (!address || (uintptr_t)fault - (uintptr_t)address >= length || address != guard->address)
            continue;
        guard->has_faulted = true;
        return mmap(address, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1,
                    0) != MAP_FAILED;
    }
    return false;
}

mapping_guard *guard_acquire(splitscan_error *error) {
    for (mapping_guard *guard = guards; guard; guard = guard->next)
        if (!atomic_exchange(&guard->taken, true))
            return guard;
    mapping_guard *guard = allocate(1, sizeof *guard, error);
    if (!guard)
        return NULL;
    guard->taken = true;
    guard->next = guards;
    while (!atomic_compare_exchange_weak(&guards, &guard->next, guard))
        ;
    return guard;
}

void guard_release(mapping_guard *guard) {
    if (guard)
        guard->taken = false;
}

bool guard_watch(mapping_guard *guard, void *address, size_t length, splitscan_error *error) {
    if (!receive_faults(replace_with_zeros, error))
        return false;
    guard->has_faulted = false;
    guard->length = length;
    guard->address = address;
    return true;
}

void guard_unwatch(mapping_guard *guard) {
    guard->address = NULL;
}

bool guard_has_faulted(const mapping_guard *guard) {
    return atomic_load_explicit(&guard->has_faulted, memory_order_relaxed);
}
