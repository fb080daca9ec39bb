#include "daemon/net/listener.h"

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
        request->reply(request, NULL, 0);
    }
}
