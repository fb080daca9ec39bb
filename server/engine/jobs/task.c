#include "engine/jobs/task.h"

#include "engine/jobs/deferred_free.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE_ARENA_BYTES = 4 << 20 };

struct listed_step {
    struct listed_step *next;
    enum task_thread thread;
    task_step *run;
    void *state;
};

struct cleanup {
    struct cleanup *earlier;
    void (*run)(struct task *task, void *state);
    void *state;
};

void *task_new_array(struct task *task, size_t count, size_t member_size) {
    size_t size;
    void *memory = __builtin_mul_overflow(count, member_size, &size)
                       ? NULL
                       : arena_allocate(&task->arena, size);
    if (!memory)
        fail_no_memory(&task->fault);
    return memory;
}

void *task_new_state(struct task *task, size_t size,
                     void (*cleanup)(struct task *task, void *state)) {
    void *state = task_new_array(task, 1, size);
    if (!state)
        return NULL;
    memset(state, 0, size);
    if (!cleanup)
        return state;

    struct cleanup *entry = task_new_array(task, 1, sizeof *entry);
    if (!entry)
        return NULL;
    *entry = (struct cleanup){task->cleanups, cleanup, state};
    task->cleanups = entry;
    return state;
}

bool task_add(struct task *task, enum task_thread thread, task_step *run, void *state) {
    struct listed_step *step = task_new_array(task, 1, sizeof *step);
    if (!step)
        return false;
    *step = (struct listed_step){*task->insert_at, thread, run, state};
    *task->insert_at = step;
    task->insert_at = &step->next;
    return true;
}

bool task_is_wanted(struct task *task) {
    return !task->group->is_cancelled ||
           FAIL(&task->fault, ISOBAKE_IO_ERROR, "the client has left");
}

static bool can_go_on(struct task *task) {
    task->failed = task->failed || (task->steps && !task_is_wanted(task));
    return !task->failed && task->steps && !task->waits;
}

static void run_next_step(struct task *task) {
    struct listed_step *step = task->steps;
    task->steps = step->next;
    task->insert_at = &task->steps;
    task->failed = !step->run(task, step->state);
    if (task->waits)
        task->steps = step;
}

static void make_ready(struct task *task) {
    struct task_runner *runner = task->group->runner;
    list_remove(&task->link);
    list_remove(&task->waiting_link);
    list_append(&runner->ready, &task->link);
    task->waits = false;
    if (list_is_empty(&runner->waiting))
        uv_timer_stop(&runner->deadline);
}

static void advance(struct task *task);

/* A task that is woken by another runs after that one has stopped, never in the middle of its
 * step. */
static void run_ready(struct task_runner *runner) {
    if (runner->is_running)
        return;
    runner->is_running = true;
    while (!list_is_empty(&runner->ready)) {
        struct task *task = container_of(runner->ready.next, struct task, link);
        list_remove(&task->link);
        advance(task);
    }
    runner->is_running = false;
}

static void wake(struct task *task) {
    struct task_runner *runner = task->group->runner;
    make_ready(task);
    run_ready(runner);
}

static void run_job(struct job *job, struct worker *worker) {
    struct task *task = container_of(job, struct task, job);
    enum task_thread here = task->steps->thread;
    task->worker = worker;
    while (can_go_on(task) &&
           (task->steps->thread == here || task->steps->thread == ON_SAME_THREAD))
        run_next_step(task);
}

static void on_job_done(struct job *job) {
    wake(container_of(job, struct task, job));
}

static bool submit(struct task *task, struct thread_pool *pool) {
    task->job = (struct job){.run = run_job, .done = on_job_done};
    if (thread_pool_submit(pool, &task->job, PRIORITY_NOW, 0))
        return true;
    task->failed = true;
    return FAIL(&task->fault, ISOBAKE_BUSY, "the queue of work is full");
}

static bool try_turn(struct turn *turn, struct task *task) {
    if (!turn->holder)
        turn->holder = task;
    return turn->holder == task;
}

static void pass_turn(struct turn *turn, const struct task *task) {
    if (turn->holder != task)
        return;
    turn->holder = NULL;
    if (list_is_empty(&turn->waiters))
        return;
    turn->holder = container_of(turn->waiters.next, struct task, link);
    wake(turn->holder);
}

/* False if it must wait, or has failed. */
static bool submit_in_turn(struct task *task, struct thread_pool *pool, struct turn *turn) {
    if (try_turn(turn, task))
        return submit(task, pool);
    task_wait(task, &turn->waiters, NO_DEADLINE);
    return false;
}

/* True if the task is now another thread's. */
static bool take_next_step(struct task *task) {
    struct task_group *group = task->group;
    switch (task->steps->thread) {
    case ON_WORKER:
        return submit(task, group->runner->workers);
    case ON_BACKGROUND:
        return submit_in_turn(task, group->runner->background, &group->background_turn);
    case ON_SEARCH_THREAD:
        task_pass_turn(task);
        return submit_in_turn(task, group->runner->search, &group->search_turn);
    default:
        run_next_step(task);
        return false;
    }
}

