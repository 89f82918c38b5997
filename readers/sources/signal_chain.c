/* Others install handlers too, and each passes on to the one that it displaced. When we go back on top, we
 * stand in that chain twice:
 *
 *     entry 1 -> faulthandler -> entry 0 -> the default action
 *
 * One function could not tell its two places apart, and would send the signal round for ever. So each place
 * has an entry of its own. */
#include "signal_chain.h"

#include "support/process_lock.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

#define ENTRIES 8
/* Linux leaves si_errno at 0 for SIGBUS, so the entries count there how often they have passed a signal on. A
 * handler that was installed twice can still make a loop, which this ends. */
#define MAX_PASSES 100
/* A si_code that the kernel never uses. It asks whether the copy of this library that si_addr stands for can
 * be reached, and that copy answers by clearing si_addr. */
#define QUERY_CODE (-0x5350)

typedef void signal_handler(int number, siginfo_t *info, void *context);

static _Atomic(fault_handler *) handle_fault;
static struct sigaction displaced[ENTRIES]; /* each is set once, before its entry is installed */
static atomic_size_t entries_used;

/* Copies of this library in one process know each other's handlers by the signals that they block. */
static bool is_in_our_mask(int number) {
    return number == SIGRTMAX - 3 || number == SIGRTMAX - 11;
}

static bool belongs_to_a_copy(const struct sigaction *action) {
    bool matches = action->sa_flags & SA_SIGINFO;
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        matches &= (sigismember(&action->sa_mask, number) == 1) == is_in_our_mask(number);
    return matches;
}

static void pass_on(const struct sigaction *action, int number, siginfo_t *info, void *context) {
    bool is_fault = info->si_code > 0;
    if (action->sa_handler == SIG_IGN && !is_fault)
        return;
    bool is_fatal =
        action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN || info->si_errno > MAX_PASSES;
    if (is_fatal || ((unsigned)action->sa_flags & SA_RESETHAND))
        signal(number, SIG_DFL);
    if (is_fatal)
        raise(number);
    else if (action->sa_flags & SA_SIGINFO)
        action->sa_sigaction(number, info, context);
    else
        action->sa_handler(number);
}

static void answer_query(const struct sigaction *next, siginfo_t *query) {
    if (query->si_addr == displaced)
        query->si_addr = NULL;
    else if (belongs_to_a_copy(next))
        next->sa_sigaction(SIGBUS, query, NULL);
}

static void on_sigbus(size_t entry, int number, siginfo_t *info, void *context) {
    const struct sigaction *next = &displaced[MIN(entry, entries_used - 1)];
    if (info->si_code == QUERY_CODE) {
        answer_query(next, info);
        return;
    }
    int saved_errno = errno;
    bool is_handled = info->si_code > 0 && handle_fault(info->si_addr);
    errno = saved_errno;
    if (is_handled)
        return;
    info->si_errno++;
    pass_on(next, number, info, context);
}

#define DEFINE_ENTRY(index)                                                                                  \
    static void entry_##index(int number, siginfo_t *info, void *context) {                                  \
        on_sigbus(index, number, info, context);                                                             \
    }
DEFINE_ENTRY(0)
DEFINE_ENTRY(1)
DEFINE_ENTRY(2)
DEFINE_ENTRY(3)
DEFINE_ENTRY(4)
DEFINE_ENTRY(5)
DEFINE_ENTRY(6)
DEFINE_ENTRY(7)

static signal_handler *const entries[ENTRIES] = {entry_0, entry_1, entry_2, entry_3,
                                                 entry_4, entry_5, entry_6, entry_7};

/* Whether only copies of this library stand between the top of the chain and us. They pass faults on. */
static bool reaches_us(const struct sigaction *top) {
    siginfo_t query = {.si_signo = SIGBUS, .si_code = QUERY_CODE};
    query.si_addr = displaced;
    if (belongs_to_a_copy(top))
        top->sa_sigaction(SIGBUS, &query, NULL);
    return query.si_addr == NULL;
}

/* The entry that has displaced this handler before, or else a free one, or else ENTRIES. Code that saves and
 * restores a handler with signal() drops its flags, so the handler may also be an entry itself. */
static size_t entry_for(const struct sigaction *top) {
    size_t entry = 0;
    while (entry < entries_used && entries[entry] != top->sa_sigaction &&
           displaced[entry].sa_sigaction != top->sa_sigaction)
        entry++;
    return entry;
}

static bool install(splitscan_error *error) {
    struct sigaction top;
    sigaction(SIGBUS, NULL, &top);
    if (reaches_us(&top))
        return true;
    size_t entry = entry_for(&top);
    if (entry == ENTRIES)
        return FAIL(error, UNAVAILABLE,
                    "more than %d handlers have taken SIGBUS over, so a mapping could kill the process",
                    ENTRIES);
    if (entry == entries_used) {
        displaced[entry] = top;
        entries_used++;
    }
    struct sigaction ours = {.sa_sigaction = entries[entry],
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        if (is_in_our_mask(number))
            sigaddset(&ours.sa_mask, number);
    struct sigaction replaced;
    sigaction(SIGBUS, &ours, &replaced);
    if (replaced.sa_sigaction == top.sa_sigaction)
        return true;
    /* Another thread installed a handler in between, perhaps for another copy. It must stay in the chain. */
    sigaction(SIGBUS, &replaced, NULL);
    return install(error);
}

bool receive_faults(fault_handler *handler, splitscan_error *error) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    if (sigismember(&blocked, SIGBUS))
        return FAIL(error, UNAVAILABLE, "this thread blocks SIGBUS, so a mapping could kill the process");
    handle_fault = handler;
    process_lock();
    bool installed = install(error);
    process_unlock();
    return installed;
}
