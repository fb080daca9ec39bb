/* Keeps two daemons from using one socket's path, by a lock on PATH.lock. */
#pragma once

#include "base/fault.h"

#include <sys/un.h>

/* Zeroed, it holds nothing. */
struct socket_file {
    bool claimed;
    int lock;
    struct sockaddr_un address;
    char lock_path[sizeof(struct sockaddr_un) + sizeof ".lock"];
};

/* Takes the lock and makes the path free to bind. It removes a socket on which nothing listens, and
 * fails if anything else is there. */
bool socket_file_claim(struct socket_file *file, const struct sockaddr_un *address,
                       struct fault *fault);

/* Removes the socket and the lock. */
void socket_file_release(struct socket_file *file);
