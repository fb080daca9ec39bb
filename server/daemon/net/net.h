/* The daemon's listeners, behind one interface. Every call and every callback is on the thread
 * that runs the loop.
 *
 * A client is one connection. It has `joined`, then any number of `request`s, then `left`. Each
 * request ends with exactly one net_reply(), even if its client has left by then. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "util/blob.h"

#include <uv.h>

struct net;
struct net_request;

struct net_peer {
    bool same_machine; /* came through ipc or a loopback address */
    bool needs_token;  /* came through a listener that asks for the token */
};

struct net_handlers {
    void *context;
    /* Returns the service's state for the new client, or null to close the connection. */
    void *(*joined)(void *context, const struct net_peer *peer);
    /* `body` lasts until the reply, and other threads may read it until then. */
    void (*request)(void *client, struct net_request *request, const void *body, size_t size);
    /* Never called from inside net_reply(). */
    void (*left)(void *client);
    /* Optional. It is called in place of `request` when the body was dropped, with a fault of
     * `too_large`, `busy` or `no_memory`, and must reply too. Without this handler, such a client
     * is closed. */
    void (*refused)(void *client, struct net_request *request, const struct fault *fault);
};

/* What serves ipc and tcp. By default the build decides. */
enum net_backend { NET_AUTO, NET_LIBUV, NET_NNG };

/* Zero means the default. */
struct net_options {
    size_t max_request_bytes;
    unsigned max_in_flight;   /* one client's requests whose replies have not been sent in full */
    unsigned send_timeout_ms; /* a client that reads nothing for this long is closed */
    /* With a token, every listener but ipc asks for it. Without, listening beyond loopback is
     * refused. */
    bool has_token;
    unsigned handshake_timeout_ms;
    /* The most memory for all clients' large requests together, whole or half received. The default
     * leaves room for three of the largest. */
    size_t max_held_bytes;
    enum net_backend backend;
};

enum { NET_MAX_IN_FLIGHT = 8, NET_SEND_TIMEOUT_MS = 30000, NET_HANDSHAKE_TIMEOUT_MS = 10000 };

/* A stretch of a reply. Bytes that lie in a blob are borrowed until they are sent; others are sent
 * or copied before net_reply() returns. */
struct net_part {
    const void *bytes;
    size_t size;
    struct blob *blob;
};

struct http_exchange;

/* What ws:// listeners offer to browsers. */
struct net_site {
    void *context;
    /* Answers with http_respond(), at once, or later from a copy of `exchange`. */
    void (*serve)(void *context, const struct http_exchange *exchange);
    /* Other sites whose pages may connect, such as "https://game.example", or "*" for all. */
    const char *const *origins;
    size_t origin_count;
};

struct net *net_create(uv_loop_t *loop, const struct net_options *options,
                       const struct net_handlers *handlers, struct fault *fault);

/* `url` is ipc://PATH, tcp://HOST:PORT or ws://HOST:PORT. */
bool net_listen(struct net *net, const char *url, struct fault *fault);

/* What `site` points to must last until net_close(). */
void net_set_site(struct net *net, const struct net_site *site);

/* The URL of the listener that was added `index`th, with the port that it really has. Null beyond
 * the last. */
const char *net_listener_url(const struct net *net, size_t index);

/* Ends a request. With no parts, or without memory, nothing is sent and the client is closed. */
void net_reply(struct net_request *request, const struct net_part *parts, size_t count);

/* Stops listening, removes socket files, and calls `left` for every client before it returns.
 * Requests that are still open may be replied to afterwards. */
void net_close(struct net *net);

/* After net_close(), once every request has ended and the loop has run dry. */
void net_destroy(struct net *net);
