/* The pipes of an nng socket. A peer is made on nng's thread before its first request can arrive,
 * and the inbox is told when it joins and when it leaves. */
#pragma once

#include "daemon/net/rep_events.h"

#include <nng/nng.h>

struct rep_pipe {
    struct list link; /* in its bucket, until it is removed */
    struct rep_event joined, left;
    nng_pipe handle;
    bool loopback;

    /* The frame thread's own */
    bool removed;
    void *client; /* null before it is admitted and after it is dismissed */
    unsigned in_flight, queued;
    struct list queue;
};

enum { REP_PIPE_BUCKETS = 512 };

struct rep_pipes {
    struct rep_events *events;
    pthread_mutex_t lock;
    struct list buckets[REP_PIPE_BUCKETS];
};

void rep_pipes_init(struct rep_pipes *pipes, struct rep_events *events);
void rep_pipes_finish(struct rep_pipes *pipes);

/* Returns nng's error. */
int rep_pipes_watch(struct rep_pipes *pipes, nng_socket socket);

/* Each gives null if there is none. */
struct rep_pipe *rep_pipes_find(struct rep_pipes *pipes, nng_pipe handle);
struct rep_pipe *rep_pipes_any(struct rep_pipes *pipes);

void rep_pipes_remove(struct rep_pipes *pipes, struct rep_pipe *pipe);

/* Frees a peer that has been removed and has nothing in flight. */
void rep_pipe_free_if_unused(struct rep_pipe *pipe);
