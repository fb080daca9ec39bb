/* A bounded priority queue of jobs that is fair between requests.
 *
 * Jobs of one priority run in order of `turn`, and a request's nth job gets the current turn plus
 * n. So a thousand jobs from one request do not stand in front of the next request's first: the two
 * are served alternately. */
#pragma once

#include "base/list.h"

#include <stdint.h>

enum priority {
    PRIORITY_NOW,   /* on a screen */
    PRIORITY_SOON,  /* just ahead of a moving camera */
    PRIORITY_LATER, /* the rest */
    PRIORITY_COUNT,
};

struct worker;

struct job {
    void (*run)(struct job *job, struct worker *worker); /* on a worker */
    void (*done)(struct job *job);                       /* afterwards, on the frame thread */
    bool has_more; /* set by a `run` that did only a slice of the work, to be run again */

    /* The rest is private to the queue and the pool. */
    enum priority priority;
    uint64_t turn, arrival;
    uint64_t series; /* the same for the jobs that one request queued in a row */
    bool is_resumed; /* it has run at least once already */
    size_t slot;     /* its place in the heap, from 1; 0 if it is not queued */
    struct list finished;
};

struct job_queue {
    struct job **heap;
    size_t count, capacity;
    uint64_t turns[PRIORITY_COUNT], arrivals;
};

bool job_queue_init(struct job_queue *queue, size_t capacity);
void job_queue_finish(struct job_queue *queue);

/* `sequence` counts the jobs that the same request queued before. False if the queue is full, which
 * for jobs that are not urgent means half full. */
bool job_queue_push(struct job_queue *queue, struct job *job, enum priority priority,
                    unsigned sequence);

/* Gives a queued job this priority and `sequence`, if that makes it run sooner. */
void job_queue_promote(struct job_queue *queue, struct job *job, enum priority priority,
                       unsigned sequence);

void job_queue_remove(struct job_queue *queue, struct job *job);

/* Null if it is empty. */
static inline const struct job *job_queue_first(const struct job_queue *queue) {
    return queue->count ? queue->heap[1] : NULL;
}

struct job *job_queue_pop(struct job_queue *queue);
