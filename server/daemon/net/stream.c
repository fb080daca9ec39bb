#include "daemon/net/stream.h"

#include "base/array.h"
#include "util/log.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    INPUT_BYTES = 4096,
    MAX_READ_BYTES = 256 << 10,
    REQUESTS_PER_TURN = 4,
    PARTS_PER_WRITE = 64,
    /* An oversized request is read and thrown away so that it can be answered, up to a point. */
    MAX_DISCARDED_BYTES = 1 << 30,
};

/* What the timeout is running for. AWAITS_ROOM is room in the socket for a reply. */
enum awaited { AWAITS_NOTHING, AWAITS_GREETING, AWAITS_REQUEST, AWAITS_ROOM };

struct stream {
    struct list link;
    struct stream_listener *listener;
    void *client;
    bool loopback;
    bool is_greeted; /* the handshake is over, and requests follow */
    enum {
        OPEN,
        LEAVING,  /* drains once its outbox is empty */
        DRAINING, /* has shut down writing, and discards input until the peer closes */
        BROKEN,   /* closes in the next turn */
        CLOSED
    } state;

    int socket, events;
    uv_poll_t poll;
    uv_idle_t next_turn;
    uv_timer_t timer;
    enum awaited awaited;
    unsigned open_handles, in_flight; /* it is freed when both are zero */

    struct list outbox;
    struct stream_request *incoming;
    struct framing framing;
    size_t input_start, input_end;
    uint8_t input[INPUT_BYTES];
};

struct net *stream_net(const struct stream *stream) {
    return stream->listener->base.net;
}

static void free_if_unused(struct stream *stream) {
    if (!stream->open_handles && !stream->in_flight)
        free(stream);
}

static void on_handle_closed(uv_handle_t *handle) {
    struct stream *stream = handle->data;
    stream->open_handles--;
    free_if_unused(stream);
}

static void end_request(struct stream *stream, struct stream_request *request) {
    stream_request_recycle(stream->listener, request);
    stream->in_flight--;
}

static void dismiss_client(struct stream *stream) {
    void *client = stream->client;
    stream->client = NULL;
    if (client)
        stream_net(stream)->handlers.left(client);
}

static void close_stream(struct stream *stream) {
    stream->state = CLOSED;
    list_remove(&stream->link);
    uv_close((uv_handle_t *)&stream->poll, on_handle_closed);
    uv_close((uv_handle_t *)&stream->next_turn, on_handle_closed);
    uv_close((uv_handle_t *)&stream->timer, on_handle_closed);
    close(stream->socket);
    if (stream->incoming)
        stream_request_recycle(stream->listener, stream->incoming);
    list_for_each (link, &stream->outbox)
        end_request(stream, container_of(link, struct stream_request, link));
    dismiss_client(stream);
}

void streams_close(struct stream_listener *listener) {
    while (!list_is_empty(&listener->streams))
        close_stream(container_of(listener->streams.next, struct stream, link));
}

static void set_broken(struct stream *stream) {
    if (stream->state != CLOSED)
        stream->state = BROKEN;
}

static void set_leaving(struct stream *stream) {
    if (stream->state == OPEN)
        stream->state = LEAVING;
}

/* Turns a result of recv() or sendmsg() into a count. Progress restarts the timeout. */
static size_t transferred(struct stream *stream, ssize_t result, enum awaited arrived) {
    if (result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR))
        set_broken(stream);
    if (result > 0 && stream->awaited == arrived)
        uv_timer_again(&stream->timer);
    return result > 0 ? (size_t)result : 0;
}

/* Writes what the socket takes. Returns whether nothing is left. */
static bool write_unsent(struct stream *stream, struct send_queue *unsent) {
    while (!send_queue_is_sent(unsent)) {
        struct iovec vectors[PARTS_PER_WRITE];
        struct msghdr header = {.msg_iov = vectors};
        size_t offered = 0;
        for (size_t i = unsent->first; i < unsent->count && header.msg_iovlen < COUNT_OF(vectors);
             i++) {
            const struct net_part *part = &unsent->parts[i];
            vectors[header.msg_iovlen++] = (struct iovec){(void *)part->bytes, part->size};
            offered += part->size;
        }
        ssize_t result = sendmsg(stream->socket, &header, MSG_NOSIGNAL);
        size_t sent = transferred(stream, result, AWAITS_ROOM);
        send_queue_advance(unsent, sent);
        if (sent < offered)
            return false;
    }
    return true;
}

