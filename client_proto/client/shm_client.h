/* Asking for pixels through shared memory.
 *
 * A request with `shm` lets the daemon reuse every buffer that its `hold` does not list, even those
 * of a reply that the client has not read yet. So only one such request is in flight at a time, and
 * others get their pixels through the socket. Chunks are uploaded or copied as their reply is read,
 * so the only buffer to hold is that of the last render. */
#pragma once

#include "client/reply.h"
#include "wire/writer.h"

struct shm_client {
    bool wanted;  /* the `shared_memory` option */
    bool refused; /* this daemon's memory cannot be mapped */
    bool awaited; /* a request with `shm` is in flight */
    struct shm_mapping current;
    struct shm_mapping former; /* an earlier connection's, kept while it holds the last render */
    const uint8_t *held;       /* the last render, if it lies in `current` */
};

void shm_client_finish(struct shm_client *shm);

/* Adds `shm` to a request and sets `awaited`. False if this request cannot use shared memory. */
bool shm_client_offer(struct shm_client *shm, struct wire_writer *request);

/* Maps the memory that the reply names, if any, and sets the reply's `mapping`. If that fails, the
 * caller must send the request again without `shm`. */
bool shm_client_accept(struct shm_client *shm, struct reply *reply);

/* Has later requests list these pixels in `hold`, in place of the earlier ones. Accepts null. */
void shm_client_hold(struct shm_client *shm, const void *pixels);
