/* Sockets that never block and that child processes do not inherit. */
#pragma once

#include <sys/socket.h>

/* Like socket() and accept(): each returns a descriptor, or -1 and sets errno. */
int socket_open(int family, int type);
int socket_accept(int listener, struct sockaddr *peer, socklen_t *peer_size);
