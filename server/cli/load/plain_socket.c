#include "cli/load/plain_socket.h"

#include "base/clock.h"
#include "client/socket_ops.h"
#include "daemon/net/framing.h"
#include "geometry/box.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REDIAL_PERIOD (100 * NS_PER_MS)
#define LAST_ID_OF_ROUTE 0x80000000u

enum { MAX_REPLY_BYTES = 1280 << 20 };

struct plain_channel {
    struct list waiting;
    struct transaction *active;
    uint32_t id; /* of the active one's request, in the network's byte order */
};

/* It outlives its socket's use of it, since libuv closes a handle later. */
struct stream {
    uv_poll_t poll;
    int descriptor;
    struct framing framing;
    bool is_greeted;
    nng_msg *reply; /* of its full size, while it is coming */
};

struct plain_socket {
    struct client_socket base;
    struct plain_network *network;
    struct stream *stream; /* null while there is no connection */
    int connections;
    int64_t next_dial;
    uint32_t requests;
    struct plain_channel channels[CHANNEL_COUNT];
};

static struct plain_socket *socket_of(const struct client_socket *base) {
    return container_of(base, struct plain_socket, base);
}

static void free_stream(uv_handle_t *poll) {
    free(container_of(poll, struct stream, poll));
}

static void hang_up(struct plain_socket *sock) {
    struct stream *stream = sock->stream;
    if (!stream)
        return;
    sock->stream = NULL;
    uv_close((uv_handle_t *)&stream->poll, free_stream);
    close(stream->descriptor);
    nng_msg_free(stream->reply);
}

/* Requests are far smaller than a socket's buffer, so one that does not fit means a dead peer. */
static void send_active(struct plain_socket *sock, struct plain_channel *channel) {
    if (!sock->stream || !channel->active)
        return;
    uint8_t header[MAX_HEADER_BYTES];
    size_t size = channel->active->size, skipped = sock->network->address.scheme == SCHEME_TCP;
    size_t header_size = ipc_header(header, sizeof channel->id + size) - skipped;
    channel->id = htonl(++sock->requests | LAST_ID_OF_ROUTE);
    struct iovec parts[] = {{header + skipped, header_size},
                            {&channel->id, sizeof channel->id},
                            {(void *)channel->active->bytes, size}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 3};
    if (sendmsg(sock->stream->descriptor, &message, MSG_NOSIGNAL) !=
        (ssize_t)(header_size + sizeof channel->id + size))
        hang_up(sock);
}

static void advance(struct plain_socket *sock, struct plain_channel *channel) {
    if (channel->active || list_is_empty(&channel->waiting))
        return;
    channel->active = container_of(channel->waiting.next, struct transaction, in_channel);
    list_remove(&channel->active->in_channel);
    send_active(sock, channel);
}

/* Takes over the reply. One to a request that was withdrawn is dropped. */
static void deliver(struct plain_socket *sock, nng_msg *reply) {
    uint32_t id;
    bool has_id = nng_msg_trim_u32(reply, &id) == 0;
    for (int i = 0; has_id && i < CHANNEL_COUNT; i++) {
        struct plain_channel *channel = &sock->channels[i];
        if (!channel->active || channel->id != htonl(id))
            continue;
        nng_msg_set_pipe(reply, (nng_pipe){(uint32_t)sock->connections});
        transaction_end(channel->active, 0, reply);
        channel->active = NULL;
        advance(sock, channel);
        return;
    }
    nng_msg_free(reply);
}

static uint8_t *rest_of_reply(const struct stream *stream) {
    return (uint8_t *)nng_msg_body(stream->reply) + nng_msg_len(stream->reply) -
           stream->framing.remaining;
}

/* False if the stream cannot go on. */
static bool take_fragment(struct plain_socket *sock, const struct fragment *fragment) {
    struct stream *stream = sock->stream;
    if (fragment->kind != FRAGMENT_MESSAGE)
        return fragment->kind == FRAGMENT_NONE;
    if (!stream->is_greeted) {
        stream->is_greeted = fragment->last;
        return true;
    }
    uint64_t rest = stream->framing.remaining;
    if (!stream->reply &&
        (rest > MAX_REPLY_BYTES || nng_msg_alloc(&stream->reply, fragment->size + rest) != 0))
        return false;
    uint8_t *place = rest_of_reply(stream) - fragment->size;
    if (place != fragment->bytes)
        memcpy(place, fragment->bytes, fragment->size);
    if (fragment->last) {
        nng_msg *reply = stream->reply;
        stream->reply = NULL;
        deliver(sock, reply);
    }
    return true;
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    struct plain_socket *sock = poll->data;
    struct plain_network *network = sock->network;
    (void)events;
    struct stream *stream = sock->stream;
    /* The rest of a long reply goes straight to its place. */
    uint8_t *bytes = stream->reply ? rest_of_reply(stream) : network->buffer;
    ssize_t size = recv(stream->descriptor, bytes,
                        stream->reply ? stream->framing.remaining : sizeof network->buffer, 0);
    if (status < 0 || size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR))
        hang_up(sock);
    for (ssize_t at = 0; sock->stream && at < size;) {
        struct fragment fragment;
        at += (ssize_t)(network->address.scheme == SCHEME_TCP ? tcp_parse : ipc_parse)(
            &sock->stream->framing, bytes + at, (size_t)(size - at), &fragment);
        if (!take_fragment(sock, &fragment))
            hang_up(sock);
    }
}

