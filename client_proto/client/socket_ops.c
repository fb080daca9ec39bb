#include "client/socket_ops.h"

void client_socket_start(struct client_socket *sock, struct transaction *transaction) {
    sock->ops->start(sock, transaction);
}

bool client_socket_await(struct client_socket *sock, struct transaction *transaction,
                         int64_t deadline) {
    return sock->ops->await(sock, transaction, deadline);
}

void client_socket_withdraw(struct client_socket *sock, struct transaction *transaction) {
    sock->ops->withdraw(sock, transaction);
}

bool client_socket_is_connected(const struct client_socket *sock) {
    return sock->ops->is_connected(sock);
}

void client_socket_redial(struct client_socket *sock) {
    sock->ops->redial(sock);
}

void client_socket_drain(struct client_socket *sock) {
    sock->ops->drain(sock);
}

void client_socket_destroy(struct client_socket *sock) {
    if (sock)
        sock->ops->destroy(sock);
}
