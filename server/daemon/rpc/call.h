/* One request, from its arrival until its reply has been sent.
 *
 * A call is a task of the engine (engine/jobs/task.h) that starts from a request and ends with a
 * reply. Its first steps check and unpack the request, and the operation adds the rest. When the
 * task ends, the reply that the steps wrote is sent, or else the fault. Calls and their buffers are
 * recycled, so a steady stream allocates nothing. */
#pragma once

#include "daemon/rpc/remote_client.h"
#include "wire/reader.h"
#include "wire/writer.h"

struct call {
    struct task task;
    struct service *service;
    struct remote_client *client;
    const wire_value *request;
    struct wire_writer reply; /* an open map that already has `ok` and `epoch` */
    bool uses_shm;            /* the request asked for shared memory, and the client has some */
    size_t shm_copied_bytes;

    /* The rest is private. */
    struct net_request *origin;
    struct text body;
    struct wire_parser parser;
    uint64_t arrived_ns;
    size_t counted_bytes; /* of `reply`, against the limit on all replies */
    struct list link;     /* while it is spare */
    struct blob sending;  /* keeps `reply` alive while it is sent; releasing it recycles the call */
    struct net_part *parts;
    size_t part_count, part_capacity, spliced_until;
};

static inline struct call *call_of(struct task *task) {
    return container_of(task, struct call, task);
}

void call_start(struct remote_client *client, struct net_request *origin, const void *body,
                size_t size);
void call_refuse(struct remote_client *client, struct net_request *origin,
                 const struct fault *fault);
void call_free_spares(struct service *service);

/* Puts a bin into the reply without copying it. Frame thread only. */
void call_attach(struct call *call, const char *key, struct blob *blob);
