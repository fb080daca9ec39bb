/* The one way in which work waits: a task is a list of steps, each of which names its thread.
 *
 * - Steps run one at a time, in order. The first to return false fails the task.
 * - Steps that a running step adds go before the rest of the list, like the calls of a function.
 * - A step that cannot go on yet returns task_wait(), and is run again from its top when woken.
 * - A task that was started ends exactly once, on the frame thread.
 *
 * A step on another thread may use its task's memory, fault and list of steps, and immutable things
 * such as a version of a map. Everything else here is for the frame thread. */
#pragma once

#include "engine/jobs/thread_pool.h"
#include "util/arena.h"

#include <stdatomic.h>

enum task_thread {
    ON_FRAME_THREAD,  /* for about a millisecond at most */
    ON_WORKER,        /* shared with bakes, so for no longer than a few bakes take */
    ON_BACKGROUND,    /* for as long as it takes, when its group's turn comes */
    ON_SEARCH_THREAD, /* likewise, for long paths and reads of costs, so they delay no other work */
    ON_SAME_THREAD,   /* wherever the step before it ran */
};

/* Runs the tasks of all groups. */
struct task_runner {
    uv_loop_t *loop;
    struct thread_pool *workers, *background, *search;
    struct list ready;   /* tasks that were woken */
    struct list waiting; /* every task that waits, by `waiting_link` */
    struct list yielded; /* a wait queue, of which one task is woken in each turn of the loop */
    bool is_running;
    uv_timer_t deadline; /* for the earliest deadline of the waiting tasks */
    uv_idle_t idle;
};

/* Lets one task of a group at a time use a pool. */
struct turn {
    struct task *holder; /* from its first step on that pool until it ends */
    struct list waiters;
};

/* The tasks of one client. They take turns at the background and search threads, so that no client
 * can fill them, and they are cancelled together. */
struct task_group {
    struct task_runner *runner;
    atomic_bool is_cancelled; /* any thread may look, to give up early */
    struct turn background_turn, search_turn;
    size_t reserved_bytes; /* the sum of its tasks' `reserved_bytes` */
};

struct task;
typedef bool task_step(struct task *task, void *state);

/* Zero it before its first use. It may be used again after task_reset(). */
struct task {
    struct task_group *group;
    struct fault fault;    /* set by the step that fails */
    bool failed;           /* for cleanups to read */
    struct worker *worker; /* scratch memory, while a step runs on another thread */
    size_t reserved_bytes; /* its result's pixels, counted against limits until task_reset() */

    /* The rest is private. */
    void (*done)(struct task *task);
    struct arena arena;
    struct listed_step *steps, **insert_at;
    struct cleanup *cleanups;
    struct job job;
    bool waits;
    uint64_t deadline_ms;
    struct list link; /* in a wait queue, or ready */
    struct list waiting_link;
};

/* The runner borrows the pools, which may be set later. After task_runner_close() the loop must run
 * once more. */
void task_runner_init(struct task_runner *runner, uv_loop_t *loop);
void task_runner_close(struct task_runner *runner);

void task_group_init(struct task_group *group, struct task_runner *runner);

/* Fails each of its tasks before that task's next step. The group must outlive them. */
void task_group_cancel(struct task_group *group);

/* Runs `first`, and then the steps that it adds. `done` may be called before this returns. */
void task_start(struct task *task, struct task_group *group, task_step *first, void *state,
                void (*done)(struct task *task));

/* Call it when the owner has finished with the result. Up to `keep_bytes` of memory stay for the
 * next use. */
void task_reset(struct task *task, size_t keep_bytes);
void task_finish(struct task *task);

/* The functions below are for steps to call. Those that allocate set the task's fault when they
 * fail. */

bool task_add(struct task *task, enum task_thread thread, task_step *run, void *state);

/* Zeroed memory that lasts until task_reset(). Unless `cleanup` is null, it is called on the frame
 * thread when the task ends, however it ends, and before `done`. */
void *task_new_state(struct task *task, size_t size,
                     void (*cleanup)(struct task *task, void *state));

/* Uninitialised memory that lasts until task_reset(). */
void *task_new_array(struct task *task, size_t count, size_t member_size);

/* False, with a fault, once the task's group is cancelled. A long step should call it now and
 * then. */
bool task_is_wanted(struct task *task);

#define NO_DEADLINE UINT64_MAX

/* Joins a wait queue, which is a plain list, until task_wake_all() or until uv_now() reaches the
 * deadline. The step must have added no other, and must return what this does. */
bool task_wait(struct task *task, struct list *queue, uint64_t deadline_ms);
void task_wake_all(struct list *queue);

/* Waits for a later turn of the loop, so that other work gets in between. */
bool task_yield(struct task *task);

/* Takes its group's turn at the background threads if that is free, and says whether it has it.
 * A task must have the turn before it takes a lock, or those who wait for the lock would wait for
 * all of that group's background work. */
bool task_try_turn(struct task *task);
/* What a step returns when task_try_turn() gave false. See task_wait(). */
bool task_await_turn(struct task *task);
/* Gives up the turn before the task ends, if it has it. */
void task_pass_turn(struct task *task);
