/* Memory that one client on this machine maps, so that pixels need not cross its socket.
 *
 * The region is a memfd that is sealed against resizing and against every writer but the daemon's
 * own mapping, so nothing that a client does to it can fault the daemon, and the daemon never reads
 * it. Space is leased: it stays untouched until a later request of that client leaves it out of
 * `hold`, and it goes with the connection. */
#pragma once

#include "wire/writer.h"

enum { SHM_BYTES = 256 << 20 };

struct call;
struct shm;

void shm_destroy(struct shm *shm);

/* Reads a request's `shm`, and ends the leases that it does not hold. `*granted` says whether the
 * client now has a region. */
bool shm_read_request(struct call *call, bool *granted);

/* Leases space for a call to fill. Null if there is none, and then the pixels go inline. */
uint8_t *shm_lease(struct shm *shm, const struct call *call, size_t size);

/* At the end of a call: its leases pass to the client, or end if the client was not told of them.
 */
void shm_settle(struct shm *shm, const struct call *call, bool answered);

/* A reply's `shm`, and the two fields that stand for `pixels`. */
void shm_write_region(const struct shm *shm, struct wire_writer *reply);
void shm_write_lease(const struct shm *shm, const void *bytes, size_t size,
                     struct wire_writer *reply);

/* Adds `pixels` to a call's reply: as a copy in shared memory if it may, and else inline. */
struct blob;
void shm_or_attach(struct call *call, struct blob *pixels);
