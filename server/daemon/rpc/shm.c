#include "daemon/rpc/shm.h"

#include "base/array.h"
#include "base/hash.h"
#include "daemon/rpc/call.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PAGE_BYTES = 4096, /* the first holds the region's id */
    MAX_LEASES = 4096,
    /* Copying happens on the frame thread, so beyond this a reply's pixels go by the socket. */
    MAX_COPY_BYTES = 64 << 20,
};

struct lease {
    size_t offset, size;
    const struct call *filler; /* until the client has been told of it */
    bool held;
};

struct shm {
    struct service *service;
    int fd;
    uint8_t *bytes;
    int64_t id;
    char path[48];
    size_t touched;       /* the pages below this take up memory */
    struct lease *leases; /* by offset */
    size_t count, capacity;
};

void shm_destroy(struct shm *shm) {
    if (!shm)
        return;
    if (shm->bytes)
        munmap(shm->bytes, SHM_BYTES);
    if (shm->fd >= 0)
        close(shm->fd);
    shm->service->shared_bytes -= shm->touched;
    free(shm->leases);
    free(shm);
}

static bool map_and_seal(struct shm *shm) {
    if (shm->fd < 0 || ftruncate(shm->fd, SHM_BYTES) || fchmod(shm->fd, S_IRUSR))
        return false;
    void *bytes = mmap(NULL, SHM_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, shm->fd, 0);
    if (bytes == MAP_FAILED)
        return false;
    shm->bytes = bytes;
    return !fcntl(shm->fd, F_ADD_SEALS,
                  F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_FUTURE_WRITE | F_SEAL_SEAL);
}

static struct shm *shm_create(struct service *service) {
    struct shm *shm = calloc(1, sizeof *shm);
    if (!shm)
        return NULL;
    shm->service = service;
    shm->fd = memfd_create("isobake", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (!map_and_seal(shm)) {
        shm_destroy(shm);
        return NULL;
    }
    uint64_t unique = hash_with((uint64_t)service->epoch, service->counters.requests) + uv_hrtime();
    shm->id = (int64_t)(unique % MAX_SAFE_INTEGER) + 1;
    memcpy(shm->bytes, &shm->id, sizeof shm->id);
    snprintf(shm->path, sizeof shm->path, "/proc/%d/fd/%d", (int)getpid(), shm->fd);
    return shm;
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

static bool read_hold(const wire_value *field, struct wire_list *hold, struct fault *fault) {
    const wire_value *list = wire_find(field, "hold");
    if (!wire_expect_map(field, "shm", fault) ||
        (list && !wire_as_list(list, "shm.hold", hold, fault)))
        return false;
    if (hold->count > STAMP_SET_MAX)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "shm.hold has more than %d offsets", STAMP_SET_MAX);
    int64_t offset;
    for (size_t i = 0; i < hold->count; i++)
        if (!wire_as_int(&hold->items[i], "each offset in shm.hold", 0, MAX_SAFE_INTEGER, &offset,
                         fault))
            return false;
    return true;
}

static void keep_only(struct shm *shm, struct wire_list hold) {
    for (size_t i = 0; i < shm->count; i++)
        shm->leases[i].held = false;
    for (size_t i = 0; i < hold.count && shm->count; i++) {
        int64_t number = 0;
        struct fault checked_before;
        wire_as_int(&hold.items[i], "", 0, MAX_SAFE_INTEGER, &number, &checked_before);
        size_t offset = (size_t)number;
        struct lease *lease =
            bsearch(&offset, shm->leases, shm->count, sizeof *shm->leases, compare_offset);
        if (lease)
            lease->held = true;
    }
    end_unheld_leases(shm);
}

bool shm_read_request(struct call *call, bool *granted) {
    struct client *client = call->client;
    const wire_value *field = wire_find(call->request, "shm");
    struct wire_list hold = {0};
    *granted = false;
    if (!field)
        return true;
    if (!read_hold(field, &hold, &call->fault))
        return false;
    if (!client->shm && client->peer.same_machine)
        client->shm = shm_create(call->service);
    if (client->shm)
        keep_only(client->shm, hold);
    *granted = client->shm != NULL;
    return true;
}

uint8_t *shm_lease(struct shm *shm, const struct call *call, size_t size) {
    size = (size_t)ceil_div((int64_t)size, PAGE_BYTES) * PAGE_BYTES;
    size_t offset = PAGE_BYTES, at = 0;
    for (; at < shm->count && shm->leases[at].offset - offset < size; at++)
        offset = shm->leases[at].offset + shm->leases[at].size;
    size_t growth = offset + size > shm->touched ? offset + size - shm->touched : 0;
    struct service *service = shm->service;
    if (!size || offset + size > SHM_BYTES || shm->count == MAX_LEASES ||
        service->shared_bytes + growth > service->options.max_reply_bytes ||
        !ARRAY_RESERVE(shm->leases, shm->capacity, shm->count + 1))
        return NULL;
    memmove(&shm->leases[at + 1], &shm->leases[at], (shm->count++ - at) * sizeof *shm->leases);
    shm->leases[at] = (struct lease){offset, size, call, true};
    shm->touched += growth;
    service->shared_bytes += growth;
    return shm->bytes + offset;
}

void shm_settle(struct shm *shm, const struct call *call, bool answered) {
    for (size_t i = 0; i < shm->count; i++) {
        if (shm->leases[i].filler == call) {
            shm->leases[i].filler = NULL;
            shm->leases[i].held = answered;
        }
    }
    end_unheld_leases(shm);
}

void shm_write_region(const struct shm *shm, struct wire_writer *reply) {
    wire_open_map(reply, "shm");
    wire_put_string(reply, "path", shm->path);
    wire_put_int(reply, "size", SHM_BYTES);
    wire_put_int(reply, "id", shm->id);
    wire_close(reply);
}

void shm_write_lease(const struct shm *shm, const void *bytes, size_t size,
                     struct wire_writer *reply) {
    wire_put_int(reply, "shm_offset", (const uint8_t *)bytes - shm->bytes);
    wire_put_int(reply, "shm_size", (int64_t)size);
}

void shm_or_attach(struct call *call, struct blob *pixels) {
    struct gather *gather = &call->gather;
    struct shm *shm = call->client->shm;
    bool shares = gather->shares_memory && gather->shared_bytes + pixels->size <= MAX_COPY_BYTES;
    uint8_t *copy = shares ? shm_lease(shm, call, pixels->size) : NULL;
    if (!copy) {
        call_attach(call, "pixels", pixels);
        return;
    }
    memcpy(copy, pixels->bytes, pixels->size);
    gather->shared_bytes += pixels->size;
    shm_write_lease(shm, copy, pixels->size, &call->reply);
}
