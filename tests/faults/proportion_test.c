/* Work costs what it is about, and the small never waits for the large. */
#include "faults/requests.h"

#include "support/map_files.h"

static int start(void **state) {
    *state = party_start((struct service_options){0});
    return 0;
}

static int end(void **state) {
    party_end(*state);
    return 0;
}

static struct map_entry *entry_of(struct party *party) {
    return map_registry_find(&party->local.service->engine.maps, text_of("m"));
}

static void far_paths_hold_up_no_other_work(void **state) {
    enum { SEEKERS = 4 };
    struct party *party = *state;
    struct peer seekers[SEEKERS];
    put_meadow(&party->a, "m", 200);
    /* The goal is walled in. */
    add_edits(peer_begin(&party->a, "{'op': 'set_tiles', 'map': 'm'}"), "tiles", 9, 14);
    assert_succeeded(peer_send(&party->a));
    peer_call(&party->a, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[4, 4, 1]]}");
    peer_call(&party->a, "{'op': 'put_map', 'map': 'world', 'generate': {'seed': 1}}");

    struct blockade *blockade = local_hold_searches(&party->local);
    for (int i = 0; i < SEEKERS; i++) {
        peer_join(&seekers[i], &party->local);
        peer_ask(&seekers[i], "{'op': 'path', 'map': 'm', 'from': [150, 150], 'to': [4, 4]}");
    }
    /* On a connection that is itself waiting for one. */
    struct peer same = {.local = &party->local, .client = seekers[0].client};
    peer_call(&same, "{'op': 'set_tiles', 'map': 'world', 'tiles': [[5, 5, 14]]}");
    const wire_value *reply =
        peer_call(&same, "{'op': 'path', 'map': 'm', 'from': [50, 50], 'to': [55, 50]}");
    assert_true(field_bool(reply, "found"));
    add_padding(peer_begin(&same, "{'op': 'hello'}"), 200000);
    assert_succeeded(peer_send(&same));
    bool any_ended = false;
    for (int i = 0; i < SEEKERS; i++)
        any_ended |= seekers[i].exchange.ended;

    local_free_workers(&party->local, blockade);
    assert_false(any_ended);
    same.client = local_join(&party->local);
    peer_finish(&same);
    for (int i = 0; i < SEEKERS; i++) {
        assert_false(field_bool(assert_succeeded(peer_await(&seekers[i])), "found"));
        peer_finish(&seekers[i]);
    }
}

static int64_t sprites_near(struct peer *peer, int x, int y) {
    const wire_value *reply = peer_call(peer,
                                        "{'op': 'frame', 'map': 'm', 'wait_ms': 0, 'camera': {'x': "
                                        "%d, 'y': %d}, 'viewport': {'w': 64, 'h': 64}}",
                                        x, y);
    return (int64_t)field_list(reply, "sprites").count;
}

static void a_batch_of_moves_copies_no_large_set_and_shows_all_at_once(void **state) {
    enum { MOVES = 17000 };
    struct party *party = *state;
    put_meadow(&party->a, "m", 4);
    add_sprites(peer_begin(&party->a, "{'op': 'put_sprites', 'map': 'm'}"), 8 * MOVES);
    assert_succeeded(peer_send(&party->a));
    const struct sprite *before = entry_of(party)->sprites->sprites;

    struct wire_writer *request = peer_begin(&party->a, "{'op': 'move_sprites', 'map': 'm'}");
    wire_open_array(request, "moves");
    for (int id = 0; id < MOVES; id++) {
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, id);
        wire_put_int(request, NULL, id == 0 || id == MOVES - 1 ? -100 : 500);
        wire_put_int(request, NULL, -100);
        wire_close(request);
    }
    wire_close(request);
    peer_post(&party->a);
    int64_t first = sprites_near(&party->b, 0, 0);
    while (!party->a.exchange.ended) {
        assert_int_equal(sprites_near(&party->b, -100, -100), 0);
        assert_int_equal(sprites_near(&party->b, 0, 0), first);
        uv_run(&party->local.loop, UV_RUN_ONCE);
    }
    assert_succeeded(peer_await(&party->a));
    assert_int_equal(sprites_near(&party->b, -100, -100), 2);
    assert_int_equal(sprites_near(&party->b, 0, 0), 0);
    assert_ptr_equal(entry_of(party)->sprites->sprites, before);
    assert_null(box_index_validate(entry_of(party)->sprites->index));
}

static void many_sprites_take_a_new_maps_art_off_the_frame_thread(void **state) {
    struct party *party = *state;
    put_meadow(&party->a, "m", 4);
    add_sprites(peer_begin(&party->a, "{'op': 'put_sprites', 'map': 'm'}"), 5000);
    assert_succeeded(peer_send(&party->a));
    peer_call(&party->a, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 'tower', 'x': -9, "
                         "'y': -9, 'tile': 16}]}");
    add_tiles(peer_begin(&party->a, "{'op': 'put_map', 'map': 'm', 'biome': 4}"), 4);
    peer_post(&party->a);
    peer_ask(&party->b, "{'op': 'move_sprites', 'map': 'm', 'moves': [['tower', -20, -20]]}");
    assert_succeeded(peer_await(&party->a));
    assert_succeeded(peer_await(&party->b));

    /* Only a copy on a background thread has its tree built. */
    assert_int_equal(entry_of(party)->sprites->count, 5001);
    assert_int_equal(entry_of(party)->sprites->index->tree.count, 5001);
    assert_int_equal(sprites_near(&party->b, -20, -20), 1);
}

