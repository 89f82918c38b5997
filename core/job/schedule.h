/* What each worker of a job does next, whose turn it is, and who must stop.
 *
 * Most tasks are read by one worker. A stream is a task that is one compressed file or pipe: one worker opens
 * it, and then any may take its next piece.
 *
 * A decoder that moves to another core leaves its window behind in the cache, and can take twice as long. So
 * a worker helps with another's stream only when it has no other work, and that other then decodes for both.
 * A stream that has no worker comes before all later work, so the earliest never lacks one. */
#pragma once

#include "tasks.h"

#define NO_TASK SIZE_MAX

typedef struct {
    size_t task; /* its number, or NO_TASK while this is unused */
    size_t pieces;
    size_t workers; /* whose action is on it */
    plan_part part;
    splitscan_reader *reader; /* NULL until first used */
    shared_text text;
} open_stream;

typedef enum {
    ACTION_NONE,
    ACTION_READ_TASK,
    ACTION_OPEN_STREAM,
    ACTION_READ_PIECE,
    ACTION_DECODE_AHEAD,
    ACTION_END
} action_kind;

typedef struct job_schedule job_schedule;

/* One worker's present action. */
typedef struct {
    job_schedule *schedule;
    splitscan_reader *reader;
    action_kind kind;
    plan_part part;      /* to read */
    open_stream *stream; /* that it works on, or NULL */
    /* Where its records come in the order of the plan. NO_TASK if it delivers none. */
    size_t task;
    size_t piece;
} worker_action;

struct job_schedule {
    pthread_mutex_t lock; /* guards all of this, but not what a worker does with its action */
    work_queue *queue;
    bool is_ordered;
    splitscan_error *error; /* the job's */
    /* For a stream. If it returns NULL, one worker reads the file as any other task. */
    splitscan_reader *(*new_reader)(void *context);
    void *context;

    task_list tasks;
    plan_part next_task;
    bool has_next_task;
    size_t tasks_started;

    worker_action *actions;
    open_stream *streams; /* one for each worker */
    size_t worker_count;
};

/* Ends the worker's action, and waits for its next. False when the job is over. */
bool schedule_next(worker_action *action);

/* Records why the action ended early, unless it was itself told to stop. In an ordered job, what comes before
 * it goes on. */
void schedule_stop(worker_action *action, const splitscan_error *error);