static void write_outbox(struct stream *stream) {
    list_for_each (link, &stream->outbox) {
        struct stream_request *request = container_of(link, struct stream_request, link);
        if (!write_unsent(stream, &request->unsent))
            return;
        end_request(stream, request);
    }
}

/* Sends what the socket takes now, and queues the rest. */
static void send_or_queue(struct stream *stream, struct stream_request *request, bool packed) {
    if (!packed)
        set_broken(stream);
    if (stream->state != OPEN ||
        (list_is_empty(&stream->outbox) && write_unsent(stream, &request->unsent))) {
        end_request(stream, request);
    } else if (send_queue_keep(&request->unsent)) {
        list_append(&stream->outbox, &request->link);
    } else {
        end_request(stream, request);
        set_broken(stream);
    }
}

void stream_send(struct stream *stream, const struct net_part *parts, size_t count) {
    struct stream_request *request = stream_request_create(stream->listener);
    if (!request) {
        set_broken(stream);
        return;
    }
    stream->in_flight++;
    send_or_queue(stream, request, send_queue_add(&request->unsent, parts, count));
}

static void await_next_event(struct stream *stream);

static void after_reply(struct stream *stream) {
    if (stream->state == CLOSED)
        free_if_unused(stream);
    else
        await_next_event(stream);
}

static void reply(struct net_request *base, const struct net_part *parts, size_t count) {
    struct stream_request *request = container_of(base, struct stream_request, base);
    struct stream *stream = request->stream;
    uint8_t scratch[MAX_HEADER_BYTES];
    struct net_part route = {.bytes = request->bytes,
                             .size = route_size(request->bytes, request->size)};
    send_or_queue(
        stream, request,
        count && stream->listener->transport->pack(&request->unsent, route, parts, count, scratch));
    after_reply(stream);
}

void *stream_client(struct stream *stream) {
    const struct net_handlers *handlers = &stream_net(stream)->handlers;
    if (!stream->client && stream->state == OPEN) {
        struct net_peer peer = listener_peer(&stream->listener->base, stream->loopback);
        stream->client = handlers->joined(handlers->context, &peer);
    }
    return stream->client;
}

void stream_answer_greeting(struct stream_request *greeting, const struct net_part *parts,
                            size_t count, enum after_greeting next) {
    struct stream *stream = greeting->stream;
    send_or_queue(stream, greeting, !count || send_queue_add(&greeting->unsent, parts, count));
    stream->is_greeted = next == THEN_MESSAGES && stream_client(stream);
    if (next == THEN_GREETING)
        stream->framing.greeted = false;
    else if (!stream->is_greeted)
        set_leaving(stream);
    after_reply(stream);
}

static void take_greeting(struct stream *stream, struct stream_request *request) {
    request->stream = stream;
    stream->in_flight++;
    stream->awaited = AWAITS_NOTHING; /* so that the next greeting gets its full time */
    uv_timer_stop(&stream->timer);
    if (request->base.refusal)
        stream_answer_greeting(request, NULL, 0, THEN_CLOSE);
    else
        stream->listener->transport->greet(request);
}

static void send_control(struct stream *stream, enum websocket_opcode opcode,
                         const struct fragment *fragment) {
    uint8_t header[MAX_HEADER_BYTES];
    const struct net_part frame[] = {
        {.bytes = header, .size = websocket_header(header, opcode, fragment->size)},
        {.bytes = fragment->bytes, .size = fragment->size},
    };
    stream_send(stream, frame, COUNT_OF(frame));
}

/* Tells the peer why, where the transport has a way. */
static void close_for(struct stream *stream, const struct fragment *reason) {
    if (!stream->listener->transport->has_close_frames) {
        set_broken(stream);
        return;
    }
    send_control(stream, WEBSOCKET_CLOSE, reason);
    set_leaving(stream);
}

