/* Worker threads on one queue.
 *
 * The frame thread calls all of these, and never waits for more than the queue's lock. A job that
 * was submitted and not cancelled runs once and then has its `done` called once, from the loop. */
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

struct pool;

struct pool_options {
    const char *name; /* for its threads */
    unsigned threads;
    size_t capacity;
    bool background; /* gives way to the daemon's other threads */
};

struct pool *pool_create(uv_loop_t *loop, const struct pool_options *options, struct fault *fault);

/* Runs what is still queued, calls every `done`, and ends the threads. The loop must run once more
 * to free the pool. */
void pool_destroy(struct pool *pool);

/* False if the queue is full, or the pool is being destroyed. */
bool pool_submit(struct pool *pool, struct job *job, enum priority priority, unsigned place);
void pool_promote(struct pool *pool, struct job *job, enum priority priority, unsigned place);

/* True if the job had not started: then it never will, and its `done` is not called. */
bool pool_cancel(struct pool *pool, struct job *job);

size_t pool_queued(struct pool *pool);
