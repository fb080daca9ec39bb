#include "daemon/rpc/service.h"

#include "daemon/rpc/call.h"
#include "engine/registry/map_watcher.h"
#include "engine/worldgen/block_cache.h"

#include <stdlib.h>

static size_t or_default(size_t value, size_t fallback) {
    return value ? value : fallback;
}

static struct service_options with_defaults(struct service_options options) {
    options.workers = (unsigned)or_default(options.workers, uv_available_parallelism());
    options.cache_bytes = or_default(options.cache_bytes, (size_t)SERVICE_CACHE_MB << 20);
    options.block_bytes = or_default(options.block_bytes, (size_t)BLOCK_CACHE_DEFAULT_MB << 20);
    options.max_maps = or_default(options.max_maps, SERVICE_MAX_MAPS);
    options.max_sprites = or_default(options.max_sprites, SERVICE_MAX_SPRITES);
    options.max_map_bytes = or_default(options.max_map_bytes, (size_t)SERVICE_MAX_MAP_MB << 20);
    options.max_clients = or_default(options.max_clients, SERVICE_MAX_CLIENTS);
    options.max_reply_bytes =
        or_default(options.max_reply_bytes, (size_t)SERVICE_MAX_REPLY_MB << 20);
    options.reply = options.reply ? options.reply : net_reply;
    return options;
}

static int64_t new_epoch(void) {
    uint64_t bits;
    if (uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL))
        bits = uv_hrtime();
    return (int64_t)(bits % MAX_SAFE_INTEGER) + 1;
}

static bool start_workers(struct service *service, struct fault *fault) {
    const struct service_options *options = &service->options;
    struct bake_scheduler_options bakes = {options->workers, options->cache_bytes,
                                           options->max_reply_bytes, SERVICE_MAX_JOBS};
    struct thread_pool_options chores = {.name = "isobake-chore",
                                         .threads = options->workers + SERVICE_EXTRA_CHORE_THREADS,
                                         .capacity = SERVICE_MAX_CHORES,
                                         .background = true};
    if (!bake_scheduler_init(&service->bakes, service->loop, &bakes, fault))
        return false;
    service->blocks = block_cache_create(options->block_bytes);
    if (!service->blocks)
        return fail_no_memory(fault);
    service->chores = thread_pool_create(service->loop, &chores, fault);
    return service->chores != NULL;
}

struct service *service_create(uv_loop_t *loop, const struct service_options *options,
                               struct fault *fault) {
    struct service *service = calloc(1, sizeof *service);
    if (!service) {
        fail_no_memory(fault);
        return NULL;
    }
    service->loop = loop;
    service->options = with_defaults(*options);
    service->epoch = new_epoch();
    service->started_ms = uv_now(loop);
    map_registry_init(&service->maps, service->options.max_maps, service->options.max_map_bytes);
    list_init(&service->watches);
    list_init(&service->clients);
    list_init(&service->spare_calls);
    list_init(&service->waiting_calls);
    list_init(&service->parked_calls);
    list_init(&service->yielded_calls);
    uv_timer_init(loop, &service->deadline);
    uv_idle_init(loop, &service->idle);
    if (start_workers(service, fault))
        return service;
    service_close(service);
    uv_run(loop, UV_RUN_NOWAIT);
    service_destroy(service);
    return NULL;
}

static void *on_joined(void *service, const struct net_peer *peer) {
    return client_join(service, peer);
}

static void on_request(void *client, struct net_request *request, const void *body, size_t size) {
    call_start(client, request, body, size);
}

static void on_refused(void *client, struct net_request *request, const struct fault *fault) {
    call_refuse(client, request, fault);
}

static void on_left(void *client) {
    client_leave(client);
}

struct net_handlers service_handlers(struct service *service) {
    return (struct net_handlers){.context = service,
                                 .joined = on_joined,
                                 .request = on_request,
                                 .left = on_left,
                                 .refused = on_refused};
}

void service_close(struct service *service) {
    while (!list_is_empty(&service->yielded_calls))
        call_resume_yielded(&service->idle);
    thread_pool_destroy(service->chores);
    watch_stop_all(service);
    bake_scheduler_close(&service->bakes);
    uv_close((uv_handle_t *)&service->deadline, NULL);
    uv_close((uv_handle_t *)&service->idle, NULL);
}

void service_destroy(struct service *service) {
    if (!service)
        return;
    call_free_spares(service);
    map_registry_finish(&service->maps);
    block_cache_unref(service->blocks);
    free(service);
}
