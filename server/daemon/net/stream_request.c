#include "daemon/net/stream.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024, MAX_SPARE_REQUESTS = 1024 };

struct stream_request *stream_request_create(struct stream_listener *listener) {
    if (!list_is_empty(&listener->spare_requests)) {
        struct list *newest = listener->spare_requests.previous;
        list_remove(newest);
        listener->spare_count--;
        return container_of(newest, struct stream_request, link);
    }
    struct stream_request *request = calloc(1, sizeof *request);
    uint8_t *bytes = malloc(FIRST_CAPACITY);
    if (!request || !bytes) {
        free(request);
        free(bytes);
        return NULL;
    }
    list_init(&request->link);
    request->bytes = bytes;
    request->capacity = FIRST_CAPACITY;
    return request;
}

void stream_request_destroy(struct stream_request *request) {
    send_queue_finish(&request->unsent);
    free(request->bytes);
    free(request);
}

void stream_request_recycle(struct stream_listener *listener, struct stream_request *request) {
    list_remove(&request->link);
    request_hold(listener->base.net, &request->base, 0);
    if (request->capacity > SMALL_REQUEST_BYTES || listener->spare_count == MAX_SPARE_REQUESTS) {
        stream_request_destroy(request);
        return;
    }
    send_queue_clear(&request->unsent);
    request->base.refusal = ISOBAKE_OK;
    request->size = request->received = 0;
    list_append(&listener->spare_requests, &request->link);
    listener->spare_count++;
}

static isobake_status resize(struct net *net, struct stream_request *request, size_t capacity) {
    if (!request_hold(net, &request->base, capacity))
        return ISOBAKE_BUSY;
    uint8_t *bytes = realloc(request->bytes, capacity);
    if (!bytes) {
        request_hold(net, &request->base, request->capacity);
        return ISOBAKE_NO_MEMORY;
    }
    request->bytes = bytes;
    request->capacity = capacity;
    return ISOBAKE_OK;
}

/* Drops the body, but keeps the route, which the error reply must repeat. */
static void refuse(struct net *net, struct stream_request *request, isobake_status why) {
    request->base.refusal = why;
    if (request->size > MAX_ROUTE_BYTES)
        request->size = MAX_ROUTE_BYTES;
    if (request->capacity > FIRST_CAPACITY)
        resize(net, request, FIRST_CAPACITY);
}

uint8_t *stream_request_reserve(struct net *net, struct stream_request *request, size_t wanted,
                                uint64_t expected) {
    size_t limit = net->options.max_request_bytes + MAX_ROUTE_BYTES;
    if (!request->base.refusal && expected > limit - request->size)
        refuse(net, request, ISOBAKE_TOO_LARGE);
    if (request->base.refusal)
        return NULL;

    /* Grow as bytes arrive, so that a false length costs no memory. */
    size_t capacity = request->capacity;
    while (capacity - request->size < wanted)
        capacity = capacity < limit / 2 ? 2 * capacity : limit;
    isobake_status why = capacity > request->capacity ? resize(net, request, capacity) : ISOBAKE_OK;
    if (why) {
        refuse(net, request, why);
        return NULL;
    }
    return request->bytes + request->size;
}

void stream_request_append(struct net *net, struct stream_request *request,
                           const struct fragment *fragment, uint64_t remaining) {
    size_t size = fragment->size;
    request->received += size;
    stream_request_reserve(net, request, size, size + remaining);
    if (request->base.refusal) {
        size_t route_room = MAX_ROUTE_BYTES - request->size;
        size = size < route_room ? size : route_room;
    }
    if (fragment->bytes != request->bytes + request->size)
        memmove(request->bytes + request->size, fragment->bytes, size);
    request->size += size;
}
