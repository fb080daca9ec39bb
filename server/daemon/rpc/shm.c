#include "daemon/rpc/shm.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096, /* the first holds the region's id */
    MAX_LEASES = 4096,
};

struct lease {
    size_t offset, size;
    const void *filler; /* until the client has been told of it */
    bool held;
};

struct shm *shm_create(int64_t id, size_t *all_touched, size_t touch_limit) {
    struct shm *shm = malloc(sizeof *shm);
    if (!shm)
        return NULL;
    *shm = (struct shm){.id = id, .all_touched = all_touched, .touch_limit = touch_limit};
    if (!shared_memory_init(&shm->memory, SHM_BYTES)) {
        free(shm);
        return NULL;
    }
    memcpy(shm->memory.bytes, &id, sizeof id);
    return shm;
}

void shm_destroy(struct shm *shm) {
    if (!shm)
        return;
    shared_memory_finish(&shm->memory);
    *shm->all_touched -= shm->touched;
    free(shm->leases);
    free(shm);
}

static int compare_offset(const void *offset, const void *lease) {
    size_t a = *(const size_t *)offset, b = ((const struct lease *)lease)->offset;
    return (a > b) - (a < b);
}

static void end_unheld_leases(struct shm *shm) {
    size_t kept = 0;
    for (size_t i = 0; i < shm->count; i++)
        if (shm->leases[i].held || shm->leases[i].filler)
            shm->leases[kept++] = shm->leases[i];
    shm->count = kept;
}

void shm_keep_only(struct shm *shm, const size_t *offsets, size_t count) {
    for (size_t i = 0; i < shm->count; i++)
        shm->leases[i].held = false;
    for (size_t i = 0; i < count && shm->count; i++) {
        struct lease *lease =
            bsearch(&offsets[i], shm->leases, shm->count, sizeof *shm->leases, compare_offset);
        if (lease)
            lease->held = true;
    }
    end_unheld_leases(shm);
}

uint8_t *shm_lease(struct shm *shm, const void *filler, size_t size) {
    size = (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
    size_t offset = PAGE_BYTES, at = 0;
    for (; at < shm->count && shm->leases[at].offset - offset < size; at++)
        offset = shm->leases[at].offset + shm->leases[at].size;

    size_t growth = offset + size > shm->touched ? offset + size - shm->touched : 0;
    if (!size || offset + size > SHM_BYTES || shm->count == MAX_LEASES ||
        *shm->all_touched + growth > shm->touch_limit ||
        !ARRAY_RESERVE(shm->leases, shm->capacity, shm->count + 1))
        return NULL;
    memmove(&shm->leases[at + 1], &shm->leases[at], (shm->count++ - at) * sizeof *shm->leases);
    shm->leases[at] = (struct lease){offset, size, filler, true};
    shm->touched += growth;
    *shm->all_touched += growth;
    return shm->memory.bytes + offset;
}

void shm_hand_over(struct shm *shm, const void *filler, bool was_told) {
    for (size_t i = 0; i < shm->count; i++) {
        if (shm->leases[i].filler == filler) {
            shm->leases[i].filler = NULL;
            shm->leases[i].held = was_told;
        }
    }
    end_unheld_leases(shm);
}
