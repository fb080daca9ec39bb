/* The connection to the daemon: bytes out, bytes back. This is the client's only concurrent part.
 *
 * A transaction is one request and its reply. Each channel carries one at a time, in the order in
 * which they were started, and nng's thread begins the next without waiting for the client's
 * thread. A transaction is sent again on each new connection until it is answered or withdrawn.
 * Starting and withdrawing never wait. Deadlines are times of clock_now().
 *
 * nng before 1.9 hangs its clean-up thread for good if a connection closes between two reads or
 * writes of one message. So the socket is drained before it closes, and closing has a time limit.
 */
#pragma once

#include "base/fault.h"
#include "base/list.h"

#include <nng/nng.h>

/* Frames have a channel of their own, so that a slow call never holds them up. So has the watch. */
enum channel_id { CHANNEL_CALLS, CHANNEL_FRAMES, CHANNEL_WATCH, CHANNEL_COUNT };

/* The caller owns it and its bytes, but must leave them alone from client_socket_start() until
 * client_socket_await() gives true or client_socket_withdraw() returns. */
struct transaction {
    enum channel_id channel;
    const void *bytes;
    size_t size;
    /* If not 0, the connection_of() that the transaction is meant for. If the channel's last reply
     * came over another connection, this transaction and all that wait behind it end unsent, with
     * NNG_EAGAIN. */
    int connection;

    struct list in_channel;
    bool ended;
    int error;      /* nng's error code, or 0 */
    nng_msg *reply; /* for the owner to free */
    int64_t ended_at;
};

/* The connection that a reply came over. */
static inline int connection_of(const nng_msg *reply) {
    return nng_pipe_id(nng_msg_get_pipe(reply));
}

struct client_socket;

/* With a deadline, waits for the first connection. With 0, connects in the background. */
struct client_socket *client_socket_create(const char *url, int64_t deadline, struct fault *fault);

/* Waits up to a second for the transactions in flight, if there is a connection. */
void client_socket_drain(struct client_socket *sock);

/* Every transaction must have ended or been withdrawn. Accepts null. */
void client_socket_destroy(struct client_socket *sock);

bool client_socket_is_connected(const struct client_socket *sock);

void client_socket_start(struct client_socket *sock, struct transaction *transaction);

/* Whether the transaction has ended by the deadline. With 0 it does not wait. */
bool client_socket_await(struct client_socket *sock, struct transaction *transaction,
                         int64_t deadline);

/* Cancels the transaction, unless it has ended. The daemon may have received it already. */
void client_socket_withdraw(struct client_socket *sock, struct transaction *transaction);

/* Drops a tcp or ws connection and makes a new one, since a peer can vanish without closing it. */
void client_socket_redial(struct client_socket *sock);
