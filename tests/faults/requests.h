/* What the tests of faults share: bulky requests, and asking without waiting. */
#pragma once

#include "support/peer.h"
#include "support/plain_render.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define peer_ask(peer, ...) (peer_begin(peer, __VA_ARGS__), peer_post(peer))

/* A square of tiles 1 to 4, which can all be walked on. */
static inline void add_tiles(struct wire_writer *request, int side) {
    size_t count = (size_t)side * (size_t)side;
    uint8_t *tiles = test_malloc(count);
    for (size_t i = 0; i < count; i++)
        tiles[i] = (uint8_t)(1 + hash_mix(i) % 4);
    wire_put_int(request, "width", side);
    wire_put_int(request, "height", side);
    wire_put_bin(request, "tiles", tiles, count);
    test_free(tiles);
}

static inline void put_meadow(struct peer *peer, const char *name, int side) {
    add_tiles(peer_begin(peer, "{'op': 'put_map', 'map': '%s', 'biome': 1}", name), side);
    assert_succeeded(peer_send(peer));
}

/* The map "wordy", which is so many layers that each have a class of 1 MiB. */
static inline void put_wordy_map(struct peer *peer, int layers) {
    enum { BYTES = 1 << 20 };
    char *text = memset(test_malloc(BYTES), 'a', BYTES);
    struct wire_writer *request =
        peer_begin(peer, "{'op': 'put_map', 'map': 'wordy', 'width': 1, 'height': 1}");
    wire_open_array(request, "layers");
    for (int i = 0; i < layers; i++) {
        wire_open_map(request, NULL);
        wire_put_text(request, "class", (struct text){text, BYTES});
        wire_put_bin(request, "tiles", "\0\0\0", 4);
        wire_close(request);
    }
    wire_close(request);
    test_free(text);
    assert_succeeded(peer_send(peer));
}

/* [x, y, value] for each place in a square at the origin. */
static inline void add_edits(struct wire_writer *request, const char *key, int side, int value) {
    wire_open_array(request, key);
    for (int i = 0; i < side * side; i++) {
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, i % side);
        wire_put_int(request, NULL, i / side);
        wire_put_int(request, NULL, value);
        wire_close(request);
    }
    wire_close(request);
}

/* Boxes with the ids from 0 up, in rows of 32. */
static inline void add_sprites(struct wire_writer *request, int count) {
    wire_open_array(request, "sprites");
    for (int id = 0; id < count; id++) {
        wire_open_map(request, NULL);
        wire_put_int(request, "id", id);
        wire_put_int(request, "x", id % 32);
        wire_put_int(request, "y", id / 32);
        wire_put_int(request, "height", 20);
        wire_put_string(request, "color", "#cc3333");
        wire_close(request);
    }
    wire_close(request);
}

/* One white pixel. */
static inline void add_pixel(struct wire_writer *request) {
    wire_put_int(request, "w", 1);
    wire_put_int(request, "h", 1);
    wire_put_bin(request, "pixels", "\xff\xff\xff\xff", 4);
}

/* A list that no operation reads. */
static inline void add_padding(struct wire_writer *request, size_t values) {
    wire_open_array(request, "padding");
    for (size_t i = 0; i < values; i++)
        wire_put_nil(request, NULL);
    wire_close(request);
}

/* Whether these fields are those of a request for the operation. */
static inline bool names_operation(const char *fields, const char *name) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, "'op': '%s'", name);
    return strstr(fields, wanted) != NULL;
}

static inline int64_t peer_limit(struct peer *peer, const char *name) {
    return field_int(wire_find(peer_call(peer, "{'op': 'hello'}"), "limits"), name);
}

/* That the cache gives what baking afresh does. */
static inline void assert_renders_rightly(struct peer *peer, const char *view) {
    struct image cached = peer_render(peer, "{%s}", view);
    struct image fresh = peer_render(peer, "{'fresh': true, %s}", view);
    assert_same_picture(&cached, &fresh);
    image_finish(&cached);
    image_finish(&fresh);
}

/* One service and three of its clients. */
struct party {
    struct local local;
    struct peer a, b, c;
};

static inline struct party *party_start(struct service_options options) {
    struct party *party = calloc(1, sizeof *party);
    struct fault fault;
    options.engine.workers = 1;
    assert_ok(local_init(&party->local, options, &fault), fault);
    peer_join(&party->a, &party->local);
    peer_join(&party->b, &party->local);
    peer_join(&party->c, &party->local);
    return party;
}

static inline void party_end(struct party *party) {
    peer_finish(&party->a);
    peer_finish(&party->b);
    peer_finish(&party->c);
    local_finish(&party->local);
    free(party);
}

/* Its connection closes, and it comes back on another. What it asked before may still be open. */
static inline void peer_rejoin(struct peer *peer) {
    local_leave(peer->local, peer->client);
    peer->client = local_join(peer->local);
}
