#include "engine/jobs/thread_pool.h"

#include "platform/thread.h"

#include <sched.h>
#include <stdlib.h>

enum { STACK_BYTES = 2 << 20, REPORT_EVERY_NS = 1000000 };

/* About how long a coarse bake and a path search run between two yields. */
enum { WORKER_SLICE_US = 400, BACKGROUND_SLICE_US = 100 };

/* How many new jobs may go before a slice that is as urgent, so that long jobs never starve. */
enum { MAX_OVERTAKES = 8 };

struct thread {
    struct worker worker;
    struct thread_pool *pool;
    uv_thread_t id;
};

struct thread_pool {
    struct thread_pool_options options;
    uv_async_t jobs_finished;

    uv_mutex_t lock; /* guards the rest of this group */
    uv_cond_t work_arrived;
    struct job_queue queue, resumed; /* jobs that have not run yet, and those that have */
    unsigned overtakes;              /* since the last slice */
    struct list finished;
    bool stopping;

    unsigned started;
    struct thread threads[];
};

static struct job_queue *queue_of(struct thread_pool *pool, const struct job *job) {
    return job->is_resumed ? &pool->resumed : &pool->queue;
}

/* Null if none is waiting. */
static struct job *next_job(struct thread_pool *pool) {
    const struct job *fresh = job_queue_first(&pool->queue);
    const struct job *resumed = job_queue_first(&pool->resumed);
    bool resumes =
        resumed && (!fresh || resumed->priority < fresh->priority ||
                    (resumed->priority == fresh->priority && ++pool->overtakes > MAX_OVERTAKES));
    if (resumes)
        pool->overtakes = 0;
    return job_queue_pop(resumes ? &pool->resumed : &pool->queue);
}

/* Null once the pool is stopping and has run dry. */
static struct job *await_job(struct thread_pool *pool) {
    uv_mutex_lock(&pool->lock);
    while (!pool->queue.count && !pool->resumed.count && !pool->stopping)
        uv_cond_wait(&pool->work_arrived, &pool->lock);
    struct job *job = next_job(pool);
    uv_mutex_unlock(&pool->lock);
    return job;
}

/* Runs one slice, and says whether that was the last. It returns with the lock held. */
static bool run_slice(struct thread *thread, struct job *job) {
    struct thread_pool *pool = thread->pool;
    for (;;) {
        job->has_more = false;
        job->run(job, &thread->worker);
        if (job->has_more)
            sched_yield(); /* the frame thread or the game may be waiting for this core */
        uv_mutex_lock(&pool->lock);
        job->is_resumed = job->has_more;
        if (!job->has_more || job_queue_push(&pool->resumed, job, job->priority, 0))
            return !job->has_more;
        uv_mutex_unlock(&pool->lock);
    }
}

static void work(void *argument) {
    struct thread *thread = argument;
    struct thread_pool *pool = thread->pool;
    thread_set_name(pool->options.name);
    if (pool->options.background)
        thread_lower_priority();
    thread_set_time_slice(pool->options.background ? BACKGROUND_SLICE_US : WORKER_SLICE_US);

    uint64_t reported_ns = 0;
    for (struct job *job = await_job(pool); job;) {
        uint64_t series = job->series;
        if (run_slice(thread, job))
            list_append(&pool->finished, &job->finished);
        bool has_finished = !list_is_empty(&pool->finished);
        job = next_job(pool);
        uv_mutex_unlock(&pool->lock);
        /* A request waits for all of its jobs, so while they are short, one wake-up does for many.
         */
        uint64_t now_ns = uv_hrtime();
        if (has_finished &&
            (!job || job->series != series || now_ns - reported_ns > REPORT_EVERY_NS)) {
            uv_async_send(&pool->jobs_finished);
            reported_ns = now_ns;
        }
        job = job ? job : await_job(pool);
    }
}

/* libuv merges wake-ups, so each call takes all jobs that have finished. */
static void collect(uv_async_t *handle) {
    struct thread_pool *pool = handle->data;
    struct list batch;
    list_init(&batch);
    uv_mutex_lock(&pool->lock);
    list_take_all(&batch, &pool->finished);
    uv_mutex_unlock(&pool->lock);
    list_for_each (link, &batch) {
        struct job *job = container_of(link, struct job, finished);
        job->done(job);
    }
}

