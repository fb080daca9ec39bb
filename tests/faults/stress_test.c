/* Clients do everything at once, in a cache that is too small, until the service is shut down under
 * them. ThreadSanitizer looks for races, and each picture is checked against one baked afresh.
 *
 * For a longer run, give the number of acts in a round as an argument. */
#include "faults/requests.h"

#include "base/array.h"
#include "support/map_files.h"
#include "support/stitch.h"

enum {
    ROUNDS = 3,
    ACTORS = 6,

    VIEW_W = 200,
    VIEW_H = 150
};

/* Only "town" has sprites, and only a reload changes "watched". */
static const char *const maps[] = {"town", "meadow", "world", "tiled", "watched"};

enum act {
    FRAME,
    RENDER,
    GLANCE,
    EDIT,
    LONG_EDIT,
    RAISE,
    SPRITES,
    MOVE,
    PATH,
    REPLACE,
    DROP,
    ACTS
};

struct actor {
    struct peer peer, witness;
    struct hoard hoard;
    enum act act;
    bool busy, has_left;
};

static struct random dice = {9};
static unsigned successes[ACTS];
static long acts_in_a_round = 60;

static int roll(int low, int high) {
    return random_int(&dice, low, high);
}

/* The witness asks in the same turn of the loop, so both see the same map and sprites. */
static void ask_for_frame(struct actor *actor) {
    static const double zooms[] = {1, 1, 1, 1, 0.5};
    char view[256];
    snprintf(
        view, sizeof view,
        "'map': '%s', 'camera': {'x': %d, 'y': %d, 'zoom': %g}, 'viewport': {'w': %d, 'h': %d}",
        maps[roll(actor->act == FRAME, 4)], roll(0, 20), roll(0, 8), zooms[roll(0, 4)], VIEW_W,
        VIEW_H);
    if (actor->act == GLANCE) {
        peer_ask(&actor->peer, "{'op': 'frame', 'wait_ms': %d, %s, %s}", roll(0, 1),
                 roll(0, 1) ? "'format': 'lz4'" : "'shm': {}", view);
        return;
    }
    peer_begin(&actor->peer, "{'op': '%s', 'wait_ms': 50000, %s}",
               actor->act == FRAME ? "frame" : "render", view);
    hoard_name(&actor->hoard, &actor->peer.request);
    peer_post(&actor->peer);
    peer_ask(&actor->witness, "{'op': 'render', 'fresh': true, %s}", view);
}

static void begin_replacement(struct peer *peer, int map) {
    struct wire_writer *request =
        peer_begin(peer, "{'op': '%s', 'map': '%s', 'biome': %d}", map < 3 ? "put_map" : "load_map",
                   maps[map], roll(1, 2));
    if (map < 2) {
        add_tiles(request, 32);
    } else if (map == 2) {
        wire_open_map(request, "generate");
        wire_put_int(request, "seed", roll(1, 2));
        wire_close(request);
    } else {
        wire_put_string(request, "file", map == 3 ? "tiled.tmx" : "watched.tmx");
    }
}

static void begin_change(struct peer *peer, enum act act) {
    const char *map = maps[roll(0, act == RAISE ? 2 : 3)];
    int x = roll(0, 20), y = roll(0, 8);
    if (act == EDIT)
        peer_begin(peer, "{'op': 'set_tiles', 'map': '%s', 'tiles': [[%d, %d, %d]]}", map, x, y,
                   roll(0, 8));
    else if (act == LONG_EDIT)
        add_edits(peer_begin(peer, "{'op': 'set_tiles', 'map': '%s'}", map), "tiles", 12,
                  roll(1, 8));
    else if (act == RAISE)
        peer_begin(peer, "{'op': 'set_heights', 'map': '%s', 'heights': [[%d, %d, %d]]}", map, x, y,
                   roll(0, 40));
    else if (act == SPRITES && roll(0, 3))
        add_sprites(peer_begin(peer, "{'op': 'put_sprites', 'map': 'town'}"), roll(1, 2600));
    else if (act == SPRITES)
        peer_begin(peer, "{'op': 'drop_sprites', 'map': 'town', 'all': true}");
    else if (act == MOVE)
        peer_begin(peer,
                   "{'op': '%s', 'map': 'town', 'moves': [[0, %d, %d]], 'viewport': {'w': 9}}",
                   roll(0, 1) ? "move_sprites" : "frame", x, y);
    else if (act == PATH)
        peer_begin(peer,
                   "{'op': 'path', 'map': '%s', 'from': [%d, %d], 'to': [20, 20], "
                   "'max_nodes': 2000}",
                   map, x, y);
    else if (act == DROP && !roll(0, 3))
        peer_begin(peer, "{'op': 'drop_map', 'map': '%s'}", map);
    else if (act == DROP)
        peer_begin(peer, "{'op': 'drop_map', 'map': 'none'}");
    else
        begin_replacement(peer, roll(0, 3));
}

