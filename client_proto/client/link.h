/* The connection to the daemon: bytes out, bytes back. This is the client's only concurrent part.
 *
 * Each lane carries one exchange at a time, in the order in which they were started, and begins the
 * next from nng's thread without waiting for the owner. An exchange goes out again on a new
 * connection until it is answered or withdrawn. Starting and withdrawing never wait.
 *
 * nng before 1.9 hangs its clean-up thread for good if a connection closes between two reads or
 * writes of one message. So a link is drained before it closes, and closing has a time limit. */
#pragma once

#include "base/fault.h"
#include "base/list.h"

#include <nng/nng.h>

enum lane_name { LANE_CALLS, LANE_FRAMES, LANE_COUNT };

/* The link's, from link_start() until link_await() is true or link_withdraw() returns. */
struct exchange {
    enum lane_name lane;
    const void *bytes;
    size_t size;

    struct list in_lane;
    bool ended;
    int error;      /* nng's */
    nng_msg *reply; /* for the owner to free */
    int64_t ended_at;
};

struct link;

/* With a deadline, waits for the first connection. With 0, connects in the background. */
struct link *link_create(const char *url, int64_t deadline, struct fault *fault);

/* Gives the exchanges that are on their way a moment to end, if there is a connection. */
void link_drain(struct link *link);

/* Every exchange must have ended or been withdrawn. */
void link_destroy(struct link *link);

bool link_is_connected(const struct link *link);

void link_start(struct link *link, struct exchange *exchange);

/* Whether the exchange has ended by the deadline. With 0 it only looks. */
bool link_await(struct link *link, struct exchange *exchange, int64_t deadline);

void link_withdraw(struct link *link, struct exchange *exchange);

/* Gives up a connection that has gone silent, since a network need not say that a peer is gone. */
void link_redial(struct link *link);
