/* Choosing actions, under the job's lock. */
#include "schedule.h"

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

static bool is_free(const open_stream *stream) {
    return stream->task != NO_TASK && !stream->text.is_held;
}

/* Returns whether there were any. */
static bool close_ended_streams(job_schedule *schedule) {
    bool closed_any = false;
    for (open_stream *stream = schedule->streams; stream < schedule->streams + schedule->worker_count;
         stream++) {
        if (!is_free(stream) || (!stream->text.has_ended && !reader_thread(stream->reader)->must_stop))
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
    stream->text.is_held = true;
    action->kind = kind;
    action->stream = stream;
    action->task = kind == ACTION_DECODE_AHEAD ? NO_TASK : stream->task;
    action->piece = stream->pieces++;
}

/* In an ordered job, a piece of a later stream would only keep its worker waiting. So its text is decoded
 * ahead. */
static bool take_stream(job_schedule *schedule, worker_action *action) {
    open_stream *earliest = earliest_stream(schedule);
    open_stream *chosen = is_free(earliest) ? earliest : NULL;
    for (open_stream *stream = schedule->streams;
         chosen != earliest && stream < schedule->streams + schedule->worker_count; stream++) {
        if (!is_free(stream) || stream->text.has_ended || (chosen && chosen->task < stream->task))
            continue;
        if (!schedule->is_ordered ||
            (!stream->text.is_decoded && has_room_to_spare(reader_thread(stream->reader), USUAL_BLOCK_SIZE)))
            chosen = stream;
    }
    /* It may have ended since close_ended_streams() looked. Its last holder will close it. */
    if (!chosen || chosen->text.has_ended)
        return false;
    hold(action, chosen == earliest || !schedule->is_ordered ? ACTION_READ_PIECE : ACTION_DECODE_AHEAD,
         chosen);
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
    action->kind = ACTION_NONE;
    action->task = NO_TASK;
    reader_thread(action->reader)->is_earliest = false;
    bool concerns_others = close_ended_streams(schedule);
    if (!take_stream(schedule, action) && !take_task(schedule, action) && earliest_task(schedule) == NO_TASK)
        action->kind = ACTION_END;
    concerns_others |= give_turns(schedule, action) || action->kind == ACTION_END;
    pthread_mutex_unlock(&schedule->lock);
    if (concerns_others)
        queue_wake(schedule->queue);
    return action->kind != ACTION_NONE;
}

bool schedule_next(worker_action *action) {
    if (!choose_action(action))
        queue_work_until(&reader_thread(action->reader)->member, choose_action, action);
    return action->kind != ACTION_END;
}