static void begin_act(struct actor *actor) {
    actor->act = (enum act)(roll(0, 3) ? roll(0, ACTS - 1) : roll(FRAME, RENDER));
    actor->busy = true;
    actor->has_left = !roll(0, 11);
    if (actor->act <= GLANCE) {
        ask_for_frame(actor);
    } else {
        begin_change(&actor->peer, actor->act);
        peer_post(&actor->peer);
    }
    if (actor->has_left)
        peer_rejoin(&actor->peer);
}

static void check_picture(struct actor *actor, const wire_value *reply) {
    const wire_value *fresh = assert_succeeded(peer_await(&actor->witness));
    struct text expected = field_text(fresh, "pixels");
    assert_int_equal(field_int(reply, "revision"), field_int(fresh, "revision"));
    if (actor->act == RENDER) {
        assert_true(!memcmp(field_text(reply, "pixels").bytes, expected.bytes, expected.size));
        return;
    }
    hoard_take(&actor->hoard, reply);
    struct image stitched = hoard_stitch(&actor->hoard, reply, VIEW_W, VIEW_H);
    assert_true(!memcmp(stitched.pixels, expected.bytes, expected.size));
    image_finish(&stitched);
}

static bool has_ended(const struct actor *actor) {
    return actor->peer.exchange.ended && (actor->act > RENDER || actor->witness.exchange.ended);
}

static void end_act(struct actor *actor) {
    const wire_value *reply = peer_await(&actor->peer);
    actor->busy = false;
    if (field_bool(reply, "ok")) {
        successes[actor->act]++;
        if (actor->act <= RENDER)
            check_picture(actor, reply);
    } else if (actor->has_left && text_is(field_text(reply, "error"), "io_error")) {
        assert_refused(reply, "io_error", "left");
    } else if (actor->act == MOVE && text_is(field_text(reply, "error"), "bad_request")) {
        assert_refused(reply, "bad_request", "no such sprite");
    } else {
        assert_refused(reply, "unknown_map", "no map");
    }
}

static int64_t watched_width(struct local *local) {
    return map_registry_find(&local->service->engine.maps, text_of("watched"))->map->def->cells.x1;
}

/* Timing decides which acts come up, so a round goes on until all of this has happened. */
static bool has_covered_everything(struct local *local, int32_t width) {
    for (int act = 0; act < ACTS; act++)
        if (!successes[act])
            return false;
    return local->service->engine.bakes.cache.evictions > 0 && watched_width(local) == width;
}

static void play(struct local *local, struct actor *actors, int32_t width) {
    for (int acts = 0; acts < acts_in_a_round || !has_covered_everything(local, width);) {
        struct actor *actor = &actors[roll(0, ACTORS - 1)];
        if (actor->busy && !roll(0, 7))
            local_await(local, &actor->peer.exchange);
        if (actor->busy && has_ended(actor))
            end_act(actor);
        if (!actor->busy) {
            begin_act(actor);
            assert_true(++acts < acts_in_a_round + 100000);
        }
        uv_run(&local->loop, UV_RUN_NOWAIT);
    }
}

/* With whatever is in flight. Every request must still get its one reply. */
static void shut_down(struct local *local, struct actor *actors) {
    for (struct actor *actor = actors; actor < actors + ACTORS; actor++) {
        local_leave(local, actor->peer.client);
        local_leave(local, actor->witness.client);
    }
    local_finish(local);
    for (struct actor *actor = actors; actor < actors + ACTORS; actor++) {
        assert_true(has_ended(actor));
        struct peer *peers[] = {&actor->peer, &actor->witness};
        for (size_t i = 0; i < COUNT_OF(peers); i++) {
            exchange_finish(&peers[i]->exchange);
            wire_writer_finish(&peers[i]->request);
            wire_parser_finish(&peers[i]->parser);
        }
        hoard_finish(&actor->hoard);
    }
}

static void write_watched(int32_t width) {
    write_textured_map(scratch_path("next.tmx"), (struct textured_map){width, 24, 1, {0}});
    assert_int_equal(rename(scratch_path("next.tmx"), scratch_path("watched.tmx")), 0);
}

static void everything_at_once(void **state) {
    (void)state;
    write_textured_map(scratch_path("tiled.tmx"), (struct textured_map){32, 32, 2, {0}});
    write_watched(24);
    for (int round = 1; round <= ROUNDS; round++) {
        struct service_options options = {.engine = {.workers = (unsigned)round,
                                                     .cache_bytes = (size_t)round * 4 << 20,
                                                     .block_bytes = 64 << 10,
                                                     .maps_folder = scratch_folder(),
                                                     .watch = true}};
        struct actor actors[ACTORS] = {0};
        struct local local;
        struct fault fault;
        assert_ok(local_init(&local, options, &fault), fault);
        for (int i = 0; i < ACTORS; i++) {
            peer_join(&actors[i].peer, &local);
            peer_join(&actors[i].witness, &local);
        }
        for (int map = 0; map < (int)COUNT_OF(maps); map++) {
            begin_replacement(&actors->peer, map);
            assert_succeeded(peer_send(&actors->peer));
        }
        write_watched(24 + round);
        play(&local, actors, 24 + round);
        shut_down(&local, actors);
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        acts_in_a_round = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(everything_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
