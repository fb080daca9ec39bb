/* The listener on libnng: a cooked rep0 socket and a pool of contexts. Only a build that asks for
 * it uses it: see docs/listeners.md.
 *
 * - nng's threads only post events and copy large replies. All else happens on the frame thread, in
 *   the order of the events.
 * - A request has an nng context of its own. At any time it has one owner: nng, the event queue, a
 *   pipe's queue, the service or the list of spares.
 * - nng reads whatever a client sends, so requests beyond those in flight wait in a short queue,
 *   and the rest are dropped. REQ sends them again. */
#include "daemon/net/listener.h"
#include "daemon/net/rep_pipes.h"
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
    struct rep_events events;
    struct rep_pipes pipes;
    struct list requests, spares;
    size_t receivers, spare_count;

    /* nng 1.10 can crash if one thread closes a socket while another sends on it. */
    pthread_mutex_t send_lock;
    bool sends_stopped;
};

struct rep_request {
    struct net_request base;
    struct list link;       /* in the listener's `requests` */
    struct rep_event event; /* its link is also used in a pipe's queue and in `spares` */
    struct rep_listener *listener;
    struct rep_pipe *pipe;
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

static struct rep_request *request_at(struct list *link) {
    return container_of(link, struct rep_request, event.link);
}

/* May be called on any thread. */
static void post_result(struct rep_request *request, int error) {
    request->error = error;
    rep_events_post(&request->listener->events, &request->event);
}

/* May be called on any thread. */
static void copy_and_send(struct rep_request *request, const struct net_part *parts, size_t count) {
    nng_msg *message;
    request->step = SENDING;
    if (nng_msg_alloc(&message, parts_size(parts, count)) != 0) {
        post_result(request, NNG_ENOMEM);
        return;
    }
    uint8_t *at = nng_msg_body(message);
    for (size_t i = 0; i < count; i++)
        if (parts[i].size)
            at = mempcpy(at, parts[i].bytes, parts[i].size);
    struct rep_listener *listener = request->listener;
    nng_aio_set_msg(request->aio, message);
    nng_aio_set_timeout(request->aio, (nng_duration)listener->base.net->options.send_timeout_ms);
    pthread_mutex_lock(&listener->send_lock);
    bool stopped = listener->sends_stopped;
    if (!stopped)
        nng_ctx_send(request->context, request->aio);
    pthread_mutex_unlock(&listener->send_lock);
    if (stopped) {
        nng_msg_free(message);
        post_result(request, NNG_ECLOSED);
    }
}

/* On one of nng's threads. */
static void on_aio(void *argument) {
    struct rep_request *request = argument;
    if (request->step == COPYING) {
        copy_and_send(request, request->unsent.parts, request->unsent.count);
        return;
    }
    int error = nng_aio_result(request->aio);
    if (request->step == RECEIVING && !error)
        request->body = nng_aio_get_msg(request->aio);
    if (request->step == SENDING && error)
        nng_msg_free(nng_aio_get_msg(request->aio));
    post_result(request, error);
}

static void destroy_request(struct rep_request *request) {
    list_remove(&request->link);
    nng_ctx_close(request->context);
    nng_aio_free(request->aio);
    send_queue_finish(&request->unsent);
    free(request);
}

static void drop_body(struct rep_request *request) {
    if (request->body)
        nng_msg_free(request->body);
    request->body = NULL;
    request_hold(request->listener->base.net, &request->base, 0);
}

static void recycle(struct rep_request *request) {
    struct rep_listener *listener = request->listener;
    drop_body(request);
    send_queue_clear(&request->unsent);
    request->base.refusal = ISOBAKE_OK;
    list_remove(&request->event.link);
    if (listener->spare_count == MAX_SPARES) {
        destroy_request(request);
        return;
    }
    list_append(&listener->spares, &request->event.link);
    listener->spare_count++;
}

static void deliver_queued(struct net *net, struct rep_pipe *pipe) {
    while (pipe->client && pipe->queued && pipe->in_flight < net->options.max_in_flight) {
        struct rep_request *request = request_at(pipe->queue.next);
        nng_msg *body = request->body;
        list_remove(&request->event.link);
        pipe->queued--;
        pipe->in_flight++;
        request_deliver(net, pipe->client, &request->base, body ? nng_msg_body(body) : NULL,
                        body ? nng_msg_len(body) : 0);
    }
}

static void detach_client(struct rep_listener *listener, struct rep_pipe *pipe) {
    void *client = pipe->client;
    pipe->client = NULL;
    pipe->queued = 0;
    list_for_each (link, &pipe->queue)
        recycle(request_at(link));
    if (client)
        listener->base.net->handlers.left(client);
}

static void on_replied(struct rep_request *request) {
    struct rep_listener *listener = request->listener;
    struct rep_pipe *pipe = request->pipe;
    if (request->error && pipe->client && !is_closed(listener)) {
        if (request->error == NNG_ETIMEDOUT)
            log_warning("closed a client that stopped reading its replies");
        nng_pipe_close(pipe->handle);
        detach_client(listener, pipe);
    }
    recycle(request);
    pipe->in_flight--;
    if (!is_closed(listener))
        deliver_queued(listener->base.net, pipe);
    rep_pipe_free_if_unused(pipe);
}

static size_t borrowed_size(const struct net_part *parts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].blob ? parts[i].size : 0;
    return size;
}

static void reply(struct net_request *base, const struct net_part *parts, size_t count) {
    struct rep_request *request = container_of(base, struct rep_request, base);
    struct send_queue *unsent = &request->unsent;
    request->step = SENDING;
    if (is_closed(request->listener)) {
        on_replied(request);
    } else if (!count || !request->pipe->client) {
        post_result(request, NNG_ECLOSED);
    } else if (borrowed_size(parts, count) >= COPY_ELSEWHERE_BYTES &&
               send_queue_add(unsent, parts, count) && send_queue_keep(unsent) &&
               nng_aio_begin(request->aio)) {
        request->step = COPYING;
        nng_aio_finish(request->aio, 0);
    } else {
        copy_and_send(request, parts, count);
    }
}

