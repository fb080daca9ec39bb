/* The client's side of shared memory.
 *
 * A request with `shm` frees every buffer that it does not hold, among them those of a reply that
 * the client has not read yet. So only one such request is out at a time, and others go inline.
 * Chunks are uploaded or copied as their reply is read, which leaves one buffer to hold: the
 * finished frame that the game has. */
#pragma once

#include "client/reply.h"
#include "wire/writer.h"

struct sharing {
    bool wanted;
    bool refused; /* this daemon's memory cannot be mapped */
    bool awaited; /* a request with `shm` is out */
    struct region current;
    struct region former; /* of an earlier connection, while the finished frame lies in it */
    const uint8_t *held;  /* the finished frame, if it lies in `current` */
};

void sharing_finish(struct sharing *sharing);

/* Adds `shm` to a request and sets `awaited`, or gives false. */
bool sharing_offer(struct sharing *sharing, struct wire_writer *request);

/* Sets the reply's region, if it names one. False means: ask again, without `shm`. */
bool sharing_accept(struct sharing *sharing, struct reply *reply);

/* Holds these pixels of the current region, or none, in place of those held so far. */
void sharing_hold(struct sharing *sharing, const void *pixels);
