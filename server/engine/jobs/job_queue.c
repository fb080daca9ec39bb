#include "engine/jobs/job_queue.h"

#include <stdlib.h>

bool job_queue_init(struct job_queue *queue, size_t capacity) {
    *queue = (struct job_queue){.heap = calloc(capacity + 1, sizeof(struct job *)),
                                .capacity = capacity};
    return queue->heap != NULL;
}

void job_queue_finish(struct job_queue *queue) {
    free(queue->heap);
}

static bool precedes(const struct job *a, const struct job *b) {
    if (a->priority != b->priority)
        return a->priority < b->priority;
    return a->turn != b->turn ? a->turn < b->turn : a->arrival < b->arrival;
}

static void seat(struct job_queue *queue, struct job *job, size_t slot) {
    queue->heap[slot] = job;
    job->slot = slot;
}

/* Puts `job` where it belongs, starting from a vacant slot. */
static void settle(struct job_queue *queue, struct job *job, size_t slot) {
    for (; slot > 1 && precedes(job, queue->heap[slot / 2]); slot /= 2)
        seat(queue, queue->heap[slot / 2], slot);
    for (size_t child = 2 * slot; child <= queue->count; slot = child, child *= 2) {
        child += child < queue->count && precedes(queue->heap[child + 1], queue->heap[child]);
        if (!precedes(queue->heap[child], job))
            break;
        seat(queue, queue->heap[child], slot);
    }
    seat(queue, job, slot);
}

bool job_queue_push(struct job_queue *queue, struct job *job, enum priority priority,
                    unsigned sequence) {
    if (queue->count >= (priority == PRIORITY_NOW ? queue->capacity : queue->capacity / 2))
        return false;
    job->priority = priority;
    job->turn = queue->turns[priority] + sequence + 1;
    job->arrival = queue->arrivals++;
    job->series = job->arrival - sequence;
    queue->count++;
    settle(queue, job, queue->count);
    return true;
}

void job_queue_promote(struct job_queue *queue, struct job *job, enum priority priority,
                       unsigned sequence) {
    struct job promoted = {.priority = priority,
                           .turn = queue->turns[priority] + sequence + 1,
                           .arrival = job->arrival};
    if (!precedes(&promoted, job))
        return;
    job->priority = promoted.priority;
    job->turn = promoted.turn;
    settle(queue, job, job->slot);
}

void job_queue_remove(struct job_queue *queue, struct job *job) {
    struct job *last = queue->heap[queue->count--];
    if (last != job)
        settle(queue, last, job->slot);
    job->slot = 0;
}

struct job *job_queue_pop(struct job_queue *queue) {
    if (!queue->count)
        return NULL;
    struct job *job = queue->heap[1];
    job_queue_remove(queue, job);
    queue->turns[job->priority] = job->turn;
    return job;
}
