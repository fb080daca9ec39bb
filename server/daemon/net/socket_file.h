/* The sole right to a socket's path, held through a lock on PATH.lock. */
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

/* Leaves the path free to bind. Only a socket on which nothing listens is ever removed for that. */
bool socket_file_claim(struct socket_file *file, const struct sockaddr_un *address,
                       struct fault *fault);

/* Removes the socket and the lock. */
void socket_file_release(struct socket_file *file);