static void refuse_long_message(struct stream *stream) {
    const struct transport *transport = stream->listener->transport;
    if (stream->is_greeted || !transport->refuse_long_greeting) {
        close_for(stream, &CLOSE_REASON(CLOSE_TOO_BIG, "the message is far beyond the limit"));
        return;
    }
    transport->refuse_long_greeting(stream);
    set_leaving(stream);
}

static void take_request(struct stream *stream, struct stream_request *request) {
    size_t route = route_size(request->bytes, request->size);
    if (!route) {
        stream_request_recycle(stream->listener, request);
        close_for(stream, &CLOSE_REASON(CLOSE_PROTOCOL_ERROR, "a message has no request id"));
        return;
    }
    request->stream = stream;
    request->base.reply = reply;
    stream->in_flight++;
    request_deliver(stream_net(stream), stream->client, &request->base, request->bytes + route,
                    request->size - route);
}

static void take_bytes(struct stream *stream, const struct fragment *fragment) {
    if (!stream->incoming)
        stream->incoming = stream_request_create(stream->listener);
    struct stream_request *request = stream->incoming;
    struct net *net = stream_net(stream);
    uint64_t limit = stream->is_greeted ? net->options.max_request_bytes + MAX_DISCARDED_BYTES
                                        : SMALL_REQUEST_BYTES;
    uint64_t remaining = stream->framing.remaining;
    if (!request) {
        set_broken(stream);
        return;
    }
    if (remaining > limit || request->received + fragment->size + remaining > limit) {
        refuse_long_message(stream);
        return;
    }
    stream_request_append(net, request, fragment, remaining);
    if (!fragment->last)
        return;
    stream->incoming = NULL;
    if (stream->is_greeted)
        take_request(stream, request);
    else
        take_greeting(stream, request);
}

static void take_fragment(struct stream *stream, const struct fragment *fragment) {
    if (fragment->kind == FRAGMENT_MESSAGE)
        take_bytes(stream, fragment);
    else if (fragment->kind == FRAGMENT_PING)
        send_control(stream, WEBSOCKET_PONG, fragment);
    else if (fragment->kind != FRAGMENT_NONE)
        close_for(stream, fragment);
}

static bool has_input(const struct stream *stream) {
    return stream->input_start < stream->input_end;
}

static bool takes_requests(const struct stream *stream) {
    unsigned limit = stream->is_greeted ? stream_net(stream)->options.max_in_flight : 1;
    return stream->state == OPEN && stream->in_flight < limit;
}

static void parse_input(struct stream *stream) {
    int budget = REQUESTS_PER_TURN;
    while (budget && has_input(stream) && takes_requests(stream)) {
        struct fragment fragment;
        stream->input_start += stream->listener->transport->parse(
            &stream->framing, stream->input + stream->input_start,
            stream->input_end - stream->input_start, &fragment);
        budget -= fragment.last;
        take_fragment(stream, &fragment);
    }
}

/* Reads most of a long request straight into its own buffer, which saves a copy. */
static bool read_in_place(struct stream *stream) {
    struct stream_request *request = stream->incoming;
    uint64_t remaining = stream->framing.remaining;
    if (!request || request->size < INPUT_BYTES || remaining < INPUT_BYTES)
        return false;
    size_t wanted = request->size < MAX_READ_BYTES ? request->size : MAX_READ_BYTES;
    wanted = wanted < remaining ? wanted : (size_t)remaining;
    uint8_t *room = stream_request_reserve(stream_net(stream), request, wanted, remaining);
    if (!room)
        return false;
    size_t size = transferred(stream, recv(stream->socket, room, wanted, 0), AWAITS_REQUEST);
    if (size) {
        struct fragment fragment;
        stream->listener->transport->parse(&stream->framing, room, size, &fragment);
        take_fragment(stream, &fragment);
    }
    return true;
}

static void read_input(struct stream *stream) {
    if (stream->state == DRAINING)
        transferred(stream, recv(stream->socket, stream->input, INPUT_BYTES, 0), AWAITS_REQUEST);
    if (has_input(stream) || !takes_requests(stream) || read_in_place(stream))
        return;
    ssize_t result = recv(stream->socket, stream->input, INPUT_BYTES, 0);
    stream->input_start = 0;
    stream->input_end = transferred(stream, result, AWAITS_REQUEST);
    parse_input(stream);
}

