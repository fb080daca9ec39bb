/* The functions that implement a client_socket. libisobake's use nng, and those of `isobake load`
 * use plain sockets. */
#pragma once

#include "base/clock.h"
#include "client/client_socket.h"

/* Each is the function of client_socket.h with that name. */
struct socket_ops {
    void (*start)(struct client_socket *sock, struct transaction *transaction);
    bool (*await)(struct client_socket *sock, struct transaction *transaction, int64_t deadline);
    void (*withdraw)(struct client_socket *sock, struct transaction *transaction);
    bool (*is_connected)(const struct client_socket *sock);
    void (*redial)(struct client_socket *sock);
    void (*drain)(struct client_socket *sock);
    void (*destroy)(struct client_socket *sock);
};

struct client_socket {
    const struct socket_ops *ops;
};

static inline void transaction_end(struct transaction *transaction, int error, nng_msg *reply) {
    transaction->ended = true;
    transaction->error = error;
    transaction->reply = reply;
    transaction->ended_at = clock_now();
}
