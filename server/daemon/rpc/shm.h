/* Memory that one client on this machine maps, so that pixels need not cross its socket.
 *
 * The daemon never reads it. Space is leased: it stays untouched until a later request of that
 * client leaves it out of `hold`, and it goes with the connection. */
#pragma once

#include "platform/shared_memory.h"

enum { SHM_BYTES = 256 << 20 };

struct shm {
    struct shared_memory memory;
    int64_t
        id; /* also in its first bytes, so that a client can tell that it opened the right one */

    size_t *all_touched, touch_limit; /* of all clients' regions together */
    size_t touched;                   /* the pages below this take up memory */
    struct lease *leases;             /* by offset */
    size_t count, capacity;
};

/* Null if the system refuses. */
struct shm *shm_create(int64_t id, size_t *all_touched, size_t touch_limit);
void shm_destroy(struct shm *shm);

/* Ends the client's leases, apart from those that start at these offsets. */
void shm_keep_only(struct shm *shm, const size_t *offsets, size_t count);

/* Leases space for `filler` to write. Null if there is none. */
uint8_t *shm_lease(struct shm *shm, const void *filler, size_t size);

/* Passes the filler's leases to the client, or ends them if the client was not told of them. */
void shm_hand_over(struct shm *shm, const void *filler, bool was_told);
