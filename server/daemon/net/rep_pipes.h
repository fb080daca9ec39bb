/* The connections of an nng socket, which nng calls pipes, by id. Each is added on nng's thread
 * before its first request can arrive, and posts an event when it joins and when it leaves. */
#pragma once

#include "daemon/net/rep_events.h"

#include <nng/nng.h>

struct rep_pipe {
    struct list link; /* in its bucket, until it is removed */
    struct rep_event joined, left;
    nng_pipe handle;
    bool loopback;

    /* Only the frame thread uses these. */
    bool removed;
    void *client; /* null except between the `joined` and `left` handlers */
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

/* Starts following the socket's pipes. Returns nng's error. */
int rep_pipes_watch(struct rep_pipes *pipes, nng_socket socket);

/* Each gives null if there is none. */
struct rep_pipe *rep_pipes_find(struct rep_pipes *pipes, nng_pipe handle);
struct rep_pipe *rep_pipes_any(struct rep_pipes *pipes);

void rep_pipes_remove(struct rep_pipes *pipes, struct rep_pipe *pipe);

/* Frees a pipe that has been removed and has nothing in flight. */
void rep_pipe_free_if_unused(struct rep_pipe *pipe);
