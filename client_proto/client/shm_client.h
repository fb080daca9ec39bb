/* The client's side of shared memory.
 *
 * A request with `shm` frees every buffer that it does not hold, among them those of a reply that
 * the client has not read yet. So only one such request is out at a time, and others go inline.
 * Chunks are uploaded or copied as their reply is read, which leaves one buffer to hold: the
 * finished frame that the game has. */
#pragma once

#include "client/reply.h"
#include "wire/writer.h"

struct shm_client {
    bool wanted;
    bool refused; /* this daemon's memory cannot be mapped */
    bool awaited; /* a request with `shm` is out */
    struct shm_mapping current;
    struct shm_mapping former; /* of an earlier connection, while the finished frame lies in it */
    const uint8_t *held;       /* the finished frame, if it lies in `current` */
};

void shm_client_finish(struct shm_client *shm);

/* Adds `shm` to a request and sets `awaited`, or gives false. */
bool shm_client_offer(struct shm_client *shm, struct wire_writer *request);

/* Sets the reply's region, if it names one. False means: ask again, without `shm`. */
bool shm_client_accept(struct shm_client *shm, struct reply *reply);

/* Holds these pixels of the current region, or none, in place of those held so far. */
void shm_client_hold(struct shm_client *shm, const void *pixels);
