/* The service in the test's own process, without sockets. The test's thread is its frame thread. */
#pragma once

#include "daemon/rpc/service.h"

struct local {
    uv_loop_t loop;
    struct service *service;
    struct net_handlers handlers;
};

/* One request and, once `ended`, a copy of its reply: no bytes if the client would be closed. Zero
 * it to start; it may be used again. */
struct exchange {
    bool ended;
    uint64_t ended_ns; /* tells the order of replies */
    uint8_t *bytes;
    size_t size, capacity;
};

bool local_init(struct local *local, struct service_options options, struct fault *fault);

/* After every client has left. */
void local_finish(struct local *local);

void *local_join(struct local *local);
void local_leave(struct local *local, void *client);

/* `body` must last until the exchange has ended. */
void local_send(struct local *local, void *client, struct exchange *exchange, const void *body,
                size_t size);
void local_await(struct local *local, const struct exchange *exchange);
void exchange_finish(struct exchange *exchange);

/* Keeps every baking thread busy until local_free_workers(). */
struct blockade *local_hold_workers(struct local *local);

/* Likewise all but `spared` of the background threads. */
struct blockade *local_hold_background(struct local *local, unsigned spared);

/* Likewise every search thread. */
struct blockade *local_hold_searches(struct local *local);
void local_free_workers(struct local *local, struct blockade *blockade);

/* Runs the loop until no chunk is queued or being baked. */
void local_settle(struct local *local);
