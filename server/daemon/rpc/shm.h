/* Memory that one client on this machine maps, so that pixels need not cross its socket.
 *
 * Space is leased: it stays untouched until a later request of that client leaves it out of `hold`,
 * and it goes with the connection.
 *
 * The chunks that the client orders are baked here, so that they need no copy. They are the cache's
 * blobs like any other, and a lease on one holds a reference to it. The client cannot write to
 * them, and sees only what was baked for its own views. */
#pragma once

#include "platform/shared_memory.h"
#include "util/blob.h"

enum { SHM_BYTES = 256 << 20, SHM_MAX_BLOBS = 128 };

/* Of all clients' regions together. A page that was once touched takes memory until its region
 * goes. */
struct shm_budget {
    size_t touched;
    size_t limit, blob_limit; /* how far leases, and blobs, may make `touched` grow */
};

struct shm {
    struct shared_memory memory;
    int64_t id; /* also in its first bytes, for the client to check */
    struct blob_lender lender;

    /* The rest is private. */
    struct shm_budget *budget;
    size_t touched;       /* the pages below this take up memory */
    struct lease *leases; /* by offset */
    size_t count, capacity;
    unsigned references;              /* one for the client, and one for each blob */
    struct blob blobs[SHM_MAX_BLOBS]; /* one without bytes is free */
};

/* Null if the system refuses. */
struct shm *shm_create(int64_t id, struct shm_budget *budget);

/* Ends every lease. The memory goes with its last blob. Accepts null. */
void shm_release(struct shm *shm);

/* Ends the client's leases, apart from those that start at these offsets. */
void shm_keep_only(struct shm *shm, const size_t *offsets, size_t count);

/* Leases space for `filler` to write. Null if there is none. */
uint8_t *shm_lease(struct shm *shm, const void *filler, size_t size);

/* Leases a blob where it lies, for `filler` to tell the client of. False if it lies elsewhere, or
 * another filler has it. */
bool shm_lease_blob(struct shm *shm, const void *filler, const struct blob *blob);

/* Passes the filler's leases to the client, or ends them if the client was not told of them. */
void shm_hand_over(struct shm *shm, const void *filler, bool was_told);