/* A descriptor that has been connected and has sent its greeting, or -1. */
static int open_descriptor(const struct address *address) {
    static const uint8_t greeting[SP_GREETING_BYTES] = {0, 'S', 'P', 0, 0, 0x30}; /* of req0 */
    const struct timeval patience = {.tv_sec = 1};
    const int on = 1;
    int descriptor = socket(address->socket.any.sa_family, SOCK_STREAM, 0);
    if (descriptor < 0)
        return -1;
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (address->scheme == SCHEME_TCP)
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (connect(descriptor, &address->socket.any, address->socket_size) == 0 &&
        send(descriptor, greeting, sizeof greeting, MSG_NOSIGNAL) == sizeof greeting)
        return descriptor;
    int error = errno;
    close(descriptor);
    errno = error;
    return -1;
}

static bool dial(struct plain_socket *sock) {
    int descriptor = open_descriptor(&sock->network->address);
    sock->next_dial = clock_now() + REDIAL_PERIOD;
    if (descriptor < 0)
        return false;
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream || uv_poll_init_socket(&sock->network->loop, &stream->poll, descriptor) != 0) {
        close(descriptor);
        free(stream);
        return false;
    }
    stream->descriptor = descriptor;
    stream->poll.data = sock;
    uv_poll_start(&stream->poll, UV_READABLE, on_readable);
    sock->stream = stream;
    sock->connections++;
    for (int i = 0; i < CHANNEL_COUNT; i++)
        send_active(sock, &sock->channels[i]);
    uv_run(&sock->network->loop, UV_RUN_NOWAIT); /* only then is the descriptor watched */
    return true;
}

static void start(struct client_socket *base, struct transaction *transaction) {
    struct plain_channel *channel = &socket_of(base)->channels[transaction->channel];
    transaction->ended = false;
    transaction->reply = NULL;
    list_append(&channel->waiting, &transaction->in_channel);
    advance(socket_of(base), channel);
}

static bool await(struct client_socket *base, struct transaction *transaction, int64_t deadline) {
    struct plain_socket *sock = socket_of(base);
    while (!transaction->ended) {
        if (!sock->stream && clock_now() >= sock->next_dial)
            dial(sock);
        if (!deadline || clock_now() >= deadline)
            break;
        plain_network_run(sock->network, min64(deadline, clock_now() + REDIAL_PERIOD));
    }
    return transaction->ended;
}

static void withdraw(struct client_socket *base, struct transaction *transaction) {
    struct plain_channel *channel = &socket_of(base)->channels[transaction->channel];
    list_remove(&transaction->in_channel);
    if (channel->active == transaction)
        channel->active = NULL;
    advance(socket_of(base), channel);
}

static bool is_connected(const struct client_socket *base) {
    return socket_of(base)->stream != NULL;
}

static void redial(struct client_socket *base) {
    if (socket_of(base)->network->address.scheme == SCHEME_TCP)
        hang_up(socket_of(base));
}

/* A request that was started has been sent whole, so there is nothing to wait for. */
static void drain(struct client_socket *base) {
    (void)base;
}

static void destroy(struct client_socket *base) {
    hang_up(socket_of(base));
    free(socket_of(base));
}

struct client_socket *plain_socket_create(struct plain_network *network, struct fault *fault) {
    static const struct socket_ops ops = {start,  await, withdraw, is_connected,
                                          redial, drain, destroy};
    struct plain_socket *sock = malloc(sizeof *sock);
    if (!sock) {
        fail_no_memory(fault);
        return NULL;
    }
    *sock = (struct plain_socket){.base.ops = &ops, .network = network};
    for (int i = 0; i < CHANNEL_COUNT; i++)
        list_init(&sock->channels[i].waiting);
    if (dial(sock))
        return &sock->base;
    fault_set(fault, ISOBAKE_IO_ERROR, "cannot connect to %s: %m", network->address.url);
    free(sock);
    return NULL;
}

struct plain_network *plain_network_create(const char *url, struct fault *fault) {
    struct address address;
    if (!address_parse(&address, url, fault))
        return NULL;
    if (address.scheme == SCHEME_WS) {
        fault_set(fault, ISOBAKE_BAD_REQUEST, "--plain-sockets needs an ipc:// or tcp:// URL");
        return NULL;
    }
    struct plain_network *network = malloc(sizeof *network);
    int error = network ? uv_loop_init(&network->loop) : UV_ENOMEM;
    if (error) {
        free(network);
        fault_set(fault, ISOBAKE_IO_ERROR, "cannot start an event loop: %s", uv_strerror(error));
        return NULL;
    }
    network->address = address;
    return network;
}

void plain_network_destroy(struct plain_network *network) {
    if (!network)
        return;
    uv_run(&network->loop, UV_RUN_NOWAIT);
    uv_loop_close(&network->loop);
    free(network);
}

/* libuv's own timers count whole milliseconds, which is too coarse to pace frames. */
void plain_network_run(struct plain_network *network, int64_t deadline) {
    struct pollfd events = {uv_backend_fd(&network->loop), POLLIN, 0};
    struct timespec duration = clock_timespec(max64(deadline - clock_now(), 0));
    ppoll(&events, 1, &duration, NULL);
    uv_run(&network->loop, UV_RUN_NOWAIT);
}
