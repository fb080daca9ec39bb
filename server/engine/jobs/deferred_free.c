#include "engine/jobs/deferred_free.h"

#include "platform/memory.h"

#include <stdlib.h>
#include <string.h>

struct free_job {
    struct job job;
    void (*destroy)(void *object);
    void *object;
    max_align_t copy[];
};

static void run(struct job *job, struct worker *worker) {
    (void)worker;
    struct free_job *free_job = container_of(job, struct free_job, job);
    free_job->destroy(free_job->object);
    release_free_memory();
}

static void done(struct job *job) {
    free(container_of(job, struct free_job, job));
}

/* With a `size`, the job has its own copy of the object. */
static bool defer(struct thread_pool *pool, void (*destroy)(void *object), void *object,
                  size_t size) {
    struct free_job *free_job = pool ? malloc(sizeof *free_job + size) : NULL;
    if (!free_job)
        return false;
    free_job->job = (struct job){.run = run, .done = done};
    free_job->destroy = destroy;
    free_job->object = size ? memcpy(free_job->copy, object, size) : object;
    if (thread_pool_submit(pool, &free_job->job, PRIORITY_NOW, 0))
        return true;
    free(free_job);
    return false;
}

void deferred_free(struct thread_pool *pool, void (*destroy)(void *object), void *object) {
    if (!defer(pool, destroy, object, 0))
        destroy(object);
}

void deferred_finish(struct thread_pool *pool, void (*finish)(void *value), void *value,
                     size_t size) {
    if (!defer(pool, finish, value, size))
        finish(value);
    memset(value, 0, size);
}