static bool allocate_scratch(struct worker *worker) {
    *worker = (struct worker){baker_create(), composer_create(),
                              aligned_alloc(CHUNK_ALIGNMENT, CHUNK_BYTES)};
    return worker->baker && worker->composer && worker->pixels;
}

static bool start_thread(struct thread_pool *pool, struct thread *thread, struct fault *fault) {
    thread->pool = pool;
    if (!pool->options.without_scratch && !allocate_scratch(&thread->worker))
        return fail_no_memory(fault);
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_BYTES};
    int error = uv_thread_create_ex(&thread->id, &options, work, thread);
    if (error)
        return FAIL(fault, ISOBAKE_IO_ERROR, "cannot start a thread: %s", uv_strerror(error));
    pool->started++;
    return true;
}

struct thread_pool *thread_pool_create(uv_loop_t *loop, const struct thread_pool_options *options,
                                       struct fault *fault) {
    struct thread_pool *pool = calloc(1, sizeof *pool + options->threads * sizeof(struct thread));
    if (!pool || !job_queue_init(&pool->queue, options->capacity) ||
        !job_queue_init(&pool->resumed, options->capacity) ||
        uv_async_init(loop, &pool->jobs_finished, collect)) {
        if (pool) {
            job_queue_finish(&pool->queue);
            job_queue_finish(&pool->resumed);
        }
        free(pool);
        fail_no_memory(fault);
        return NULL;
    }
    pool->options = *options;
    pool->jobs_finished.data = pool;
    list_init(&pool->finished);
    uv_mutex_init(&pool->lock);
    uv_cond_init(&pool->work_arrived);
    while (pool->started < options->threads) {
        if (!start_thread(pool, &pool->threads[pool->started], fault)) {
            thread_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

static void free_pool(uv_handle_t *handle) {
    struct thread_pool *pool = handle->data;
    for (unsigned i = 0; i < pool->options.threads; i++) {
        baker_destroy(pool->threads[i].worker.baker);
        composer_destroy(pool->threads[i].worker.composer);
        free(pool->threads[i].worker.pixels);
    }
    job_queue_finish(&pool->queue);
    job_queue_finish(&pool->resumed);
    uv_cond_destroy(&pool->work_arrived);
    uv_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_destroy(struct thread_pool *pool) {
    if (!pool)
        return;
    uv_mutex_lock(&pool->lock);
    pool->stopping = true;
    uv_cond_broadcast(&pool->work_arrived);
    uv_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->started; i++)
        uv_thread_join(&pool->threads[i].id);
    collect(&pool->jobs_finished);
    uv_close((uv_handle_t *)&pool->jobs_finished, free_pool);
}

bool thread_pool_submit(struct thread_pool *pool, struct job *job, enum priority priority,
                        unsigned sequence) {
    uv_mutex_lock(&pool->lock);
    job->is_resumed = false;
    bool queued = !pool->stopping && job_queue_push(&pool->queue, job, priority, sequence);
    uv_mutex_unlock(&pool->lock);
    if (queued)
        uv_cond_signal(&pool->work_arrived);
    return queued;
}

void thread_pool_promote(struct thread_pool *pool, struct job *job, enum priority priority,
                         unsigned sequence) {
    uv_mutex_lock(&pool->lock);
    if (job->slot)
        job_queue_promote(queue_of(pool, job), job, priority, sequence);
    else if (priority < job->priority)
        job->priority = priority; /* for its next slice */
    uv_mutex_unlock(&pool->lock);
}

bool thread_pool_cancel(struct thread_pool *pool, struct job *job) {
    uv_mutex_lock(&pool->lock);
    bool queued = job->slot != 0;
    if (queued)
        job_queue_remove(queue_of(pool, job), job);
    uv_mutex_unlock(&pool->lock);
    return queued;
}

size_t thread_pool_queued(struct thread_pool *pool) {
    uv_mutex_lock(&pool->lock);
    size_t count = pool->queue.count + pool->resumed.count;
    uv_mutex_unlock(&pool->lock);
    return count;
}
