/* The bytes of one connection, into the parsers alone and then into a listener.
 *
 * An input's first byte picks ipc, tcp or a WebSocket, and whether there is a token. In the rest,
 * "FILL" stands for 4096 bytes, so that a short input can be a long request.
 *
 * Keywords: server/daemon/net */
#include "base/array.h"
#include "daemon/net/stream.h"
#include "fuzz/fuzz.h"
#include "geometry/box.h"
#include "support/testing.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    FILL_BYTES = 4096,
    MAX_STREAM_BYTES = 96 << 10,
    MAX_REQUEST_BYTES = 40 << 10,
    MAX_HELD_BYTES = 48 << 10,
    TRANSPORTS = 3
};

/* What a stream says: its whole messages end to end, and a hash of its pings and goodbyes. */
struct transcript {
    uint8_t bytes[MAX_STREAM_BYTES];
    uint32_t ends[MAX_STREAM_BYTES];
    size_t size, count;
    uint64_t controls;
    bool broken;
};

/* The listeners last for all inputs, and get their connections from socketpair(). */
static struct rig {
    uv_loop_t loop;
    struct net *net;
    struct stream_listener *listeners[TRANSPORTS];
    struct transcript expected;
    size_t delivered, clients, held_count;
    struct net_request *held[NET_MAX_IN_FLIGHT];
} rig;

static size_t expand(struct text input, uint8_t stream[MAX_STREAM_BYTES]) {
    size_t size = 0;
    while (input.size) {
        struct text plain = fuzz_cut(&input, "FILL");
        size_t fill = input.size ? FILL_BYTES : 0;
        if (plain.size + fill > MAX_STREAM_BYTES - size)
            break;
        memcpy(stream + size, plain.bytes, plain.size);
        memset(stream + size + plain.size, 'f', fill);
        size += plain.size + fill;
    }
    return size;
}

/* Mostly a few bytes, to split headers, and now and then many. */
static size_t next_split(struct random *random, size_t left) {
    int most = random_int(random, 0, 1) ? 12 : (int)min64((int64_t)left, 3 * FILL_BYTES);
    return (size_t)min64(random_int(random, 1, most), (int64_t)left);
}

static void record_fragment(struct transcript *transcript, const struct fragment *fragment) {
    if (fragment->kind == FRAGMENT_MESSAGE) {
        memcpy(transcript->bytes + transcript->size, fragment->bytes, fragment->size);
        transcript->size += fragment->size;
        if (fragment->last)
            transcript->ends[transcript->count++] = (uint32_t)transcript->size;
    } else if (fragment->kind == FRAGMENT_PING || fragment->kind == FRAGMENT_CLOSE) {
        EXPECT(fragment->size <= MAX_CONTROL_BYTES);
        transcript->controls = hash_mix(transcript->controls + fragment->kind) ^
                               fuzz_hash(fragment->bytes, fragment->size);
    }
    transcript->broken = fragment->kind == FRAGMENT_INVALID;
}

/* Without `splits`, the parser is offered all that is left each time. */
static void transcribe(const struct transport *transport, struct text stream, struct random *splits,
                       struct transcript *transcript) {
    struct framing framing = {0};
    uint8_t *bytes = fuzz_copy(stream);
    transcript->size = transcript->count = transcript->controls = 0;
    transcript->broken = false;
    for (size_t at = 0; at < stream.size && !transcript->broken;) {
        size_t offered = splits ? next_split(splits, stream.size - at) : stream.size - at;
        struct fragment fragment;
        size_t used = transport->parse(&framing, bytes + at, offered, &fragment);
        EXPECT(used >= 1 && used <= offered);
        record_fragment(transcript, &fragment);
        at += used;
    }
    free(bytes);
}

static bool transcripts_agree(const struct transcript *a, const struct transcript *b) {
    return a->size == b->size && a->count == b->count && a->controls == b->controls &&
           a->broken == b->broken && !memcmp(a->bytes, b->bytes, a->size) &&
           !memcmp(a->ends, b->ends, a->count * sizeof *a->ends);
}

/* The next message of the transcript, less its route. The first of all was the greeting. */
static struct text next_expected(void) {
    size_t index = ++rig.delivered;
    EXPECT(index < rig.expected.count);
    const uint8_t *message = rig.expected.bytes + rig.expected.ends[index - 1];
    size_t size = rig.expected.ends[index] - rig.expected.ends[index - 1];
    size_t route = route_size(message, size);
    EXPECT(route);
    return (struct text){(const char *)message + route, size - route};
}

