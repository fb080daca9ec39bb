/* Memory that one client on this machine maps, so that pixels need not cross its socket.
 *
 * Space is leased: it stays untouched until a later request of that client leaves it out of `hold`,
 * or the connection closes.
 *
 * The chunks that the client orders are baked here, so that they need no copy. They are the cache's
 * blobs like any other, and a lease on one holds a reference to it. The client cannot write to
 * them, and sees only what was baked for its own views. */
#pragma once

#include "platform/shared_memory.h"
#include "util/blob.h"

enum { SHM_BYTES = 256 << 20, SHM_MAX_BLOBS = 128 };

/* The budget in bytes for all clients' shared memory together. A page that was once written takes
 * memory until its whole region is freed. */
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

/* Ends every lease. The memory is freed when its last blob is released. Accepts null. */
void shm_release(struct shm *shm);

/* Ends the client's leases, apart from those that start at these offsets. */
void shm_keep_only(struct shm *shm, const size_t *offsets, size_t count);

/* Leases space to write pixels in. Null if there is none. `filler` is any pointer that identifies
 * the call which is writing the reply. */
uint8_t *shm_lease(struct shm *shm, const void *filler, size_t size);

/* Leases a blob that already lies in this memory, so that it needs no copy. False if it lies
 * elsewhere, or another filler has leased it. */
bool shm_lease_blob(struct shm *shm, const void *filler, const struct blob *blob);

/* Call it when the filler's call ends. Its leases pass to the client if the reply named them
 * (`was_told`), and otherwise end. */
void shm_hand_over(struct shm *shm, const void *filler, bool was_told);
