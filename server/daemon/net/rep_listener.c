/* The listener on libnng: a cooked rep0 socket and a pool of contexts.
 *
 * - nng's threads only post notes to the inbox, and copy large replies. All else happens on the
 *   frame thread, in the order of the notes.
 * - An exchange is one context. At any time it belongs to nng, the inbox, a peer's queue, the
 *   service or the spares.
 * - nng reads whatever a client sends, so requests beyond those in flight wait in a short queue,
 *   and the rest are dropped. REQ sends them again. */
#include "daemon/net/listener.h"
#include "daemon/net/peers.h"
#include "daemon/net/send_queue.h"

#include "util/log.h"

#include <nng/protocol/reqrep0/rep.h>
#include <stdlib.h>

enum {
    RECEIVERS = 32,
    MAX_QUEUED = 56,
    MAX_SPARES = 1024,
    COPY_ELSEWHERE_BYTES = 128 << 10,
};

struct rep_listener {
    struct listener base;
    nng_socket socket;
    struct inbox inbox;
    struct peers peers;
    struct list exchanges, spares;
    size_t receivers, spare_count;
};

struct exchange {
    struct net_request request;
    struct list link; /* in the list of all */
    struct note note; /* its link also serves a peer's queue and the spares */
    struct rep_listener *listener;
    struct peer *peer;
    nng_ctx context;
    nng_aio *aio;
    enum { RECEIVING, COPYING, SENDING } step;
    int error;
    nng_msg *body;
    struct send_queue unsent;
};

static bool is_closed(const struct rep_listener *listener) {
    return listener->base.net->closed;
}

static struct exchange *exchange_at(struct list *link) {
    return container_of(link, struct exchange, note.link);
}

/* Any thread. */
static void report(struct exchange *exchange, int error) {
    exchange->error = error;
    inbox_post(&exchange->listener->inbox, &exchange->note);
}

/* Any thread. */
static void copy_and_send(struct exchange *exchange, const struct net_part *parts, size_t count) {
    nng_msg *message;
    exchange->step = SENDING;
    if (nng_msg_alloc(&message, parts_size(parts, count)) != 0) {
        report(exchange, NNG_ENOMEM);
        return;
    }
    uint8_t *at = nng_msg_body(message);
    for (size_t i = 0; i < count; i++)
        if (parts[i].size)
            at = mempcpy(at, parts[i].bytes, parts[i].size);
    nng_aio_set_msg(exchange->aio, message);
    nng_aio_set_timeout(exchange->aio,
                        (nng_duration)exchange->listener->base.net->options.send_timeout_ms);
    nng_ctx_send(exchange->context, exchange->aio);
}

/* On one of nng's threads. */
static void on_aio(void *argument) {
    struct exchange *exchange = argument;
    if (exchange->step == COPYING) {
        copy_and_send(exchange, exchange->unsent.parts, exchange->unsent.count);
        return;
    }
    int error = nng_aio_result(exchange->aio);
    if (exchange->step == RECEIVING && !error)
        exchange->body = nng_aio_get_msg(exchange->aio);
    if (exchange->step == SENDING && error)
        nng_msg_free(nng_aio_get_msg(exchange->aio));
    report(exchange, error);
}

static void destroy_exchange(struct exchange *exchange) {
    list_remove(&exchange->link);
    nng_ctx_close(exchange->context);
    nng_aio_free(exchange->aio);
    send_queue_finish(&exchange->unsent);
    free(exchange);
}

static void drop_body(struct exchange *exchange) {
    if (exchange->body)
        nng_msg_free(exchange->body);
    exchange->body = NULL;
    request_hold(exchange->listener->base.net, &exchange->request, 0);
}

static void recycle(struct exchange *exchange) {
    struct rep_listener *listener = exchange->listener;
    drop_body(exchange);
    send_queue_clear(&exchange->unsent);
    exchange->request.refusal = ISOBAKE_OK;
    list_remove(&exchange->note.link);
    if (listener->spare_count == MAX_SPARES) {
        destroy_exchange(exchange);
        return;
    }
    list_append(&listener->spares, &exchange->note.link);
    listener->spare_count++;
}