static void on_received(struct rep_request *request) {
    struct rep_listener *listener = request->listener;
    struct net *net = listener->base.net;
    listener->receivers--;
    struct rep_pipe *pipe =
        request->body ? rep_pipes_find(&listener->pipes, nng_msg_get_pipe(request->body)) : NULL;
    if (!pipe || !pipe->client || pipe->queued == MAX_QUEUED || is_closed(listener)) {
        recycle(request);
        return;
    }
    size_t size = nng_msg_len(request->body);
    if (size > net->options.max_request_bytes)
        request->base.refusal = ISOBAKE_TOO_LARGE;
    else if (!request_hold(net, &request->base, size))
        request->base.refusal = ISOBAKE_BUSY;
    if (request->base.refusal)
        drop_body(request);
    request->pipe = pipe;
    list_append(&pipe->queue, &request->event.link);
    pipe->queued++;
    deliver_queued(net, pipe);
}

static struct rep_request *take_request(struct rep_listener *listener) {
    if (listener->spare_count) {
        struct rep_request *newest = request_at(listener->spares.previous);
        list_remove(&newest->event.link);
        listener->spare_count--;
        return newest;
    }
    struct rep_request *request = malloc(sizeof *request);
    if (!request)
        return NULL;
    *request = (struct rep_request){.base.reply = reply, .listener = listener};
    rep_event_init(&request->event, REP_EVENT_REQUEST);
    list_append(&listener->requests, &request->link);
    if (nng_aio_alloc(&request->aio, on_aio, request) == 0 &&
        nng_ctx_open(&request->context, listener->socket) == 0)
        return request;
    destroy_request(request);
    return NULL;
}

/* If memory runs out it starts fewer, and catches up as requests end. */
static void start_receivers(struct rep_listener *listener) {
    while (listener->receivers < RECEIVERS && !is_closed(listener)) {
        struct rep_request *request = take_request(listener);
        if (!request)
            return;
        listener->receivers++;
        request->step = RECEIVING;
        nng_aio_set_timeout(request->aio, NNG_DURATION_INFINITE);
        nng_ctx_recv(request->context, request->aio);
    }
}

static void on_joined(struct rep_listener *listener, struct rep_pipe *pipe) {
    if (is_closed(listener))
        return;
    const struct net_handlers *handlers = &listener->base.net->handlers;
    struct net_peer peer = listener_peer(&listener->base, pipe->loopback);
    pipe->client = handlers->joined(handlers->context, &peer);
    if (!pipe->client)
        nng_pipe_close(pipe->handle);
}

static void on_left(struct rep_listener *listener, struct rep_pipe *pipe) {
    detach_client(listener, pipe);
    rep_pipes_remove(&listener->pipes, pipe);
}

static void handle_events(struct rep_events *events) {
    struct rep_listener *listener = container_of(events, struct rep_listener, events);
    for (struct rep_event *event; (event = rep_events_next(events));) {
        if (event->kind == REP_EVENT_JOINED)
            on_joined(listener, container_of(event, struct rep_pipe, joined));
        else if (event->kind == REP_EVENT_LEFT)
            on_left(listener, container_of(event, struct rep_pipe, left));
        else if (request_at(&event->link)->step == RECEIVING)
            on_received(request_at(&event->link));
        else
            on_replied(request_at(&event->link));
    }
    start_receivers(listener);
}

/* Closing the socket ends every operation and every pipe, and each posts its last event. */
static void close_listener(struct listener *base) {
    struct rep_listener *listener = container_of(base, struct rep_listener, base);
    pthread_mutex_lock(&listener->send_lock);
    listener->sends_stopped = true;
    pthread_mutex_unlock(&listener->send_lock);
    nng_close(listener->socket);
    list_for_each (link, &listener->requests)
        nng_aio_wait(container_of(link, struct rep_request, link)->aio);
    rep_events_close(&listener->events);
    for (struct rep_pipe *pipe; (pipe = rep_pipes_any(&listener->pipes));)
        on_left(listener, pipe);
}

static void destroy_listener(struct listener *base) {
    struct rep_listener *listener = container_of(base, struct rep_listener, base);
    list_for_each (link, &listener->requests)
        destroy_request(container_of(link, struct rep_request, link));
    rep_pipes_finish(&listener->pipes);
    rep_events_finish(&listener->events);
    pthread_mutex_destroy(&listener->send_lock);
    free(listener);
}

static int start_listening(struct rep_listener *listener) {
    struct address *address = &listener->base.address;
    bool ipc = address->scheme == SCHEME_IPC;
    /* nng closes a client that sends more than this. Below it, we can answer `too_large`. */
    size_t limit = listener->base.net->options.max_request_bytes * 2;
    nng_listener endpoint;
    int port = 0, error = nng_socket_set_size(listener->socket, NNG_OPT_RECVMAXSZ, limit);
    if (!error)
        error = rep_pipes_watch(&listener->pipes, listener->socket);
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
    struct rep_request *first = take_request(listener);
    if (!first)
        return NNG_ENOMEM;
    recycle(first);
    error = start_listening(listener);
    if (!error && !rep_events_open(&listener->events, listener->base.net->loop))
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
    pthread_mutex_init(&listener->send_lock, NULL);
    list_init(&listener->requests);
    list_init(&listener->spares);
    rep_events_init(&listener->events, handle_events);
    rep_pipes_init(&listener->pipes, &listener->events);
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
