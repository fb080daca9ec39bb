/* Worker threads on one queue.
 *
 * A long job runs in slices. Between them it waits with the other long jobs, which take turns and
 * give way to jobs that have not run yet. So a short job waits for a slice, not for a long job.
 *
 * The frame thread calls all of these, and never waits for more than the queue's lock. A job that
 * was submitted and not cancelled runs to its end and then has its `done` called once, from the
 * loop. */
#pragma once

#include "engine/jobs/job_queue.h"
#include "engine/raster/compose.h"

#include <uv.h>

/* A thread's own scratch memory. */
struct worker {
    struct baker *baker;
    struct composer *composer;
    uint32_t *pixels; /* one chunk */
};

struct thread_pool;

struct thread_pool_options {
    const char *name; /* for its threads */
    unsigned threads;
    size_t capacity;
    bool background;      /* gives way to the daemon's other threads */
    bool without_scratch; /* its jobs never paint */
};

struct thread_pool *thread_pool_create(uv_loop_t *loop, const struct thread_pool_options *options,
                                       struct fault *fault);

/* Runs what is still queued, calls every `done`, and ends the threads. The loop must run once more
 * to free the pool. */
void thread_pool_destroy(struct thread_pool *pool);

/* False if the queue is full, or the pool is being destroyed. */
bool thread_pool_submit(struct thread_pool *pool, struct job *job, enum priority priority,
                        unsigned sequence);
void thread_pool_promote(struct thread_pool *pool, struct job *job, enum priority priority,
                         unsigned sequence);

/* True if the job was waiting, for its first slice or a later one. Then it runs no more, and its
 * `done` is not called. */
bool thread_pool_cancel(struct thread_pool *pool, struct job *job);

size_t thread_pool_queued(struct thread_pool *pool);
