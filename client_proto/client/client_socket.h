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

enum channel_id { CHANNEL_CALLS, CHANNEL_FRAMES, CHANNEL_COUNT };

/* The link's, from client_socket_start() until client_socket_await() is true or
 * client_socket_withdraw() returns. */
struct transaction {
    enum channel_id channel;
    const void *bytes;
    size_t size;

    struct list in_channel;
    bool ended;
    int error;      /* nng's */
    nng_msg *reply; /* for the owner to free */
    int64_t ended_at;
};

struct client_socket;

/* With a deadline, waits for the first connection. With 0, connects in the background. */
struct client_socket *client_socket_create(const char *url, int64_t deadline, struct fault *fault);

/* Gives the exchanges that are on their way a moment to end, if there is a connection. */
void client_socket_drain(struct client_socket *sock);

/* Every exchange must have ended or been withdrawn. */
void client_socket_destroy(struct client_socket *sock);

bool client_socket_is_connected(const struct client_socket *sock);

void client_socket_start(struct client_socket *sock, struct transaction *transaction);

/* Whether the exchange has ended by the deadline. With 0 it only looks. */
bool client_socket_await(struct client_socket *sock, struct transaction *transaction,
                         int64_t deadline);

void client_socket_withdraw(struct client_socket *sock, struct transaction *transaction);

/* Gives up a connection that has gone silent, since a network need not say that a peer is gone. */
void client_socket_redial(struct client_socket *sock);