static void deliver_queued(struct net *net, struct peer *peer) {
    while (peer->client && peer->queued && peer->in_flight < net->options.max_in_flight) {
        struct exchange *exchange = exchange_at(peer->queue.next);
        nng_msg *body = exchange->body;
        list_remove(&exchange->note.link);
        peer->queued--;
        peer->in_flight++;
        request_deliver(net, peer->client, &exchange->request, body ? nng_msg_body(body) : NULL,
                        body ? nng_msg_len(body) : 0);
    }
}

static void dismiss(struct rep_listener *listener, struct peer *peer) {
    void *client = peer->client;
    peer->client = NULL;
    peer->queued = 0;
    list_for_each (link, &peer->queue)
        recycle(exchange_at(link));
    if (client)
        listener->base.net->handlers.left(client);
}

static void on_replied(struct exchange *exchange) {
    struct rep_listener *listener = exchange->listener;
    struct peer *peer = exchange->peer;
    if (exchange->error && peer->client && !is_closed(listener)) {
        if (exchange->error == NNG_ETIMEDOUT)
            log_warning("closed a client that stopped reading its replies");
        nng_pipe_close(peer->pipe);
        dismiss(listener, peer);
    }
    recycle(exchange);
    peer->in_flight--;
    if (!is_closed(listener))
        deliver_queued(listener->base.net, peer);
    peer_release(peer);
}

static size_t borrowed_size(const struct net_part *parts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].blob ? parts[i].size : 0;
    return size;
}

static void reply(struct net_request *request, const struct net_part *parts, size_t count) {
    struct exchange *exchange = container_of(request, struct exchange, request);
    struct send_queue *unsent = &exchange->unsent;
    exchange->step = SENDING;
    if (is_closed(exchange->listener)) {
        on_replied(exchange);
    } else if (!count || !exchange->peer->client) {
        report(exchange, NNG_ECLOSED);
    } else if (borrowed_size(parts, count) >= COPY_ELSEWHERE_BYTES &&
               send_queue_add(unsent, parts, count) && send_queue_keep(unsent) &&
               nng_aio_begin(exchange->aio)) {
        exchange->step = COPYING;
        nng_aio_finish(exchange->aio, 0);
    } else {
        copy_and_send(exchange, parts, count);
    }
}

static void on_received(struct exchange *exchange) {
    struct rep_listener *listener = exchange->listener;
    struct net *net = listener->base.net;
    listener->receivers--;
    struct peer *peer =
        exchange->body ? peers_find(&listener->peers, nng_msg_get_pipe(exchange->body)) : NULL;
    if (!peer || !peer->client || peer->queued == MAX_QUEUED || is_closed(listener)) {
        recycle(exchange);
        return;
    }
    size_t size = nng_msg_len(exchange->body);
    if (size > net->options.max_request_bytes)
        exchange->request.refusal = ISOBAKE_TOO_LARGE;
    else if (!request_hold(net, &exchange->request, size))
        exchange->request.refusal = ISOBAKE_BUSY;
    if (exchange->request.refusal)
        drop_body(exchange);
    exchange->peer = peer;
    list_append(&peer->queue, &exchange->note.link);
    peer->queued++;
    deliver_queued(net, peer);
}

static struct exchange *take_exchange(struct rep_listener *listener) {
    if (listener->spare_count) {
        struct exchange *warmest = exchange_at(listener->spares.previous);
        list_remove(&warmest->note.link);
        listener->spare_count--;
        return warmest;
    }
    struct exchange *exchange = malloc(sizeof *exchange);
    if (!exchange)
        return NULL;
    *exchange = (struct exchange){.request.reply = reply, .listener = listener};
    note_init(&exchange->note, NOTE_EXCHANGE);
    list_append(&listener->exchanges, &exchange->link);
    if (nng_aio_alloc(&exchange->aio, on_aio, exchange) == 0 &&
        nng_ctx_open(&exchange->context, listener->socket) == 0)
        return exchange;
    destroy_exchange(exchange);
    return NULL;
}

/* Without memory it makes do with fewer, and exchanges that end make up the number. */
static void start_receivers(struct rep_listener *listener) {
    while (listener->receivers < RECEIVERS && !is_closed(listener)) {
        struct exchange *exchange = take_exchange(listener);
        if (!exchange)
            return;
        listener->receivers++;
        exchange->step = RECEIVING;
        nng_aio_set_timeout(exchange->aio, NNG_DURATION_INFINITE);
        nng_ctx_recv(exchange->context, exchange->aio);
    }
}

