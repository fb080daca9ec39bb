/* One client's work neither holds up nor undoes another's. These look at the order of events. */
#include "faults/requests.h"

#define VIEW                                                                                       \
    "'map': 'm', 'wait_ms': 50000, 'camera': {'x': 6, 'y': 2}, 'viewport': {'w': 9, 'h': 9}"
#define HOPELESS "{'op': 'path', 'map': 'm', 'from': [120, 120], 'to': [0, 0]}"

/* The tile at the origin is walled in. */
static int start(void **state) {
    struct party *party = *state = party_start((struct service_options){0});
    put_meadow(&party->a, "m", 128);
    peer_call(&party->a,
              "{'op': 'set_tiles', 'map': 'm', 'tiles': [[0, 1, 14], [1, 1, 14], [1, 0, 14]]}");
    return 0;
}

static int end(void **state) {
    party_end(*state);
    return 0;
}

/* For a second request in flight on one connection. */
static struct peer twin_of(const struct peer *peer) {
    return (struct peer){.local = peer->local, .client = peer->client};
}

static void twin_finish(struct peer *twin) {
    twin->client = local_join(twin->local);
    peer_finish(twin);
}

static void assert_answered_in_order(struct peer *first, struct peer *second) {
    assert_succeeded(peer_await(first));
    assert_succeeded(peer_await(second));
    assert_true(first->exchange.ended_ns < second->exchange.ended_ns);
}

static int64_t tile_at(struct peer *peer, int x, int y) {
    const wire_value *reply =
        peer_call(peer, "{'op': 'get_tiles', 'map': 'm', 'x': %d, 'y': %d}", x, y);
    return field_list(reply, "tiles").items[0].via.i64;
}

static void a_frame_overtakes_the_bakes_of_a_large_one(void **state) {
    struct party *party = *state;
    struct blockade *blockade = local_hold_workers(&party->local);
    peer_ask(&party->a,
             "{'op': 'frame', 'map': 'm', 'wait_ms': 50000, 'camera': {'x': 80, 'y': 80}, "
             "'viewport': {'w': 2048, 'h': 1024}}");
    peer_ask(&party->b, "{'op': 'frame', " VIEW "}");
    local_free_workers(&party->local, blockade);
    assert_answered_in_order(&party->b, &party->a);
}

static void frames_go_on_while_heavy_work_has_every_chore_thread(void **state) {
    struct party *party = *state;
    struct blockade *blockade = local_hold_background(&party->local, 0);
    peer_ask(&party->a, HOPELESS);
    peer_ask(&party->c, "{'op': 'render', 'map': 'm', 'viewport': {'w': 2560, 'h': 2048}}");
    local_settle(&party->local);
    assert_true(field_bool(peer_call(&party->b, "{'op': 'frame', " VIEW "}"), "complete"));
    peer_call(&party->b, "{'op': 'render', " VIEW "}");
    assert_false(party->a.exchange.ended || party->c.exchange.ended);
    local_free_workers(&party->local, blockade);
    assert_false(field_bool(peer_await(&party->a), "found"));
    assert_succeeded(peer_await(&party->c));
}

static void clients_take_turns_with_their_chores(void **state) {
    struct party *party = *state;
    struct peer again = twin_of(&party->a);
    struct blockade *blockade = local_hold_background(&party->local, 1);
    peer_ask(&party->a, HOPELESS);
    peer_ask(&again, HOPELESS);
    peer_ask(&party->b, HOPELESS);
    assert_answered_in_order(&party->b, &again);
    local_free_workers(&party->local, blockade);
    twin_finish(&again);
}

static void a_change_that_waits_for_its_own_client_holds_up_nobody(void **state) {
    struct party *party = *state;
    struct peer tiles = twin_of(&party->a), sprites = twin_of(&party->a);
    add_sprites(peer_begin(&party->b, "{'op': 'put_sprites', 'map': 'm'}"), 1);
    assert_succeeded(peer_send(&party->b));
    struct blockade *blockade = local_hold_background(&party->local, 0);
    peer_ask(&party->a, HOPELESS);
    add_edits(peer_begin(&tiles, "{'op': 'set_tiles', 'map': 'm'}"), "tiles", 20, 3);
    peer_post(&tiles);
    add_sprites(peer_begin(&sprites, "{'op': 'put_sprites', 'map': 'm'}"), 2500);
    peer_post(&sprites);

    peer_ask(&party->b, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[30, 30, 14]]}");
    peer_ask(&party->c, "{'op': 'frame', 'map': 'm', 'wait_ms': 0, 'moves': [[0, 5, 5]]}");
    bool served_at_once = party->b.exchange.ended && party->c.exchange.ended;
    local_free_workers(&party->local, blockade);
    assert_succeeded(peer_await(&tiles));
    assert_int_equal(field_int(peer_await(&sprites), "count"), 2500);
    assert_true(served_at_once);
    assert_int_equal(tile_at(&party->b, 30, 30), 14);
    assert_int_equal(tile_at(&party->b, 1, 1), 3);
    twin_finish(&tiles);
    twin_finish(&sprites);
}

