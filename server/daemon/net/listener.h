/* What the two kinds of listener share: libnng's, and the one on libuv. */
#pragma once

#include "base/list.h"
#include "daemon/net/address.h"
#include "daemon/net/net.h"
#include "daemon/net/socket_file.h"

/* A request up to this size is always taken, and its buffer is kept for the next. */
enum { SMALL_REQUEST_BYTES = 16 << 10 };

struct net {
    uv_loop_t *loop;
    struct net_options options; /* with the defaults filled in */
    struct net_handlers handlers;
    struct net_site site;
    struct list listeners;
    size_t held_bytes;
    bool closed;
};

struct listener {
    struct list link;
    struct net *net;
    struct address address;
    struct socket_file file;
    void (*close)(struct listener *listener);
    void (*destroy)(struct listener *listener);
};

struct net_request {
    void (*reply)(struct net_request *request, const struct net_part *parts, size_t count);
    size_t held_bytes;      /* its share of the net's */
    isobake_status refusal; /* why its body was not kept */
};

bool is_served_by_nng(enum net_backend backend, enum scheme scheme);

/* Each sets the real port in the listener's copy of `address`. */
struct listener *stream_listener_create(struct net *net, const struct address *address,
                                        struct fault *fault);
struct listener *rep_listener_create(struct net *net, const struct address *address,
                                     struct fault *fault);

struct net_peer listener_peer(const struct listener *listener, bool loopback);

/* Sets how much memory a request holds. False, changing nothing, if the net cannot spare it. */
bool request_hold(struct net *net, struct net_request *request, size_t size);

/* Hands a request, or its refusal, to the service. */
void request_deliver(struct net *net, void *client, struct net_request *request, const void *body,
                     size_t size);