static void on_joined(struct rep_listener *listener, struct peer *peer) {
    if (is_closed(listener))
        return;
    const struct net_handlers *handlers = &listener->base.net->handlers;
    struct net_peer facts = listener_peer(&listener->base, peer->loopback);
    peer->client = handlers->joined(handlers->context, &facts);
    if (!peer->client)
        nng_pipe_close(peer->pipe);
}

static void on_left(struct rep_listener *listener, struct peer *peer) {
    dismiss(listener, peer);
    peers_remove(&listener->peers, peer);
}

static void read_notes(struct inbox *inbox) {
    struct rep_listener *listener = container_of(inbox, struct rep_listener, inbox);
    for (struct note *note; (note = inbox_next(inbox));) {
        if (note->kind == NOTE_JOINED)
            on_joined(listener, container_of(note, struct peer, joined));
        else if (note->kind == NOTE_LEFT)
            on_left(listener, container_of(note, struct peer, left));
        else if (exchange_at(&note->link)->step == RECEIVING)
            on_received(exchange_at(&note->link));
        else
            on_replied(exchange_at(&note->link));
    }
    start_receivers(listener);
}

/* Closing the socket ends every operation and every pipe, and each leaves its last note. */
static void close_listener(struct listener *base) {
    struct rep_listener *listener = container_of(base, struct rep_listener, base);
    nng_close(listener->socket);
    list_for_each (link, &listener->exchanges)
        nng_aio_wait(container_of(link, struct exchange, link)->aio);
    inbox_close(&listener->inbox);
    for (struct peer *peer; (peer = peers_any(&listener->peers));)
        on_left(listener, peer);
}

static void destroy_listener(struct listener *base) {
    struct rep_listener *listener = container_of(base, struct rep_listener, base);
    list_for_each (link, &listener->exchanges)
        destroy_exchange(container_of(link, struct exchange, link));
    peers_finish(&listener->peers);
    inbox_finish(&listener->inbox);
    free(listener);
}

static int start_listening(struct rep_listener *listener) {
    struct address *address = &listener->base.address;
    bool ipc = address->scheme == SCHEME_IPC;
    /* nng closes a client that sends more than this, so the slack is what can be told why. */
    size_t limit = listener->base.net->options.max_request_bytes * 2;
    nng_listener endpoint;
    int port = 0, error = nng_socket_set_size(listener->socket, NNG_OPT_RECVMAXSZ, limit);
    if (!error)
        error = peers_watch(&listener->peers, listener->socket);
    if (!error)
        error = nng_listener_create(&endpoint, listener->socket, address->url);
    if (!error)
        error = ipc ? nng_listener_set_int(endpoint, NNG_OPT_IPC_PERMISSIONS, 0600)
                    : nng_listener_set_bool(endpoint, NNG_OPT_TCP_KEEPALIVE, true);
    if (!error)
        error = nng_listener_start(endpoint, 0);
    if (error || ipc)
        return error;
    error = nng_listener_get_int(endpoint, NNG_OPT_TCP_BOUND_PORT, &port);
    address_set_port(address, (uint16_t)port);
    return error;
}

static int start(struct rep_listener *listener) {
    int error = nng_rep0_open(&listener->socket);
    if (error)
        return error;
    struct exchange *first = take_exchange(listener);
    if (!first)
        return NNG_ENOMEM;
    recycle(first);
    error = start_listening(listener);
    if (!error && !inbox_open(&listener->inbox, listener->base.net->loop))
        error = NNG_ENOFILES;
    return error;
}

struct listener *rep_listener_create(struct net *net, const struct address *address,
                                     struct fault *fault) {
    struct rep_listener *listener = calloc(1, sizeof *listener);
    if (!listener) {
        fail_no_memory(fault);
        return NULL;
    }
    listener->base = (struct listener){
        .net = net, .address = *address, .close = close_listener, .destroy = destroy_listener};
    list_init(&listener->exchanges);
    list_init(&listener->spares);
    inbox_init(&listener->inbox, read_notes);
    peers_init(&listener->peers, &listener->inbox);
    int error = start(listener);
    if (error) {
        fault_set(fault, error == NNG_ENOMEM ? ISOBAKE_NO_MEMORY : ISOBAKE_IO_ERROR, "%s",
                  nng_strerror(error));
        nng_close(listener->socket);
        destroy_listener(&listener->base);
        return NULL;
    }
    start_receivers(listener);
    return &listener->base;
}
