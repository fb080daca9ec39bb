#include "daemon/net/stream.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 1024, MAX_SPARE_MESSAGES = 1024 };

struct message *message_take(struct stream_listener *listener) {
    if (!list_is_empty(&listener->spare_messages)) {
        struct list *warmest = listener->spare_messages.previous;
        list_remove(warmest);
        listener->spare_count--;
        return container_of(warmest, struct message, link);
    }
    struct message *message = calloc(1, sizeof *message);
    uint8_t *bytes = malloc(FIRST_CAPACITY);
    if (!message || !bytes) {
        free(message);
        free(bytes);
        return NULL;
    }
    list_init(&message->link);
    message->bytes = bytes;
    message->capacity = FIRST_CAPACITY;
    return message;
}

void message_destroy(struct message *message) {
    send_queue_finish(&message->unsent);
    free(message->bytes);
    free(message);
}

void message_recycle(struct stream_listener *listener, struct message *message) {
    list_remove(&message->link);
    request_hold(listener->base.net, &message->request, 0);
    if (message->capacity > SMALL_REQUEST_BYTES || listener->spare_count == MAX_SPARE_MESSAGES) {
        message_destroy(message);
        return;
    }
    send_queue_clear(&message->unsent);
    message->request.refusal = ISOBAKE_OK;
    message->size = message->received = 0;
    list_append(&listener->spare_messages, &message->link);
    listener->spare_count++;
}

static isobake_status resize(struct net *net, struct message *message, size_t capacity) {
    if (!request_hold(net, &message->request, capacity))
        return ISOBAKE_BUSY;
    uint8_t *bytes = realloc(message->bytes, capacity);
    if (!bytes) {
        request_hold(net, &message->request, message->capacity);
        return ISOBAKE_NO_MEMORY;
    }
    message->bytes = bytes;
    message->capacity = capacity;
    return ISOBAKE_OK;
}

/* Only the route is kept, since the refusal is sent along it. */
static void refuse(struct net *net, struct message *message, isobake_status why) {
    message->request.refusal = why;
    if (message->size > MAX_ROUTE_BYTES)
        message->size = MAX_ROUTE_BYTES;
    if (message->capacity > FIRST_CAPACITY)
        resize(net, message, FIRST_CAPACITY);
}

uint8_t *message_room(struct net *net, struct message *message, size_t wanted, uint64_t expected) {
    size_t limit = net->options.max_request_bytes + MAX_ROUTE_BYTES;
    if (!message->request.refusal && expected > limit - message->size)
        refuse(net, message, ISOBAKE_TOO_LARGE);
    if (message->request.refusal)
        return NULL;

    /* Memory follows the bytes that have come, not the length that was declared. */
    size_t capacity = message->capacity;
    while (capacity - message->size < wanted)
        capacity = capacity < limit / 2 ? 2 * capacity : limit;
    isobake_status why = capacity > message->capacity ? resize(net, message, capacity) : ISOBAKE_OK;
    if (why) {
        refuse(net, message, why);
        return NULL;
    }
    return message->bytes + message->size;
}

void message_append(struct net *net, struct message *message, const struct piece *piece,
                    uint64_t remaining) {
    size_t size = piece->size;
    message->received += size;
    message_room(net, message, size, size + remaining);
    if (message->request.refusal) {
        size_t route_room = MAX_ROUTE_BYTES - message->size;
        size = size < route_room ? size : route_room;
    }
    if (piece->bytes != message->bytes + message->size)
        memmove(message->bytes + message->size, piece->bytes, size);
    message->size += size;
}
