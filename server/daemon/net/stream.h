/* The listener on libuv. It speaks nng's wire format itself, straight from the frame thread.
 *
 * - A connection gets one read and a few requests in each turn of the loop.
 * - One with `max_in_flight` requests is not read, so its further requests wait in the kernel.
 * - Its timeout runs only while we wait for the peer: for its greeting, for the rest of a request,
 *   or for it to read a reply. */
#pragma once

#include "daemon/net/framing.h"
#include "daemon/net/listener.h"
#include "daemon/net/send_queue.h"

struct stream; /* one connection */
struct stream_request;

/* What differs between ipc, tcp and WebSockets. */
struct transport {
    /* One of the parsers in framing.h. */
    size_t (*parse)(struct framing *framing, uint8_t *bytes, size_t size,
                    struct fragment *fragment);
    /* Adds a reply and its headers to `unsent`. A header may be kept in `scratch`. */
    bool (*pack)(struct send_queue *unsent, struct net_part route, const struct net_part *parts,
                 size_t count, uint8_t scratch[MAX_HEADER_BYTES]);
    struct net_part opening; /* sent as soon as a connection opens */
    /* Handles a connection's first message, and must call stream_answer_greeting() once, now or
     * later. Nothing more is read until then. */
    void (*greet)(struct stream_request *greeting);
    void (*refuse_long_greeting)(struct stream *stream); /* optional; it is closed afterwards */
    bool has_close_frames;                               /* as a WebSocket does */
};

extern const struct transport websocket_transport;

struct stream_listener {
    struct listener base;
    const struct transport *transport;
    int socket;
    uv_poll_t poll;
    uv_timer_t retry;        /* resumes accepting */
    bool out_of_descriptors; /* accepting has failed for that reason, and it was logged */
    struct list streams;
    struct list spare_requests;
    size_t spare_count;
};

/* A request as it arrives, and then its reply as it leaves. */
struct stream_request {
    struct net_request base;
    struct list link; /* in its stream's outbox, or in `spare_requests` */
    struct stream *stream;
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t received; /* bytes read; more than `size` if it was refused and they were dropped */
    struct send_queue unsent;
};

/* Reuses a spare request if there is one. stream_request_recycle() makes it a spare again. */
struct stream_request *stream_request_create(struct stream_listener *listener);
void stream_request_recycle(struct stream_listener *listener, struct stream_request *request);
void stream_request_destroy(struct stream_request *request);

/* Returns space for the next `wanted` bytes, or null if the request is refused. `expected` is how
 * many the peer has said are still to come. */
uint8_t *stream_request_reserve(struct net *net, struct stream_request *request, size_t wanted,
                                uint64_t expected);

/* The fragment may have been read straight into the reserved space. */
void stream_request_append(struct net *net, struct stream_request *request,
                           const struct fragment *fragment, uint64_t remaining);

/* Starts serving a connection. It owns the socket from now on, and closes it on failure. */
void stream_open(struct stream_listener *listener, int socket, bool loopback);
void streams_close(struct stream_listener *listener);

enum after_greeting { THEN_MESSAGES, THEN_GREETING, THEN_CLOSE };

/* Sends the parts as they are, if there are any, and frees the greeting. */
void stream_answer_greeting(struct stream_request *greeting, const struct net_part *parts,
                            size_t count, enum after_greeting next);

/* The connection's client state, from the `joined` handler, which the first call runs. Null if the
 * handler refused the connection. */
void *stream_client(struct stream *stream);

/* Sends bytes without the framing of a reply. */
void stream_send(struct stream *stream, const struct net_part *parts, size_t count);

struct net *stream_net(const struct stream *stream);
