/* What the two kinds of listener share: libnng's, and the one on libuv. */
#pragma once

#include "base/list.h"
#include "daemon/net/address.h"
#include "daemon/net/net.h"
#include "daemon/net/socket_file.h"

/* A request up to this size is never refused for lack of room, and its buffer is kept for the
 * next. */
enum { SMALL_REQUEST_BYTES = 16 << 10 };

struct net {
    uv_loop_t *loop;
    struct net_options options; /* with the defaults filled in */
    struct net_handlers handlers;
    struct net_site site;
    struct list listeners;
    size_t held_bytes; /* the memory of all large requests */
    bool closed;
};

struct listener {
    struct list link;
    struct net *net;
    struct address address;
    struct socket_file file;
    bool implicit; /* the ::1 that comes with `localhost`, which net_listener_url() leaves out */
    void (*close)(struct listener *listener);
    void (*destroy)(struct listener *listener);
};

struct net_request {
    void (*reply)(struct net_request *request, const struct net_part *parts, size_t count);
    size_t held_bytes;      /* its part of the net's `held_bytes` */
    isobake_status refusal; /* why its body was not kept */
};

/* Whether the build was told to serve this scheme with libnng. That is never the default, since
 * libnng hangs or leaks when a client leaves inside a message: see docs/listeners.md. */
static inline bool build_uses_nng(enum scheme scheme) {
    static const bool uses_nng[SCHEME_WS + 1] = {
#ifdef IPC_BY_NNG
        [SCHEME_IPC] = true,
#endif
#ifdef TCP_BY_NNG
        [SCHEME_TCP] = true,
#endif
        [SCHEME_WS] = false};
    return uses_nng[scheme];
}

/* Each sets the real port in the listener's copy of `address`. */
struct listener *stream_listener_create(struct net *net, const struct address *address,
                                        struct fault *fault);
struct listener *rep_listener_create(struct net *net, const struct address *address,
                                     struct fault *fault);

/* What the `joined` handler is told about a new connection. */
struct net_peer listener_peer(const struct listener *listener, bool loopback);

/* Counts `size` bytes as the memory of this request. Returns false, and changes nothing, if that
 * would pass `max_held_bytes`. */
bool request_hold(struct net *net, struct net_request *request, size_t size);

/* Calls the `request` handler, or `refused` if the body was not kept. */
void request_deliver(struct net *net, void *client, struct net_request *request, const void *body,
                     size_t size);
