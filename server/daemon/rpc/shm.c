#include "daemon/rpc/shm.h"

#include "base/array.h"
#include "base/list.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096, /* the first holds the region's id */
    MAX_LEASES = 4096,
};

/* Space that is in use: by a reply in progress, by the client, or by a blob. */
struct lease {
    size_t offset, size;
    const void *filler; /* until the client has been told of it */
    bool held;
    bool is_listed; /* in the `hold` that is being applied */
    struct blob *blob;
    bool has_reference; /* to that blob */
};

static int compare_offset(const void *offset, const void *lease) {
    size_t a = *(const size_t *)offset, b = ((const struct lease *)lease)->offset;
    return (a > b) - (a < b);
}

static struct lease *find_lease(const struct shm *shm, size_t offset) {
    return shm->count
               ? bsearch(&offset, shm->leases, shm->count, sizeof *shm->leases, compare_offset)
               : NULL;
}

static struct lease *lease_of(const struct shm *shm, const struct blob *blob) {
    return find_lease(shm, (size_t)(blob->bytes - shm->memory.bytes));
}

/* Releasing a blob changes its lease, so the list is compacted only afterwards. */
static void end_unused_leases(struct shm *shm) {
    for (size_t i = 0; i < shm->count; i++) {
        struct lease *lease = &shm->leases[i];
        if (lease->has_reference && !lease->held && !lease->filler) {
            lease->has_reference = false;
            blob_unref(lease->blob);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < shm->count; i++)
        if (shm->leases[i].held || shm->leases[i].filler || shm->leases[i].blob)
            shm->leases[kept++] = shm->leases[i];
    shm->count = kept;
}

static struct lease *add_lease(struct shm *shm, size_t size, size_t limit) {
    end_unused_leases(shm);
    size = (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    size_t offset = PAGE_BYTES, at = 0;
    for (; at < shm->count && shm->leases[at].offset - offset < size; at++)
        offset = shm->leases[at].offset + shm->leases[at].size;

    size_t growth = offset + size > shm->touched ? offset + size - shm->touched : 0;
    if (!size || offset + size > SHM_BYTES || shm->count == MAX_LEASES ||
        (growth && shm->budget->touched + growth > limit) ||
        !ARRAY_RESERVE(shm->leases, shm->capacity, shm->count + 1))
        return NULL;
    memmove(&shm->leases[at + 1], &shm->leases[at], (shm->count++ - at) * sizeof *shm->leases);
    shm->leases[at] = (struct lease){.offset = offset, .size = size};
    shm->touched += growth;
    shm->budget->touched += growth;
    return &shm->leases[at];
}

static void unref(struct shm *shm) {
    if (--shm->references)
        return;
    shared_memory_finish(&shm->memory);
    shm->budget->touched -= shm->touched;
    free(shm->leases);
    free(shm);
}

static void release_blob(struct blob *blob) {
    struct shm *shm = container_of(blob->lender, struct shm, lender);
    lease_of(shm, blob)->blob = NULL;
    blob->bytes = NULL;
    shm->lender.count--;
    unref(shm);
}

static struct blob *lend_blob(struct blob_lender *lender, size_t size) {
    struct shm *shm = container_of(lender, struct shm, lender);
    struct lease *lease = lender->count < SHM_MAX_BLOBS && !lender->is_closed
                              ? add_lease(shm, size, shm->budget->blob_limit)
                              : NULL;
    if (!lease)
        return NULL;
    lease->blob = shm->blobs;
    while (lease->blob->bytes)
        lease->blob++;
    *lease->blob = (struct blob){shm->memory.bytes + lease->offset, size, 1, release_blob, lender};
    lender->count++;
    shm->references++;
    return lease->blob;
}

struct shm *shm_create(int64_t id, struct shm_budget *budget) {
    struct shm *shm = malloc(sizeof *shm);
    if (!shm)
        return NULL;
    *shm = (struct shm){.id = id, .lender.lend = lend_blob, .budget = budget, .references = 1};
    if (!shared_memory_init(&shm->memory, SHM_BYTES)) {
        free(shm);
        return NULL;
    }
    memcpy(shm->memory.bytes, &id, sizeof id);
    return shm;
}

void shm_release(struct shm *shm) {
    if (!shm)
        return;
    shm_keep_only(shm, NULL, 0);
    unref(shm);
}

void shm_keep_only(struct shm *shm, const size_t *offsets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        struct lease *lease = find_lease(shm, offsets[i]);
        if (lease)
            lease->is_listed = true;
    }
    for (size_t i = 0; i < shm->count; i++) {
        shm->leases[i].held &= shm->leases[i].is_listed;
        shm->leases[i].is_listed = false;
    }
    end_unused_leases(shm);
}

uint8_t *shm_lease(struct shm *shm, const void *filler, size_t size) {
    struct lease *lease = add_lease(shm, size, shm->budget->limit);
    if (!lease)
        return NULL;
    lease->filler = filler;
    return shm->memory.bytes + lease->offset;
}

bool shm_lease_blob(struct shm *shm, const void *filler, const struct blob *blob) {
    struct lease *lease = blob->lender == &shm->lender ? lease_of(shm, blob) : NULL;
    if (!lease || (lease->filler && lease->filler != filler))
        return false;
    if (!lease->has_reference)
        blob_ref(lease->blob);
    lease->has_reference = true;
    lease->filler = filler;
    return true;
}

void shm_hand_over(struct shm *shm, const void *filler, bool was_told) {
    for (size_t i = 0; i < shm->count; i++) {
        if (shm->leases[i].filler == filler) {
            shm->leases[i].filler = NULL;
            shm->leases[i].held |= was_told;
        }
    }
    end_unused_leases(shm);
}
