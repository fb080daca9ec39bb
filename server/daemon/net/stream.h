/* The listener on libuv. It speaks nng's wire format itself, straight from the frame thread.
 *
 * - A connection gets one read and a few requests in each turn of the loop.
 * - One that has all its requests in flight is not read, so the kernel holds its excess back.
 * - Its timer runs only while the peer owes something: a greeting, the rest of a request, or room
 *   for a reply. */
#pragma once

#include "daemon/net/framing.h"
#include "daemon/net/listener.h"
#include "daemon/net/send_queue.h"

struct stream; /* one connection */

/* What differs between ipc, tcp and WebSockets. */
struct transport {
    size_t (*parse)(struct framing *framing, uint8_t *bytes, size_t size,
                    struct fragment *fragment);
    /* Frames a reply. What it adds to the parcel may point into `scratch`. */
    bool (*pack)(struct send_queue *unsent, struct net_part route, const struct net_part *parts,
                 size_t count, uint8_t scratch[MAX_HEADER_BYTES]);
    struct net_part opening; /* sent unasked */
    /* Answers the peer's greeting. True makes it a client, and false sends it away. */
    bool (*greet)(struct stream *stream, struct text greeting);
};

extern const struct transport websocket_transport;

struct stream_listener {
    struct listener base;
    const struct transport *transport;
    int socket;
    uv_poll_t poll;
    uv_timer_t retry;
    bool out_of_descriptors; /* of descriptors */
    struct list streams;
    struct list spare_requests;
    size_t spare_count;
};

/* A request as it arrives, and then its reply as it leaves. */
struct stream_request {
    struct net_request base;
    struct list link; /* in an outbox, or spare */
    struct stream *stream;
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t received; /* more than `size` once it is refused */
    struct send_queue unsent;
};

struct stream_request *stream_request_create(struct stream_listener *listener);
void stream_request_recycle(struct stream_listener *listener, struct stream_request *request);
void stream_request_destroy(struct stream_request *request);

/* Room for `wanted` more bytes, of the `expected` that the peer says will come. Returns null if the
 * request is refused. */
uint8_t *stream_request_reserve(struct net *net, struct stream_request *request, size_t wanted,
                                uint64_t expected);

/* The piece may already lie in that room. */
void stream_request_append(struct net *net, struct stream_request *request,
                           const struct fragment *fragment, uint64_t remaining);

/* Takes the socket, even if it fails. */
void stream_open(struct stream_listener *listener, int socket, bool loopback);
void streams_close(struct stream_listener *listener);

/* Sends bytes as they are. */
void stream_send(struct stream *stream, const struct net_part *parts, size_t count);

struct net *stream_net(const struct stream *stream);
