/* The pipes of an nng socket. A peer is made on nng's thread before its first request can arrive,
 * and the inbox is told when it joins and when it leaves. */
#pragma once

#include "daemon/net/inbox.h"

#include <nng/nng.h>

struct peer {
    struct list link; /* in its bucket, until it is removed */
    struct note joined, left;
    nng_pipe pipe;
    bool loopback;

    /* The frame thread's own */
    bool removed;
    void *client; /* null before it is admitted and after it is dismissed */
    unsigned in_flight, queued;
    struct list queue;
};

enum { PEER_BUCKETS = 512 };

struct peers {
    struct inbox *inbox;
    pthread_mutex_t lock;
    struct list buckets[PEER_BUCKETS];
};

void peers_init(struct peers *peers, struct inbox *inbox);
void peers_finish(struct peers *peers);

/* Returns nng's error. */
int peers_watch(struct peers *peers, nng_socket socket);

/* Each gives null if there is none. */
struct peer *peers_find(struct peers *peers, nng_pipe pipe);
struct peer *peers_any(struct peers *peers);

void peers_remove(struct peers *peers, struct peer *peer);

/* Frees a peer that has been removed and has nothing in flight. */
void peer_release(struct peer *peer);