/* Tile 99 is in no palette, which building would find at the first cell. */
static void a_map_that_cannot_fit_is_refused_before_it_is_built(void **state) {
    enum { SIDE = 1200 };
    struct party *party = party_start((struct service_options){.engine.max_map_bytes = 4 << 20});
    (void)state;
    uint8_t *tiles = calloc(SIDE, SIDE);
    for (int sparse = 0; sparse < 2; sparse++) {
        memset(tiles, sparse ? 0 : 99, (size_t)SIDE * SIDE);
        tiles[SIDE] = 1;
        struct wire_writer *request = peer_begin(
            &party->a, "{'op': 'put_map', 'map': 'm', 'biome': 1, 'width': %d, 'height': %d}", SIDE,
            SIDE);
        wire_put_bin(request, "tiles", tiles, (size_t)SIDE * SIDE);
        if (sparse)
            assert_succeeded(peer_send(&party->a));
        else
            assert_refused(peer_send(&party->a), "too_large", "limit of 4 MiB");
    }
    free(tiles);
    party_end(party);
}

/* As above. Each layer alone would fit, and one cell makes a whole block. */
static void layers_that_cannot_fit_are_refused_before_they_are_built(void **state) {
    enum { SIDE = 512, LAYERS = 4 };
    struct party *party = party_start((struct service_options){.engine.max_map_bytes = 4 << 20});
    (void)state;
    uint32_t *cells = calloc((size_t)SIDE * SIDE, sizeof *cells);
    for (int full = 0; full < 2; full++) {
        for (int i = BLOCK_SIZE - 1; full && i < SIDE * SIDE; i += BLOCK_SIZE)
            cells[i] = 99;
        struct wire_writer *request = peer_begin(
            &party->a, "{'op': 'put_map', 'map': 'm', 'width': %d, 'height': %d}", SIDE, SIDE);
        wire_open_array(request, "layers");
        wire_open_map(request, NULL);
        wire_open_array(request, "layers");
        for (int layer = 0; layer < LAYERS; layer++) {
            wire_open_map(request, NULL);
            wire_put_bin(request, "tiles", cells, sizeof *cells * SIDE * SIDE);
            wire_close(request);
        }
        for (int open = 0; open < 3; open++)
            wire_close(request);
        if (full)
            assert_refused(peer_send(&party->a), "too_large", "limit of 4 MiB");
        else
            assert_succeeded(peer_send(&party->a));
    }
    free(cells);
    party_end(party);
}

static void a_file_is_read_no_further_than_the_limit(void **state) {
    (void)state;
    write_textured_map(scratch_path("large.tmx"), (struct textured_map){512, 512, 3, {0}});
    struct party *party = party_start((struct service_options){
        .engine = {.maps_folder = scratch_folder(), .max_map_bytes = 1 << 20}});
    assert_refused(peer_try(&party->a, "{'op': 'load_map', 'map': 'm', 'file': 'large.tmx'}"),
                   "too_large", "with its cells");
    party_end(party);
}

static void a_small_edit_of_a_generated_world_needs_no_other_thread(void **state) {
    struct party *party = *state;
    peer_call(&party->a, "{'op': 'put_map', 'map': 'm', 'generate': {'seed': 1}}");
    peer_call(&party->a, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[0, 0, 14]]}");
    peer_ask(&party->a, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[900, 900, 14]]}");
    assert_true(party->a.exchange.ended);
    assert_succeeded(peer_await(&party->a));
    peer_ask(&party->a, "{'op': 'set_tiles', 'map': 'm', 'tiles': [{'x': 0, 'y': 0, 'w': 99, "
                        "'tile': 14}]}");
    assert_false(party->a.exchange.ended);
    assert_succeeded(peer_await(&party->a));
}

static void long_properties_are_encoded_off_the_frame_thread(void **state) {
    struct party *party = *state;
    put_wordy_map(&party->a, 1);
    peer_ask(&party->a, "{'op': 'describe', 'map': 'wordy'}");
    assert_false(party->a.exchange.ended);
    assert_int_equal(field_list(assert_succeeded(peer_await(&party->a)), "layers").count, 1);
    assert_true(peer_stat(&party->a, "map_bytes") > 1 << 20);
}

#define with_party(test) cmocka_unit_test_setup_teardown(test, start, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_party(far_paths_hold_up_no_other_work),
        with_party(a_batch_of_moves_copies_no_large_set_and_shows_all_at_once),
        with_party(many_sprites_take_a_new_maps_art_off_the_frame_thread),
        cmocka_unit_test(a_map_that_cannot_fit_is_refused_before_it_is_built),
        cmocka_unit_test(layers_that_cannot_fit_are_refused_before_they_are_built),
        cmocka_unit_test(a_file_is_read_no_further_than_the_limit),
        with_party(a_small_edit_of_a_generated_world_needs_no_other_thread),
        with_party(long_properties_are_encoded_off_the_frame_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
