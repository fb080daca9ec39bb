#include "daemon/net/listener.h"

#include "wire/protocol.h"

#include <nng/nng.h>
#include <stdlib.h>

/* Before 1.9, nng's clean-up thread hangs for good if a connection ends between two parts of a
 * message. Every later connection then leaks its descriptor, and closing the socket never ends. */
#define NNG_IS_SOUND (NNG_MAJOR_VERSION > 1 || NNG_MINOR_VERSION >= 9)
#ifndef IPC_BY_NNG
#define IPC_BY_NNG NNG_IS_SOUND
#endif
#ifndef TCP_BY_NNG
#define TCP_BY_NNG NNG_IS_SOUND
#endif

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

bool is_served_by_nng(enum net_backend backend, enum scheme scheme) {
    static const bool by_default[] = {[SCHEME_IPC] = IPC_BY_NNG, [SCHEME_TCP] = TCP_BY_NNG};
    return scheme != SCHEME_WS && (backend == NET_AUTO ? by_default[scheme] : backend == NET_NNG);
}

static bool add_listener(struct net *net, const char *url, struct fault *fault) {
    struct address address;
    if (!address_parse(&address, url, fault))
        return false;
    bool ipc = address.scheme == SCHEME_IPC;
    if (!ipc && !is_loopback(&address.socket.any) && !net->options.has_token)
        return FAIL(fault, ISOBAKE_UNAUTHORIZED,
                    "other machines could reach it, so it needs a token (--token-file)");

    struct socket_file file = {0};
    if (ipc && !socket_file_claim(&file, &address.socket.local, fault))
        return false;
    bool by_nng = is_served_by_nng(net->options.backend, address.scheme);
    struct listener *listener = by_nng ? rep_listener_create(net, &address, fault)
                                       : stream_listener_create(net, &address, fault);
    if (!listener) {
        socket_file_release(&file);
        return false;
    }
    listener->file = file;
    list_append(&net->listeners, &listener->link);
    return true;
}

bool net_listen(struct net *net, const char *url, struct fault *fault) {
    if (add_listener(net, url, fault))
        return true;
    fault_prefix(fault, "cannot listen on %s", url);
    return false;
}

const char *net_listener_url(const struct net *net, size_t index) {
    list_for_each (link, &net->listeners)
        if (index-- == 0)
            return container_of(link, struct listener, link)->address.url;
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

struct net_peer listener_peer(const struct listener *listener, bool loopback) {
    bool ipc = listener->address.scheme == SCHEME_IPC;
    return (struct net_peer){.same_machine = ipc || loopback,
                             .needs_token = !ipc && listener->net->options.has_token};
}

bool request_hold(struct net *net, struct net_request *request, size_t size) {
    size_t share = size > SMALL_REQUEST_BYTES ? size : 0;
    size_t others = net->held_bytes - request->held_bytes;
    if (share > net->options.max_held_bytes - others)
        return false;
    request->held_bytes = share;
    net->held_bytes = others + share;
    return true;
}

static void explain_refusal(const struct net *net, isobake_status refusal, struct fault *fault) {
    if (refusal == ISOBAKE_TOO_LARGE)
        fault_set(fault, refusal, "the request is longer than the limit of %zu bytes",
                  net->options.max_request_bytes);
    else if (refusal == ISOBAKE_BUSY)
        fault_set(fault, refusal, "large requests in progress have reached the limit of %zu bytes",
                  net->options.max_held_bytes);
    else
        fail_no_memory(fault);
}

void request_deliver(struct net *net, void *client, struct net_request *request, const void *body,
                     size_t size) {
    if (size > net->options.max_request_bytes)
        request->refusal = ISOBAKE_TOO_LARGE;
    if (!request->refusal) {
        net->handlers.request(client, request, body, size);
    } else if (net->handlers.refused) {
        struct fault fault;
        explain_refusal(net, request->refusal, &fault);
        net->handlers.refused(client, request, &fault);
    } else {
        net_reply(request, NULL, 0);
    }
}