static void a_vast_view_is_hashed_between_other_requests(void **state) {
    struct party *party = *state;
    struct blockade *blockade = local_hold_workers(&party->local);
    bool overtaken[2];
    for (int warm = 0; warm < 2; warm++) {
        peer_ask(&party->a, "{'op': 'frame', 'map': 'm', 'wait_ms': 0, 'format': 'lz4', "
                            "'viewport': {'w': 8192, 'h': 8192}}");
        peer_call(&party->b, "{'op': 'frame', 'map': 'm', 'wait_ms': 0}");
        overtaken[warm] = !party->a.exchange.ended;
        assert_true(field_list(peer_await(&party->a), "chunks").count > 64);
    }
    peer_rejoin(&party->a);
    local_free_workers(&party->local, blockade);
    assert_true(overtaken[0] && !overtaken[1]);
}

static void a_tiles_art_is_first_painted_off_the_frame_thread(void **state) {
    struct party *party = *state;
    for (int x = 0; x < 2; x++) {
        peer_ask(&party->a, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[%d, 9, 16]]}", x);
        assert_int_equal(party->a.exchange.ended, x == 1);
        assert_succeeded(peer_await(&party->a));
    }
}

static void a_large_map_is_freed_off_the_frame_thread(void **state) {
    struct party *party = *state;
    put_meadow(&party->a, "large", 1024);
    struct map *map =
        map_ref(map_registry_find(&party->local.service->engine.maps, text_of("large"))->map);
    struct blockade *blockade = local_hold_background(&party->local, 0);
    peer_call(&party->a, "{'op': 'drop_map', 'map': 'large'}");
    unsigned references = map->references;
    local_free_workers(&party->local, blockade);
    local_free_workers(&party->local, local_hold_background(&party->local, 0));
    assert_int_equal(references, 2);
    assert_int_equal(map->references, 1);
    map_unref(map);
}

/* The client would send it again, and go on from there. */
static void a_change_is_not_made_after_its_client_has_left(void **state) {
    struct party *party = *state;
    struct thread_pool *chores = party->local.service->engine.runner.background;
    peer_ask(&party->a, "{'op': 'put_map', 'map': 'm', 'generate': {'seed': 1}}");
    struct blockade *blockade = local_hold_background(&party->local, 0);
    assert_int_equal(thread_pool_queued(chores), 0); /* the map is built, and not yet served */
    add_edits(peer_begin(&party->b, "{'op': 'set_tiles', 'map': 'm'}"), "tiles", 20, 3);
    peer_post(&party->b);
    peer_ask(&party->c, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[1, 1, 4]]}");
    peer_rejoin(&party->a);
    peer_rejoin(&party->c);
    local_free_workers(&party->local, blockade);
    assert_succeeded(peer_await(&party->b));
    assert_refused(peer_await(&party->a), "io_error", "left");
    assert_refused(peer_await(&party->c), "io_error", "left");
    assert_false(field_bool(peer_call(&party->b, "{'op': 'describe', 'map': 'm'}"), "endless"));
    assert_int_equal(tile_at(&party->b, 1, 1), 3);
}

#define with_party(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_party(a_frame_overtakes_the_bakes_of_a_large_one),
        with_party(frames_go_on_while_heavy_work_has_every_chore_thread),
        with_party(clients_take_turns_with_their_chores),
        with_party(a_change_that_waits_for_its_own_client_holds_up_nobody),
        with_party(a_vast_view_is_hashed_between_other_requests),
        with_party(a_tiles_art_is_first_painted_off_the_frame_thread),
        with_party(a_large_map_is_freed_off_the_frame_thread),
        with_party(a_change_is_not_made_after_its_client_has_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