static bool is_finished(const struct stream *stream) {
    return stream->state == BROKEN || (stream->state == LEAVING && list_is_empty(&stream->outbox));
}

/* Closing a socket with unread input resets the connection, and the peer may then lose the last
 * thing that it was told. */
static void start_draining(struct stream *stream) {
    stream->state = shutdown(stream->socket, SHUT_WR) ? BROKEN : DRAINING;
    dismiss_client(stream);
}

static void end_turn(struct stream *stream) {
    if (stream->state == LEAVING && is_finished(stream))
        start_draining(stream);
    if (is_finished(stream))
        close_stream(stream);
    else if (stream->state != CLOSED)
        await_next_event(stream);
}

static void on_poll(uv_poll_t *poll, int status, int events) {
    struct stream *stream = poll->data;
    if (status < 0 || events & UV_DISCONNECT)
        set_broken(stream);
    if (events & UV_WRITABLE)
        write_outbox(stream);
    if (events & UV_READABLE)
        read_input(stream);
    end_turn(stream);
}

static void on_next_turn(uv_idle_t *idle) {
    parse_input(idle->data);
    end_turn(idle->data);
}

static void on_timeout(uv_timer_t *timer) {
    struct stream *stream = timer->data;
    if (stream->is_greeted && stream->client)
        log_warning("closed a client that stopped %s",
                    stream->awaited == AWAITS_ROOM ? "reading its replies" : "inside a request");
    close_stream(stream);
}

static enum awaited awaited_of(const struct stream *stream) {
    if (!list_is_empty(&stream->outbox))
        return AWAITS_ROOM;
    if (stream->state == DRAINING)
        return AWAITS_GREETING;
    if (!stream->is_greeted)
        return stream->in_flight ? AWAITS_NOTHING : AWAITS_GREETING;
    bool inside_request = stream->incoming || stream->framing.header_size;
    return inside_request && takes_requests(stream) ? AWAITS_REQUEST : AWAITS_NOTHING;
}

static void set_timer(struct stream *stream) {
    const struct net_options *options = &stream_net(stream)->options;
    enum awaited awaited = awaited_of(stream);
    if (awaited == stream->awaited)
        return;
    stream->awaited = awaited;
    uint64_t ms =
        awaited == AWAITS_GREETING ? options->handshake_timeout_ms : options->send_timeout_ms;
    if (awaited == AWAITS_NOTHING)
        uv_timer_stop(&stream->timer);
    else
        uv_timer_start(&stream->timer, on_timeout, ms, ms);
}

static void await_next_event(struct stream *stream) {
    /* While we do not read, only this event tells us that the peer has left. */
    int events = takes_requests(stream) || stream->state == DRAINING ? UV_READABLE : 0;
    if (!events && stream->state == OPEN)
        events = UV_DISCONNECT;
    if (!list_is_empty(&stream->outbox))
        events |= UV_WRITABLE;
    if (events != stream->events)
        uv_poll_start(&stream->poll, events, on_poll);
    stream->events = events;

    if (is_finished(stream) || (has_input(stream) && takes_requests(stream)))
        uv_idle_start(&stream->next_turn, on_next_turn);
    else
        uv_idle_stop(&stream->next_turn);
    set_timer(stream);
}

void stream_open(struct stream_listener *listener, int socket, bool loopback) {
    uv_loop_t *loop = listener->base.net->loop;
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream || uv_poll_init(loop, &stream->poll, socket) != 0) {
        free(stream);
        close(socket);
        return;
    }
    uv_idle_init(loop, &stream->next_turn);
    uv_timer_init(loop, &stream->timer);
    stream->poll.data = stream->next_turn.data = stream->timer.data = stream;
    stream->open_handles = 3;
    stream->listener = listener;
    stream->socket = socket;
    stream->loopback = loopback;
    list_init(&stream->outbox);
    list_append(&listener->streams, &stream->link);
    stream_send(stream, &listener->transport->opening, 1);
    end_turn(stream);
}
