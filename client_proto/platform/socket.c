#include "platform/socket.h"

int socket_open(int family, int type) {
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

int socket_accept(int listener, struct sockaddr *peer, socklen_t *peer_size) {
    return accept4(listener, peer, peer_size, SOCK_NONBLOCK | SOCK_CLOEXEC);
}
