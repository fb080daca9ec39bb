#include "daemon/net/stream.h"

#include "platform/socket.h"
#include "util/log.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ACCEPTS_PER_TURN = 16, RETRY_MS = 50, IPC_SEND_BUFFER_BYTES = 1 << 20 };

static const char req_greeting[SP_GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x30, 0, 0};
static const char rep_greeting[SP_GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x31, 0, 0};

static void sp_greet(struct stream_request *greeting) {
    bool is_req = !memcmp(greeting->bytes, req_greeting, sizeof req_greeting);
    stream_answer_greeting(greeting, NULL, 0, is_req ? THEN_MESSAGES : THEN_CLOSE);
}

static bool ipc_pack(struct send_queue *unsent, struct net_part route, const struct net_part *parts,
                     size_t count, uint8_t scratch[MAX_HEADER_BYTES]) {
    size_t size = ipc_header(scratch, route.size + parts_size(parts, count));
    const struct net_part envelope[] = {{.bytes = scratch, .size = size}, route};
    return send_queue_add(unsent, envelope, 2) && send_queue_add(unsent, parts, count);
}

static bool tcp_pack(struct send_queue *unsent, struct net_part route, const struct net_part *parts,
                     size_t count, uint8_t scratch[MAX_HEADER_BYTES]) {
    if (!ipc_pack(unsent, route, parts, count, scratch))
        return false;
    send_queue_advance(unsent, 1); /* tcp's header is ipc's without its first byte */
    return true;
}

static const struct transport ipc_transport = {
    .parse = ipc_parse,
    .pack = ipc_pack,
    .opening = {.bytes = rep_greeting, .size = sizeof rep_greeting},
    .greet = sp_greet,
};

static const struct transport tcp_transport = {
    .parse = tcp_parse,
    .pack = tcp_pack,
    .opening = {.bytes = rep_greeting, .size = sizeof rep_greeting},
    .greet = sp_greet,
};

static const struct transport *const transports[] = {[SCHEME_IPC] = &ipc_transport,
                                                     [SCHEME_TCP] = &tcp_transport,
                                                     [SCHEME_WS] = &websocket_transport};

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

static void on_readable(uv_poll_t *poll, int status, int events);

static void on_retry(uv_timer_t *timer) {
    struct stream_listener *listener = timer->data;
    uv_poll_start(&listener->poll, UV_READABLE, on_readable);
}

/* A connection that cannot be accepted would wake the loop again at once, so stop polling for a
 * while. The connection waits in the backlog. */
static void pause_accepting(struct stream_listener *listener, int error) {
    if (!listener->out_of_descriptors)
        log_warning("new clients of %s must wait: %s", listener->base.address.url, strerror(error));
    listener->out_of_descriptors = true;
    uv_poll_stop(&listener->poll);
    uv_timer_start(&listener->retry, on_retry, RETRY_MS, 0);
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    struct stream_listener *listener = poll->data;
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        union socket_address peer = {0};
        socklen_t size = sizeof peer;
        int socket = socket_accept(listener->socket, &peer.any, &size);
        if (socket < 0) {
            if (errno == EAGAIN)
                listener->out_of_descriptors = false;
            else if (errno != EINTR && errno != ECONNABORTED)
                pause_accepting(listener, errno);
            return;
        }
        if (listener->base.address.scheme == SCHEME_IPC) {
            set_option(socket, SOL_SOCKET, SO_SNDBUF, IPC_SEND_BUFFER_BYTES);
        } else {
            set_option(socket, IPPROTO_TCP, TCP_NODELAY, true);
            set_option(socket, SOL_SOCKET, SO_KEEPALIVE, true);
        }
        stream_open(listener, socket, is_loopback(&peer.any));
    }
}

/* bind() gives the file the socket's own mode, so it is never open to others. */
static bool bind_and_listen(int socket, struct address *address) {
    bool ipc = address->scheme == SCHEME_IPC;
    if (!ipc)
        set_option(socket, SOL_SOCKET, SO_REUSEADDR, true);
    else if (fchmod(socket, 0600) != 0)
        return false;
    if (bind(socket, &address->socket.any, address->socket_size) != 0 ||
        listen(socket, SOMAXCONN) != 0)
        return false;
    if (ipc)
        return true;
    if (getsockname(socket, &address->socket.any, &address->socket_size) != 0)
        return false;
    address_set_port(address, port_of(&address->socket));
    return true;
}

static void close_listener(struct listener *base) {
    struct stream_listener *listener = container_of(base, struct stream_listener, base);
    uv_close((uv_handle_t *)&listener->poll, NULL);
    uv_close((uv_handle_t *)&listener->retry, NULL);
    close(listener->socket);
    streams_close(listener);
}

static void destroy_listener(struct listener *base) {
    struct stream_listener *listener = container_of(base, struct stream_listener, base);
    list_for_each (link, &listener->spare_requests)
        stream_request_destroy(container_of(link, struct stream_request, link));
    free(listener);
}

struct listener *stream_listener_create(struct net *net, const struct address *address,
                                        struct fault *fault) {
    struct stream_listener *listener = calloc(1, sizeof *listener);
    if (!listener) {
        fail_no_memory(fault);
        return NULL;
    }
    listener->base = (struct listener){
        .net = net, .address = *address, .close = close_listener, .destroy = destroy_listener};
    listener->transport = transports[address->scheme];
    list_init(&listener->streams);
    list_init(&listener->spare_requests);

    listener->socket = socket_open(address->socket.any.sa_family, SOCK_STREAM);
    int error = listener->socket >= 0 && bind_and_listen(listener->socket, &listener->base.address)
                    ? uv_poll_init(net->loop, &listener->poll, listener->socket)
                    : uv_translate_sys_error(errno);
    if (error) {
        fault_set(fault, ISOBAKE_IO_ERROR, "%s", uv_strerror(error));
        if (listener->socket >= 0)
            close(listener->socket);
        free(listener);
        return NULL;
    }
    uv_timer_init(net->loop, &listener->retry);
    listener->poll.data = listener->retry.data = listener;
    uv_poll_start(&listener->poll, UV_READABLE, on_readable);
    return &listener->base;
}
