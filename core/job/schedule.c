/* Choosing actions, under the job's lock. */
#include "schedule.h"

/* Enough that the other workers do not run out while the one that decodes works on a piece. */
#define READY_PER_WORKER (3 * USUAL_BLOCK_SIZE)

static bool comes_before(const worker_action *a, const worker_action *b) {
    return a->task < b->task || (a->task == b->task && a->piece < b->piece);
}

void schedule_stop(worker_action *action, const splitscan_error *error) {
    job_schedule *schedule = action->schedule;
    pthread_mutex_lock(&schedule->lock);
    if (!reader_thread(action->reader)->must_stop) {
        *schedule->error = *error;
        for (size_t i = 0; i < schedule->worker_count; i++) {
            const worker_action *other = &schedule->actions[i];
            const open_stream *stream = &schedule->streams[i];
            if (!schedule->is_ordered || (other->task != NO_TASK && !comes_before(other, action)))
                reader_thread(other->reader)->must_stop = true;
            if (stream->task != NO_TASK && (!schedule->is_ordered || stream->task >= action->task))
                reader_thread(stream->reader)->must_stop = true;
        }
    }
    pthread_mutex_unlock(&schedule->lock);
    queue_wake(schedule->queue);
}

static bool is_over(const open_stream *stream) {
    return stream->text.has_ended || reader_thread(stream->reader)->must_stop;
}

/* Returns whether there were any. */
static bool close_ended_streams(job_schedule *schedule) {
    bool closed_any = false;
    for (open_stream *stream = schedule->streams; stream < schedule->streams + schedule->worker_count;
         stream++) {
        if (stream->task == NO_TASK || stream->text.is_held || stream->text.supply.is_decoding ||
            !is_over(stream))
            continue;
        shared_text_stop(&stream->text);
        reader_stop(stream->reader);
        task_release(&stream->part);
        stream->task = NO_TASK;
        closed_any = true;
    }
    return closed_any;
}

/* The earliest of the streams, or of the unused ones if there is none. */
static open_stream *earliest_stream(const job_schedule *schedule) {
    open_stream *earliest = schedule->streams;
    for (size_t i = 1; i < schedule->worker_count; i++)
        if (schedule->streams[i].task < earliest->task)
            earliest = &schedule->streams[i];
    return earliest;
}

static worker_action *earliest_action(const job_schedule *schedule) {
    worker_action *earliest = schedule->actions;
    for (size_t i = 1; i < schedule->worker_count; i++)
        if (comes_before(&schedule->actions[i], earliest))
            earliest = &schedule->actions[i];
    return earliest;
}

static size_t earliest_task(const job_schedule *schedule) {
    return MIN(earliest_stream(schedule)->task, earliest_action(schedule)->task);
}

static void hold(worker_action *action, action_kind kind, open_stream *stream) {
    if (kind != ACTION_DECODE_AHEAD)
        stream->text.is_held = true;
    action->kind = kind;
    action->stream = stream;
    stream->workers++;
    action->task = kind == ACTION_DECODE_AHEAD ? NO_TASK : stream->task;
    action->piece = stream->pieces++;
}

static bool has_decoder(const worker_action *action, const open_stream *stream) {
    return stream->text.supply.decoder == reader_thread(action->reader);
}

static bool should_decode_for_others(const worker_action *action, const open_stream *stream) {
    const work_queue *queue = action->schedule->queue;
    return has_decoder(action, stream) && !shared_text_is_quick(&stream->text) &&
           (stream->workers || queue->idle) &&
           stream->text.supply.ready < (queue->members - 1) * READY_PER_WORKER;
}

/* In an ordered job, a piece of a later stream would only keep its worker waiting. So its text is decoded
 * ahead. */
static action_kind action_on(const worker_action *action, const open_stream *stream, bool is_earliest) {
    const window_supply *supply = &stream->text.supply;
    bool may_deliver = is_earliest || !action->schedule->is_ordered;
    /* A piece ends its text before it lets go, so the order of these two matters. */
    bool is_held = stream->text.is_held;
    if (is_over(stream))
        return ACTION_NONE;
    bool is_decoding = supply->is_decoding;
    if ((!may_deliver || should_decode_for_others(action, stream)) && !is_decoding && !supply->is_complete &&
        has_room_to_spare(reader_thread(stream->reader), USUAL_BLOCK_SIZE))
        return ACTION_DECODE_AHEAD;
    return may_deliver && !is_held && (!is_decoding || supply_is_ready(supply)) ? ACTION_READ_PIECE
                                                                                : ACTION_NONE;
}

