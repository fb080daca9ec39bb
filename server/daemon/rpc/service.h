/* The frame thread: it owns the maps, the cache and the clients, so none of them needs a lock.
 * Everything here is called on the thread that runs the loop. */
#pragma once

#include "daemon/net/net.h"
#include "daemon/rpc/counters.h"
#include "engine/cache/bake_scheduler.h"
#include "engine/registry/map_registry.h"

/* Zero means the default. The strings must outlive the service. */
struct service_options {
    unsigned workers;
    size_t cache_bytes;
    size_t block_bytes; /* for the blocks of generated maps */
    bool without_verdicts;
    const char *maps_folder; /* without one, `load_map` is refused */
    bool watch;              /* reloads a map when its files change */
    const char *token;
    bool read_only;
    const char *const *sorted; /* names of the layers to sort, in every map from a file */
    size_t sorted_count;

    size_t max_maps, max_map_bytes, max_clients;
    size_t max_sprites;     /* of one map */
    size_t max_reply_bytes; /* for the pixels of all replies in progress, beyond the cache */

    void (*reply)(struct net_request *request, const struct net_part *parts, size_t count);
};

enum {
    SERVICE_CACHE_MB = 256,
    SERVICE_MAX_MAPS = 256,
    SERVICE_MAX_MAP_MB = 4096,
    SERVICE_MAX_CLIENTS = 4096,
    SERVICE_MAX_SPRITES = 1 << 20,
    SERVICE_MAX_REPLY_MB = 2048,
    SERVICE_MAX_JOBS = 8192,
    SERVICE_MAX_CHORES = 1024,
    /* Enough that one client's long chore, or two, leaves a thread for the others'. */
    SERVICE_EXTRA_CHORE_THREADS = 2,
};

struct service {
    uv_loop_t *loop;
    struct service_options options;
    int64_t epoch;
    uint64_t started_ms;
    struct counters counters;

    struct map_registry maps;
    struct list watches;
    struct bake_scheduler bakes;
    struct block_cache *blocks; /* of generated maps */
    /* Parsing, searching and large encodes take long, so they never share a thread with bakes. */
    struct thread_pool *chores;

    struct list clients;
    size_t client_count;
    size_t shared_bytes; /* that clients' shared memory has touched */

    struct list spare_calls;
    size_t spare_call_count;
    struct list waiting_calls; /* for chunks */
    uv_timer_t deadline;       /* the earliest of theirs */
    struct list parked_calls;  /* for a map that a long edit is busy with */
    struct list yielded_calls;
    uv_idle_t idle; /* runs while there are any */
};

struct service *service_create(uv_loop_t *loop, const struct service_options *options,
                               struct fault *fault);

/* How a listener reaches the service. */
struct net_handlers service_handlers(struct service *service);

/* After every client has left: waits for the workers and ends the calls that are still open. */
void service_close(struct service *service);

/* After service_close(), once the loop has run dry and no reply is being sent. */
void service_destroy(struct service *service);