/* Sends a request back, unless it asks to be held until the end or to be hung up on. */
static void on_request(void *client, struct net_request *request, const void *body, size_t size) {
    (void)client;
    struct text expected = next_expected();
    EXPECT(size <= MAX_REQUEST_BYTES);
    EXPECT(size == expected.size && !memcmp(body, expected.bytes, size));
    EXPECT(rig.held_count < COUNT_OF(rig.held));
    if (size && *expected.bytes == 'h')
        rig.held[rig.held_count++] = request;
    else
        net_reply(request, &(struct net_part){.bytes = body, .size = size},
                  !text_is(expected, "x"));
}

static void on_refused(void *client, struct net_request *request, const struct fault *fault) {
    (void)client;
    size_t size = next_expected().size;
    EXPECT(fault_is_explained(fault));
    EXPECT(fault->status == ISOBAKE_TOO_LARGE ? size > MAX_REQUEST_BYTES : rig.held_count > 0);
    net_reply(request, &(struct net_part){.bytes = "no", .size = 2}, 1);
}

static void *on_joined(void *context, const struct net_peer *peer) {
    (void)peer;
    rig.clients++;
    return context;
}

static void on_left(void *client) {
    (void)client;
    EXPECT(rig.clients-- == 1);
}

static void close_rig(void) {
    net_close(rig.net);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    net_destroy(rig.net);
    uv_loop_close(&rig.loop);
}

static void open_rig(void) {
    static const char *const origins[] = {"https://game.example"};
    struct net_options options = {.max_request_bytes = MAX_REQUEST_BYTES,
                                  .max_held_bytes = MAX_HELD_BYTES,
                                  .backend = NET_LIBUV};
    struct net_handlers handlers = {&rig, on_joined, on_request, on_left, on_refused};
    struct fault fault;
    char ipc[PATH_MAX];
    snprintf(ipc, sizeof ipc, "ipc://%s", scratch_path("socket"));
    const char *urls[TRANSPORTS] = {ipc, "tcp://127.0.0.1:0", "ws://127.0.0.1:0"};
    EXPECT(uv_loop_init(&rig.loop) == 0);
    rig.net = net_create(&rig.loop, &options, &handlers, &fault);
    EXPECT(rig.net);
    net_set_site(rig.net, &(struct net_site){.origins = origins, .origin_count = 1});
    for (size_t i = 0; i < TRANSPORTS; i++) {
        EXPECT(net_listen(rig.net, urls[i], &fault));
        rig.listeners[i] =
            container_of(rig.net->listeners.previous, struct stream_listener, base.link);
    }
    atexit(close_rig);
}

/* One turn of the loop. True if anything came of it. */
static bool take_turn(int peer) {
    static char replies[MAX_STREAM_BYTES];
    size_t delivered = rig.delivered;
    uv_run(&rig.loop, UV_RUN_NOWAIT);
    return recv(peer, replies, sizeof replies, 0) > 0 || rig.delivered > delivered;
}

static void converse(struct stream_listener *listener, struct text stream, struct random *splits) {
    int ends[2];
    EXPECT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) == 0);
    rig.delivered = 0;
    stream_open(listener, ends[0], true);
    for (size_t at = 0; at < stream.size; take_turn(ends[1])) {
        ssize_t sent =
            send(ends[1], stream.bytes + at, next_split(splits, stream.size - at), MSG_NOSIGNAL);
        if (sent < 0)
            break;
        at += (size_t)sent;
    }
    while (take_turn(ends[1]))
        continue;
    close(ends[1]);
    for (int turns = 0; !list_is_empty(&listener->streams); turns++) {
        EXPECT(turns < MAX_STREAM_BYTES);
        uv_run(&rig.loop, UV_RUN_NOWAIT);
    }
    while (rig.held_count)
        net_reply(rig.held[--rig.held_count], &(struct net_part){.bytes = "h", .size = 1}, 1);
    uv_run(&rig.loop, UV_RUN_NOWAIT);
    EXPECT(rig.clients == 0 && rig.net->held_bytes == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static uint8_t expanded[MAX_STREAM_BYTES];
    static struct transcript in_pieces;
    if (!rig.net)
        open_rig();
    struct random splits = fuzz_random(bytes, size);
    struct text input = {(const char *)bytes, size};
    uint8_t choice = fuzz_take_byte(&input);
    struct stream_listener *listener = rig.listeners[choice % TRANSPORTS];
    rig.net->options.has_token = choice / TRANSPORTS % 2;
    struct text stream = {(const char *)expanded, expand(input, expanded)};

    transcribe(listener->transport, stream, NULL, &rig.expected);
    transcribe(listener->transport, stream, &splits, &in_pieces);
    EXPECT(transcripts_agree(&rig.expected, &in_pieces));
    converse(listener, stream, &splits);
    return 0;
}