/* The earliest stream that has work. Unless the worker `may_help`, it leaves other workers' streams alone. */
static bool take_stream(job_schedule *schedule, worker_action *action, bool may_help) {
    const open_stream *earliest = earliest_stream(schedule);
    open_stream *chosen = NULL;
    action_kind kind = ACTION_NONE;
    for (open_stream *stream = schedule->streams; stream < schedule->streams + schedule->worker_count;
         stream++) {
        if (stream->task >= (chosen ? chosen->task : NO_TASK) ||
            (!may_help && stream->workers && !has_decoder(action, stream)))
            continue;
        action_kind possible = action_on(action, stream, stream == earliest);
        if (possible != ACTION_NONE) {
            chosen = stream;
            kind = possible;
        }
    }
    /* A piece may have begun to decode since. Its worker will come back to the stream. */
    if (!chosen || (kind == ACTION_DECODE_AHEAD && !supply_try_decoding(&chosen->text.supply)))
        return false;
    hold(action, kind, chosen);
    return true;
}

static open_stream *unused_stream(const job_schedule *schedule) {
    for (size_t i = 0; i < schedule->worker_count; i++)
        if (schedule->streams[i].task == NO_TASK)
            return &schedule->streams[i];
    return NULL;
}

static bool may_start(const job_schedule *schedule, const plan_part *task) {
    const splitscan_plan *plan = schedule->tasks.plan;
    /* Standard input may be named twice, and two readers at once would tear its records. */
    if (plan->files[plan->ranges[task->first].file].facts.kind == FILE_PIPE)
        return earliest_task(schedule) == NO_TASK;
    if (task->is_stream)
        return unused_stream(schedule);
    return !schedule->is_ordered || earliest_stream(schedule)->task == NO_TASK;
}

static bool take_task(job_schedule *schedule, worker_action *action) {
    if (!schedule->has_next_task && !schedule->error->status)
        schedule->has_next_task = tasks_next(&schedule->tasks, action->reader, &schedule->next_task);
    if (!schedule->has_next_task || schedule->error->status || !may_start(schedule, &schedule->next_task))
        return false;
    open_stream *stream = schedule->next_task.is_stream ? unused_stream(schedule) : NULL;
    if (stream && !stream->reader)
        stream->reader = schedule->new_reader(schedule->context);
    schedule->has_next_task = false;
    action->kind = ACTION_READ_TASK;
    action->part = schedule->next_task;
    action->task = schedule->tasks_started++;
    action->piece = 0;
    if (!stream || !stream->reader)
        return true;
    stream->task = action->task;
    stream->pieces = 0;
    stream->part = action->part;
    reader_thread(stream->reader)->is_earliest = false;
    if (schedule->tasks.next_range == schedule->tasks.end_range &&
        schedule->tasks_started < schedule->worker_count)
        queue_expect_idle(schedule->queue);
    stream->text.supply.is_decoding = true;
    hold(action, ACTION_OPEN_STREAM, stream);
    return true;
}

/* Returns whether that thread may be waiting for this. */
static bool give_turn(splitscan_reader *reader) {
    job_thread *thread = reader_thread(reader);
    bool had_it = atomic_exchange(&thread->is_earliest, true);
    return !had_it && thread->member.is_waiting;
}

static bool give_turns(job_schedule *schedule, const worker_action *own) {
    size_t task = earliest_task(schedule);
    const worker_action *action = earliest_action(schedule);
    const open_stream *stream = earliest_stream(schedule);
    bool wakes_worker = task != NO_TASK && action->task == task && give_turn(action->reader) && action != own;
    bool wakes_stream = task != NO_TASK && stream->task == task && give_turn(stream->reader);
    return wakes_worker || wakes_stream;
}

static bool choose_action(void *context) {
    worker_action *action = context;
    job_schedule *schedule = action->schedule;
    pthread_mutex_lock(&schedule->lock);
    if (action->stream)
        action->stream->workers--;
    action->stream = NULL;
    action->kind = ACTION_NONE;
    action->task = NO_TASK;
    reader_thread(action->reader)->is_earliest = false;
    bool concerns_others = close_ended_streams(schedule);
    if (!take_stream(schedule, action, false) && !take_task(schedule, action) &&
        !take_stream(schedule, action, true) && earliest_task(schedule) == NO_TASK)
        action->kind = ACTION_END;
    concerns_others |= give_turns(schedule, action) || action->kind == ACTION_END;
    pthread_mutex_unlock(&schedule->lock);
    if (concerns_others)
        queue_wake(schedule->queue);
    return action->kind != ACTION_NONE;
}

bool schedule_next(worker_action *action) {
    const open_stream *supplied = action->kind == ACTION_DECODE_AHEAD ? action->stream : NULL;
    bool is_awaited = supplied && supplied->text.is_held;
    bool has_action = choose_action(action);
    /* Not before, or the one who is woken might find the decoder free and take it over. */
    if (supplied)
        (is_awaited ? queue_wake : queue_wake_one)(action->schedule->queue);
    if (!has_action)
        queue_work_until(&reader_thread(action->reader)->member, choose_action, action);
    return action->kind != ACTION_END;
}
