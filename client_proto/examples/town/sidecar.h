/* A daemon of the game's own, on a private socket. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

struct sidecar {
    char program[4096];
    char folder[64], url[96];
    pid_t pid; /* 0 while none runs */
};

/* Runs the `isobake` that was built beside the game, or else the one on the PATH. False with errno
 * set. */
bool sidecar_start(struct sidecar *sidecar);

/* Starts the daemon again if it has ended. False if it gave up by itself, or cannot be started. */
bool sidecar_tend(struct sidecar *sidecar);

/* Ends it as a crash would. */
void sidecar_kill(const struct sidecar *sidecar);

void sidecar_stop(struct sidecar *sidecar);
