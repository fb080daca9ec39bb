#include "daemon/net/listener.h"

#include "util/log.h"
#include "wire/protocol.h"

#include <stdlib.h>

static struct net_options with_defaults(struct net_options options) {
    if (!options.max_request_bytes)
        options.max_request_bytes = PROTOCOL_MAX_REQUEST_BYTES;
    if (!options.max_in_flight)
        options.max_in_flight = NET_MAX_IN_FLIGHT;
    if (!options.send_timeout_ms)
        options.send_timeout_ms = NET_SEND_TIMEOUT_MS;
    if (!options.handshake_timeout_ms)
        options.handshake_timeout_ms = NET_HANDSHAKE_TIMEOUT_MS;
    if (!options.max_held_bytes)
        options.max_held_bytes = 3 * (options.max_request_bytes + SMALL_REQUEST_BYTES);
    return options;
}

struct net *net_create(uv_loop_t *loop, const struct net_options *options,
                       const struct net_handlers *handlers, struct fault *fault) {
    struct net *net = malloc(sizeof *net);
    if (!net) {
        fail_no_memory(fault);
        return NULL;
    }
    *net = (struct net){.loop = loop, .options = with_defaults(*options), .handlers = *handlers};
    list_init(&net->listeners);
    return net;
}

void net_set_site(struct net *net, const struct net_site *site) {
    net->site = *site;
}

static bool is_served_by_nng(enum net_backend backend, enum scheme scheme) {
    return scheme != SCHEME_WS &&
           (backend == NET_AUTO ? build_uses_nng(scheme) : backend == NET_NNG);
}

static struct listener *add_listener(struct net *net, const struct address *address,
                                     struct fault *fault) {
    struct socket_file file = {0};
    if (address->scheme == SCHEME_IPC && !socket_file_claim(&file, &address->socket.local, fault))
        return NULL;
    bool by_nng = is_served_by_nng(net->options.backend, address->scheme);
    struct listener *listener = by_nng ? rep_listener_create(net, address, fault)
                                       : stream_listener_create(net, address, fault);
    if (!listener) {
        socket_file_release(&file);
        return NULL;
    }
    listener->file = file;
    list_append(&net->listeners, &listener->link);
    return listener;
}

static struct listener *find_listener(const struct net *net, const char *url) {
    list_for_each (link, &net->listeners) {
        struct listener *listener = container_of(link, struct listener, link);
        if (!strcmp(listener->address.url, url))
            return listener;
    }
    return NULL;
}

/* Many clients try only the first address of `localhost`, which is usually ::1. A failure is only a
 * warning, since containers often have that name for ::1 but no IPv6. */
static void add_ipv6_loopback(struct net *net, const struct address *ipv4) {
    struct address address = address_on_ipv6_loopback(ipv4);
    if (find_listener(net, address.url))
        return;
    struct fault fault;
    struct listener *listener = add_listener(net, &address, &fault);
    if (listener)
        listener->implicit = true;
    else
        log_warning("listening on %s, but not on %s: %s", ipv4->url, address.url, fault.message);
}

static bool listen_on(struct net *net, const char *url, struct fault *fault) {
    struct address address;
    if (!address_parse(&address, url, fault))
        return false;
    if (address.scheme != SCHEME_IPC && !is_loopback(&address.socket.any) &&
        !net->options.has_token)
        return FAIL(fault, ISOBAKE_UNAUTHORIZED,
                    "other machines could reach it, so it needs a token (--token-file)");

    struct listener *listener = find_listener(net, address.url);
    if (listener && listener->implicit) {
        listener->implicit = false;
        list_remove(&listener->link);
        list_append(&net->listeners, &listener->link);
        return true;
    }
    listener = add_listener(net, &address, fault);
    if (listener && address.also_ipv6_loopback)
        add_ipv6_loopback(net, &listener->address);
    return listener != NULL;
}

bool net_listen(struct net *net, const char *url, struct fault *fault) {
    if (listen_on(net, url, fault))
        return true;
    fault_prefix(fault, "cannot listen on %s", url);
    return false;
}

const char *net_listener_url(const struct net *net, size_t index) {
    list_for_each (link, &net->listeners) {
        const struct listener *listener = container_of(link, struct listener, link);
        if (!listener->implicit && index-- == 0)
            return listener->address.url;
    }
    return NULL;
}

void net_reply(struct net_request *request, const struct net_part *parts, size_t count) {
    request->reply(request, parts, count);
}

void net_close(struct net *net) {
    if (!net || net->closed)
        return;
    net->closed = true;
    list_for_each (link, &net->listeners) {
        struct listener *listener = container_of(link, struct listener, link);
        listener->close(listener);
        socket_file_release(&listener->file);
    }
}

void net_destroy(struct net *net) {
    if (!net)
        return;
    list_for_each (link, &net->listeners) {
        struct listener *listener = container_of(link, struct listener, link);
        listener->destroy(listener);
    }
    free(net);
}
