#include "daemon/rpc/service.h"

#include "daemon/rpc/call.h"

#include <stdlib.h>

static int64_t new_epoch(void) {
    uint64_t bits;
    if (uv_random(NULL, NULL, &bits, sizeof bits, 0, NULL))
        bits = uv_hrtime();
    return (int64_t)(bits % MAX_SAFE_INTEGER) + 1;
}

struct service *service_create(uv_loop_t *loop, const struct service_options *options,
                               const struct operation *operations, struct fault *fault) {
    struct service *service = calloc(1, sizeof *service);
    if (!service) {
        fail_no_memory(fault);
        return NULL;
    }
    service->options = *options;
    service->options.max_clients =
        options->max_clients ? options->max_clients : SERVICE_MAX_CLIENTS;
    service->options.reply = options->reply ? options->reply : net_reply;
    service->operations = operations;
    service->epoch = new_epoch();
    service->started_ms = uv_now(loop);
    list_init(&service->spare_calls);
    if (engine_init(&service->engine, loop, &options->engine, fault))
        return service;

    service_close(service);
    uv_run(loop, UV_RUN_NOWAIT);
    service_destroy(service);
    return NULL;
}

static void *on_joined(void *service, const struct net_peer *peer) {
    return remote_client_join(service, peer);
}

static void on_request(void *client, struct net_request *request, const void *body, size_t size) {
    call_start(client, request, body, size);
}

static void on_refused(void *client, struct net_request *request, const struct fault *fault) {
    call_refuse(client, request, fault);
}

static void on_left(void *client) {
    remote_client_leave(client);
}

struct net_handlers service_handlers(struct service *service) {
    return (struct net_handlers){.context = service,
                                 .joined = on_joined,
                                 .request = on_request,
                                 .left = on_left,
                                 .refused = on_refused};
}

void service_close(struct service *service) {
    engine_close(&service->engine);
}

void service_destroy(struct service *service) {
    if (!service)
        return;
    call_free_spares(service);
    engine_finish(&service->engine);
    free(service);
}