static void end(struct task *task) {
    for (; task->cleanups; task->cleanups = task->cleanups->earlier)
        task->cleanups->run(task, task->cleanups->state);
    task_pass_turn(task);
    pass_turn(&task->group->search_turn, task);
    task->done(task);
}

static void advance(struct task *task) {
    while (can_go_on(task))
        if (take_next_step(task))
            return;
    if (!task->waits)
        end(task);
}

void task_start(struct task *task, struct task_group *group, task_step *first, void *state,
                void (*done)(struct task *task)) {
    task->group = group;
    task->done = done;
    task->steps = NULL;
    task->insert_at = &task->steps;
    list_init(&task->link);
    list_init(&task->waiting_link);
    task->failed = !task_add(task, ON_FRAME_THREAD, first, state);
    wake(task);
}

static void free_arena_blocks(void *blocks) {
    arena_finish(&(struct arena){.blocks = blocks});
}

void task_reset(struct task *task, size_t keep_bytes) {
    task->group->reserved_bytes -= task->reserved_bytes;
    task->reserved_bytes = 0;
    if (task->arena.capacity <= keep_bytes) {
        arena_reset(&task->arena);
        return;
    }
    bool is_large = task->arena.capacity >= LARGE_ARENA_BYTES;
    deferred_free(is_large ? task->group->runner->background : NULL, free_arena_blocks,
                  task->arena.blocks);
    task->arena = (struct arena){0};
}

void task_finish(struct task *task) {
    arena_finish(&task->arena);
}

static void on_deadline(uv_timer_t *timer);

static void watch_deadline(struct task_runner *runner, uint64_t deadline_ms) {
    uint64_t now = uv_now(runner->loop), delay = deadline_ms > now ? deadline_ms - now : 0;
    if (deadline_ms != NO_DEADLINE && (!uv_is_active((uv_handle_t *)&runner->deadline) ||
                                       delay < uv_timer_get_due_in(&runner->deadline)))
        uv_timer_start(&runner->deadline, on_deadline, delay, 0);
}

static void on_deadline(uv_timer_t *timer) {
    struct task_runner *runner = container_of(timer, struct task_runner, deadline);
    list_for_each (link, &runner->waiting) {
        struct task *task = container_of(link, struct task, waiting_link);
        if (task->deadline_ms <= uv_now(runner->loop))
            make_ready(task);
        else
            watch_deadline(runner, task->deadline_ms);
    }
    run_ready(runner);
}

bool task_wait(struct task *task, struct list *queue, uint64_t deadline_ms) {
    struct task_runner *runner = task->group->runner;
    task->waits = true;
    task->deadline_ms = deadline_ms;
    list_append(queue, &task->link);
    list_append(&runner->waiting, &task->waiting_link);
    watch_deadline(runner, deadline_ms);
    return true;
}

void task_wake_all(struct list *queue) {
    if (list_is_empty(queue))
        return;
    struct task_runner *runner = container_of(queue->next, struct task, link)->group->runner;
    list_for_each (link, queue)
        make_ready(container_of(link, struct task, link));
    run_ready(runner);
}

static void on_idle(uv_idle_t *idle) {
    struct list *yielded = &container_of(idle, struct task_runner, idle)->yielded;
    if (list_is_empty(yielded))
        uv_idle_stop(idle);
    else
        wake(container_of(yielded->next, struct task, link));
}

bool task_yield(struct task *task) {
    struct task_runner *runner = task->group->runner;
    uv_idle_start(&runner->idle, on_idle);
    return task_wait(task, &runner->yielded, NO_DEADLINE);
}

bool task_try_turn(struct task *task) {
    return try_turn(&task->group->background_turn, task);
}

bool task_await_turn(struct task *task) {
    return task_wait(task, &task->group->background_turn.waiters, NO_DEADLINE);
}

void task_pass_turn(struct task *task) {
    pass_turn(&task->group->background_turn, task);
}

void task_group_init(struct task_group *group, struct task_runner *runner) {
    *group = (struct task_group){.runner = runner};
    list_init(&group->background_turn.waiters);
    list_init(&group->search_turn.waiters);
}

void task_group_cancel(struct task_group *group) {
    struct task_runner *runner = group->runner;
    group->is_cancelled = true;
    list_for_each (link, &runner->waiting) {
        struct task *task = container_of(link, struct task, waiting_link);
        if (task->group == group)
            make_ready(task);
    }
    run_ready(runner);
}

void task_runner_init(struct task_runner *runner, uv_loop_t *loop) {
    *runner = (struct task_runner){.loop = loop};
    list_init(&runner->ready);
    list_init(&runner->waiting);
    list_init(&runner->yielded);
    uv_timer_init(loop, &runner->deadline);
    uv_idle_init(loop, &runner->idle);
}

void task_runner_close(struct task_runner *runner) {
    uv_close((uv_handle_t *)&runner->deadline, NULL);
    uv_close((uv_handle_t *)&runner->idle, NULL);
}
