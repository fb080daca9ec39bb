#include "engine/jobs/deferred_free.h"

#include "platform/memory.h"

#include <stdlib.h>

struct free_job {
    struct job job;
    void (*destroy)(void *object);
    void *object;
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

void deferred_free(struct thread_pool *pool, void (*destroy)(void *object), void *object) {
    struct free_job *free_job = pool ? malloc(sizeof *free_job) : NULL;
    if (free_job) {
        *free_job = (struct free_job){{.run = run, .done = done}, destroy, object};
        if (thread_pool_submit(pool, &free_job->job, PRIORITY_NOW, 0))
            return;
    }
    free(free_job);
    destroy(object);
}
