/* The engine as the listeners' clients see it: their requests, their rights and their limits.
 * Everything here is called on the frame thread. */
#pragma once

#include "daemon/net/net.h"
#include "daemon/rpc/shm.h"
#include "engine/engine.h"

enum { SERVICE_MAX_CLIENTS = 4096 };

struct call;

struct operation {
    const char *name;
    bool (*run)(struct call *call); /* the first step of the call's task */
    enum { OP_READS, OP_CHANGES } effect;
};

/* Zero means the default. The strings must outlive the service. */
struct service_options {
    struct engine_options engine;
    const char *token;
    bool read_only;
    size_t max_clients;
    void (*reply)(struct net_request *request, const struct net_part *parts, size_t count);
};

struct request_counters {
    uint64_t requests;
    uint64_t errors[ISOBAKE_FAILED + 1]; /* by status */
    uint64_t bytes_sent;
    struct histogram request_time; /* from a request's arrival to its reply */
};

struct service {
    struct engine engine;
    struct service_options options; /* `engine.options` has the engine's defaults filled in */
    const struct operation *operations;
    int64_t epoch;
    uint64_t started_ms;
    struct request_counters counters;

    size_t client_count;
    struct shm_budget shm;
    struct list spare_calls;
    size_t spare_call_count;
};

/* `operations` ends with a zeroed member. */
struct service *service_create(uv_loop_t *loop, const struct service_options *options,
                               const struct operation *operations, struct fault *fault);

/* How a listener reaches the service. */
struct net_handlers service_handlers(struct service *service);

/* After every client has left: waits for the workers and ends the calls that are still open. */
void service_close(struct service *service);

/* After service_close(), once the loop has run dry and no reply is being sent. */
void service_destroy(struct service *service);

static inline uint64_t service_uptime_ms(const struct service *service) {
    return uv_now(service->engine.runner.loop) - service->started_ms;
}
