/* Putting, moving and dropping sprites and images. */
#include "support/testing.h"

#include "base/array.h"
#include "engine/codecs/encode.h"
#include "engine/frame/view_sprites.h"
#include "support/sprite_scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PUT "{'op': 'put_sprites', 'map': 'm', 'sprites': "
#define MOVE "{'op': 'move_sprites', 'map': 'm', 'moves': "
#define RED "'height': 40, 'color': '#ff0000'"

static int set_up(void **state) {
    *state = sprite_scene_create((struct service_options){0});
    sprite_scene_put_meadow(*state);
    return 0;
}

static int tear_down(void **state) {
    sprite_scene_destroy(*state);
    return 0;
}

static const wire_value *first_sprite(struct sprite_scene *scene) {
    struct wire_list sprites = field_list(sprite_scene_frame(scene, ""), "sprites");
    assert_true(sprites.count > 0);
    return &sprites.items[0];
}

static int64_t sprite_count(struct peer *peer) {
    return field_int(peer_call(peer, "{'op': 'describe', 'map': 'm'}"), "sprite_count");
}

static const wire_value *put_square(struct sprite_scene *scene, const char *name, int32_t side,
                                    uint32_t pixel, const char *fields) {
    struct image image;
    assert_true(image_init(&image, side, side));
    for (int32_t i = 0; i < side * side; i++)
        image.pixels[i] = pixel;
    const wire_value *reply = sprite_scene_put_image(scene, name, &image, fields);
    image_finish(&image);
    return reply;
}

static void ids_come_back_as_given_and_resending_is_harmless(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    for (int again = 0; again < 2; again++)
        peer_call(peer,
                  PUT "[{'id': '7', 'x': 12, 'y': 10, " RED "}, {'id': 7, 'x': 11, 'y': 10, " RED
                      "}, {'id': -9007199254740991, 'x': 10, 'y': 10, " RED
                      "}, {'id': 'far', 'x': 60, 'y': 60, " RED "}]}");
    assert_sprites(sprite_scene_frame(scene, ""), "-9007199254740991 7 '7' ");
    for (int again = 0; again < 2; again++)
        peer_call(peer, MOVE "[['7', 8, 10], {'id': 'far', 'x': 9, 'y': 10}]}");
    assert_sprites(sprite_scene_frame(scene, ""), "'7' 'far' -9007199254740991 7 ");
    for (int again = 0; again < 2; again++)
        peer_call(peer, "{'op': 'drop_sprites', 'map': 'm', 'ids': [7, 'far', 'nobody']}");
    assert_sprites(sprite_scene_frame(scene, ""), "'7' -9007199254740991 ");
    assert_sprites(sprite_scene_frame(scene, ", 'moves': [['7', 11, 11]]"),
                   "-9007199254740991 '7' ");
    peer_call(peer, "{'op': 'drop_sprites', 'map': 'm', 'all': true}");
    assert_sprites(sprite_scene_frame(scene, ""), "");
}

static void sprites_outlive_their_connection(void **state) {
    struct sprite_scene *scene = *state;
    struct peer other;
    peer_join(&other, &scene->local);
    peer_call(&other, PUT "[{'id': 1, 'x': 10, 'y': 10, " RED "}]}");
    peer_finish(&other);
    assert_sprites(sprite_scene_frame(scene, ""), "1 ");
}

static void a_bad_sprite_fails_its_whole_batch(void **state) {
    static const char *const cases[][2] = {
        {"'x': 1, 'y': 1, 'w': -1, " RED, "sprite 'bad': w is -1"},
        {"'x': 1, 'y': 1, 'd': 5000, " RED, "sprite 'bad': d is 5000"},
        {"'x': 1e300, 'y': 1, " RED, "sprite 'bad': x is 1e+300"},
        {"'x': 1, " RED, "sprite 'bad': y"},
        {"'x': 1, 'y': 1, 'height': -2, 'color': '#ffffff'", "sprite 'bad': height"},
        {"'x': 1, 'y': 1, 'color': 'red'", "sprite 'bad': color"},
        {"'x': 1, 'y': 1, 'image': 'ghost'", "sprite 'bad': the map has no image 'ghost'"},
        {"'x': 1, 'y': 1, 'tile': 9", "sprite 'bad': tile 9"},
        {"'x': 1, 'y': 1", "sprite 'bad': it needs exactly one"},
        {"'x': 1, 'y': 1, 'tile': 1, " RED, "sprite 'bad': it needs exactly one"},
    };
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(peer_try(peer,
                                PUT "[{'id': 1, 'x': 10, 'y': 10, " RED "}, {'id': 'bad', %s}]}",
                                cases[i][0]),
                       "bad_request", cases[i][1]);
    assert_refused(peer_try(peer, PUT "[{'id': 1.5}]}"), "bad_request", "sprites[0]: id");
    assert_refused(peer_try(peer, PUT "[{'id': ''}]}"), "bad_request", "sprites[0]: id");
    assert_refused(peer_try(peer, PUT "[3]}"), "bad_request", "sprites[0]");

    struct wire_writer *out = peer_begin(peer, "{'op': 'put_sprites', 'map': 'm'}");
    wire_open_array(out, "sprites");
    wire_open_map(out, NULL);
    wire_put_int(out, "id", 42);
    wire_put_double(out, "x", NAN);
    wire_close(out);
    wire_close(out);
    assert_refused(peer_send(peer), "bad_request", "sprite 42: x");
    assert_int_equal(sprite_count(peer), 0);
}

static void a_refused_request_moves_nothing(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    peer_call(peer, PUT "[{'id': 1, 'x': 10, 'y': 10, " RED "}]}");
    assert_refused(peer_try(peer, MOVE "[[1, 50, 50], [2, 0, 0]]}"), "bad_request", "sprite 2");
    assert_refused(peer_try(peer, MOVE "[[1, 50, 50]], 'if_revision': 99}"), "conflict", "99");
    assert_refused(peer_try(peer, "{'op': 'frame', 'map': 'm', 'moves': [[1, 50, 50], [2, 0, 0]]}"),
                   "bad_request", "sprite 2");
    assert_refused(
        peer_try(peer, "{'op': 'frame', 'map': 'm', 'moves': [[1, 50, 50]], 'wait_ms': -1}"),
        "bad_request", "wait_ms");
    assert_refused(peer_try(peer, "{'op': 'drop_sprites', 'map': 'm', 'ids': [1, true]}"),
                   "bad_request", "ids[1]");
    assert_sprites(sprite_scene_frame(scene, ""), "1 ");
}

static void read_only_refuses_every_change(void **state) {
    static const char *const ops[] = {"put_sprites", "move_sprites", "drop_sprites", "put_image",
                                      "drop_image",  "frame",        "render"};
    struct sprite_scene *scene = *state;
    peer_call(&scene->peer, PUT "[{'id': 1, 'x': 10, 'y': 10, " RED "}]}");
    scene->local.service->options.read_only = true;
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        assert_refused(
            peer_try(&scene->peer, "{'op': '%s', 'map': 'm', 'moves': [[1, 50, 50]]}", ops[i]),
            "read_only", "read-only");
    assert_sprites(sprite_scene_frame(scene, ""), "1 ");
}

/* Boxes with the ids from `first` on, in rows of 500 that start at (0, 0). */
static void begin_crowd(struct peer *peer, int first, int count) {
    struct wire_writer *out = peer_begin(peer, "{'op': 'put_sprites', 'map': 'm'}");
    wire_open_array(out, "sprites");
    for (int id = first; id < first + count; id++) {
        wire_open_map(out, NULL);
        wire_put_int(out, "id", id);
        wire_put_int(out, "x", id % 500);
        wire_put_int(out, "y", id / 500);
        wire_put_string(out, "color", "#ff0000");
        wire_close(out);
    }
    wire_close(out);
}

static void limits_are_shown_and_kept(void **state) {
    (void)state;
    struct sprite_scene *scene = sprite_scene_create(
        (struct service_options){.engine = {.max_sprites = 100, .max_map_bytes = 1 << 20}});
    struct peer *peer = &scene->peer;
    sprite_scene_put_meadow(scene);
    int64_t bare = peer_stat(peer, "map_bytes");
    assert_int_equal(field_int(wire_find(peer_call(peer, "{'op': 'hello'}"), "limits"), "sprites"),
                     100);
    for (int again = 0; again < 2; again++) {
        begin_crowd(peer, 0, 100);
        assert_int_equal(field_int(assert_succeeded(peer_send(peer)), "count"), 100);
    }
    begin_crowd(peer, 98, 5);
    assert_refused(peer_send(peer), "too_large", "sprite 100: the map would pass its limit of 100");
    assert_refused(put_square(scene, "big", 600, 0xffffffff, ""), "too_large", "limit of 1 MiB");
    assert_succeeded(put_square(scene, "small", 100, 0xffffffff, ""));
    assert_true(peer_stat(peer, "map_bytes") > bare + 100 * 100 * 4);
    peer_call(peer, "{'op': 'drop_map', 'map': 'm'}");
    assert_int_equal(peer_stat(peer, "map_bytes"), 0);
    sprite_scene_destroy(scene);
}

static void await_long_change(struct sprite_scene *scene) {
    const struct map_entry *served =
        map_registry_find(&scene->local.service->engine.maps, text_of("m"));
    while (!served->lock_holders[LOCK_SPRITES])
        uv_run(&scene->local.loop, UV_RUN_ONCE);
}

static void a_large_batch_appears_whole_while_frames_go_on(void **state) {
    struct sprite_scene *scene = *state;
    struct peer loader;
    peer_join(&loader, &scene->local);
    peer_call(&scene->peer, PUT "[{'id': 'hero', 'x': -9, 'y': -9, " RED "}]}");
    begin_crowd(&loader, 0, 60000);
    peer_post(&loader);
    await_long_change(scene);
    assert_sprites(sprite_scene_frame(scene, ""), "");

    /* This waits for the batch, and is not lost under it. */
    sprite_scene_look(scene, -50, -50, 1, 640, 480);
    assert_sprites(sprite_scene_frame(scene, ", 'moves': [['hero', -50, -50]]"), "'hero' ");
    assert_int_equal(field_int(assert_succeeded(peer_await(&loader)), "count"), 60001);
    assert_sprites(sprite_scene_frame(scene, ""), "'hero' ");

    sprite_scene_look(scene, 250, 60, 1.0 / 64, 800, 600);
    const wire_value *frame = sprite_scene_frame(scene, "");
    assert_true(field_bool(frame, "sprites_thinned"));
    assert_in_range(field_list(frame, "sprites").count, VIEW_MAX_SPRITES * 9 / 10,
                    VIEW_MAX_SPRITES);
    peer_finish(&loader);
}

static void a_large_batch_follows_a_map_that_is_replaced_or_dropped(void **state) {
    struct sprite_scene *scene = *state;
    struct peer loader;
    peer_join(&loader, &scene->local);
    begin_crowd(&loader, 0, 20000);
    peer_post(&loader);
    await_long_change(scene);
    sprite_scene_put_meadow(scene);
    assert_succeeded(peer_await(&loader));
    assert_int_equal(sprite_count(&scene->peer), 20000);

    begin_crowd(&loader, 20000, 20000);
    peer_post(&loader);
    await_long_change(scene);
    peer_call(&scene->peer, "{'op': 'drop_map', 'map': 'm'}");
    assert_refused(peer_await(&loader), "unknown_map", "'m'");
    peer_finish(&loader);
}

static void equal_footprints_keep_the_order_of_insertion(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    peer_call(peer, PUT "[{'id': 'b', 'x': 10, 'y': 10, " RED
                        "}, {'id': 'a', 'x': 10, 'y': 10, " RED "}]}");
    for (int shot = 0; shot < 300; shot++) {
        peer_call(peer, PUT "[{'id': 'shot', 'x': 10, 'y': 10, " RED
                            "}, {'id': 'b', 'x': 10, 'y': 10, " RED "}]}");
        assert_sprites(sprite_scene_frame(scene, ""), "'b' 'a' 'shot' ");
        peer_call(peer, "{'op': 'drop_sprites', 'map': 'm', 'ids': ['shot']}");
    }
}

static void sprites_stand_on_the_terrain(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    peer_call(peer, PUT "[{'id': 1, 'x': 10, 'y': 10, " RED "}]}");
    assert_int_equal(field_int(first_sprite(scene), "x"), 320 - 32);
    assert_int_equal(field_int(first_sprite(scene), "y"), 240 - 40);
    peer_call(peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[10, 10, 2]]}");
    assert_int_equal(field_int(first_sprite(scene), "y"), 240 - 40 - 18);
    peer_call(peer, MOVE "[{'id': 1, 'z': 5}]}");
    assert_int_equal(field_int(first_sprite(scene), "y"), 240 - 40 - 18 - 5);

    /* A hill lifts it into view from far below the screen. */
    peer_call(peer, MOVE "[[1, 40, 40]]}");
    assert_sprites(sprite_scene_frame(scene, ""), "");
    peer_call(peer, "{'op': 'set_heights', 'map': 'm', 'heights': "
                    "[[40, 40, 960], [41, 40, 960], [40, 41, 960], [41, 41, 960]]}");
    assert_int_equal(field_int(first_sprite(scene), "y"), 240 - 40 - 5);
}

static void sprites_stand_on_a_generated_world(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    int hits = 0;
    peer_call(peer, "{'op': 'put_map', 'map': 'm', 'generate': {'seed': 7}}");
    for (int x = 0; x < 4000; x += 100) {
        peer_call(peer, PUT "[{'id': 1, 'x': %d, 'y': 0, 'height': 0, 'color': '#ff0000'}]}", x);
        sprite_scene_look(scene, x, 0, 1, 64, 4096);
        const wire_value *sprite = first_sprite(scene);
        int middle = (int)field_int(sprite, "y") + 16;
        const wire_value *tile = wire_find(sprite_scene_pick(scene, 32, middle), "tile");
        assert_non_null(tile);
        hits += middle != 2048 + 16 && tile->via.array.ptr[0].via.i64 == x;
    }
    assert_true(hits >= 10); /* the rest are at sea level, or behind a hill */
}

static void an_image_is_sent_once_and_can_be_replaced(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    assert_succeeded(put_square(scene, "a", 8, 0xff0000ff, ""));
    peer_call(peer, PUT "[{'id': 1, 'x': 10, 'y': 10, 'image': 'a'},"
                        " {'id': 2, 'x': 11, 'y': 11, 'image': 'a'}]}");
    struct wire_list images = field_list(sprite_scene_frame(scene, ""), "images");
    assert_int_equal(images.count, 1);
    assert_int_equal(field_text(&images.items[0], "pixels").size, 8 * 8 * 4);
    char have[64];
    snprintf(have, sizeof have, ", 'have': [%lld]",
             (long long)field_int(&images.items[0], "stamp"));
    assert_null(wire_find(sprite_scene_frame(scene, have), "images"));
    assert_int_equal(field_int(first_sprite(scene), "x"), 320 - 4);
    assert_int_equal(field_int(first_sprite(scene), "y"), 240 + 32 - 8);

    assert_succeeded(put_square(scene, "a", 200, 0xff00ff00, ", 'anchor': [1, 2]"));
    assert_int_equal(field_list(sprite_scene_frame(scene, have), "images").count, 1);
    assert_int_equal(field_int(first_sprite(scene), "x"), 320 - 1);
    assert_int_equal(field_int(first_sprite(scene), "y"), 240 + 16 - 2);
    images = field_list(sprite_scene_frame(scene, ", 'format': 'jpeg'"), "images");
    assert_true(text_is(field_text(&images.items[0], "format"), "png"));

    const char *drop = "{'op': 'drop_image', 'map': 'm', 'image': 'a'}";
    assert_refused(peer_try(peer, "%s", drop), "bad_request", "sprite 1: it still shows image 'a'");
    peer_call(peer, MOVE "[{'id': 1, 'tile': 2}, {'id': 2, " RED "}]}");
    peer_call(peer, "%s", drop);
    peer_call(peer, "%s", drop);
    assert_refused(peer_try(peer, MOVE "[{'id': 1, 'image': 'a'}]}"), "bad_request",
                   "no image 'a'");
}

static void images_come_in_any_format_and_bad_ones_are_refused(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    uint32_t pixels[] = {0xff102030, 0x80400000, 0xff000000, 0xffffffff};
    struct fault fault;
    for (enum pixel_format format = FORMAT_RGBA; format <= FORMAT_PNG; format++) {
        uint8_t *bytes;
        size_t size;
        assert_ok(encode_image(&(struct image){pixels, 2, 2, 2}, format, 0, &bytes, &size, &fault),
                  fault);
        for (size_t sent = size / 2; sent <= size; sent += size - size / 2) {
            const char *name = pixel_format_name(format);
            wire_put_bin(peer_begin(peer,
                                    "{'op': 'put_image', 'map': 'm', 'image': '%s', 'format': '%s',"
                                    " 'w': 2, 'h': 2}",
                                    name, name),
                         "pixels", bytes, sent);
            assert_int_equal(field_bool(peer_send(peer), "ok"), sent == size);
        }
        free(bytes);
        peer_call(peer, PUT "[{'id': 1, 'x': 10, 'y': 10, 'image': '%s'}]}",
                  pixel_format_name(format));
        struct wire_list images = field_list(sprite_scene_frame(scene, ""), "images");
        assert_memory_equal(field_text(&images.items[0], "pixels").bytes, pixels, sizeof pixels);
    }
    assert_refused(put_square(scene, "a", 2, 0x10ffffff, ""), "bad_request", "premultiplied");
    assert_refused(put_square(scene, "a", 2, 0, ", 'anchor': [1]"), "bad_request", "anchor");
    assert_refused(sprite_scene_put_image(scene, "a", &(struct image){pixels, 0, 1, 0}, ""),
                   "bad_request", "w");
}

static void a_move_in_a_frame_may_be_the_first_use_of_a_tile(void **state) {
    struct sprite_scene *scene = *state;
    peer_call(&scene->peer, PUT "[{'id': 1, 'x': 10, 'y': 10, 'tile': 1}]}");
    const wire_value *frame = sprite_scene_frame(scene, ", 'moves': [{'id': 1, 'tile': 2}]");
    assert_int_equal(field_int(field_list(frame, "sprites").items, "h"), 32 + 18);
}

static void images_beyond_one_reply_come_with_the_next(void **state) {
    struct sprite_scene *scene = *state;
    assert_succeeded(put_square(scene, "a", 2900, 0xff0000ff, ""));
    assert_succeeded(put_square(scene, "b", 2900, 0xff00ff00, ""));
    peer_call(
        &scene->peer, PUT
        "[{'id': 1, 'x': 10, 'y': 10, 'image': 'a'}, {'id': 2, 'x': 11, 'y': 11, 'image': 'b'}]}");
    const wire_value *frame = sprite_scene_frame(scene, ", 'format': 'lz4'");
    struct wire_list images = field_list(frame, "images");
    assert_false(field_bool(frame, "complete"));
    assert_true(field_bool(&images.items[1], "pending") && !wire_find(&images.items[1], "pixels"));
    char rest[64];
    snprintf(rest, sizeof rest, ", 'format': 'lz4', 'have': [%lld]",
             (long long)field_int(&images.items[0], "stamp"));
    images = field_list(sprite_scene_frame(scene, rest), "images");
    assert_true(images.count == 1 && wire_find(&images.items[0], "pixels"));
}

static void a_replaced_map_keeps_the_sprites_that_fit_it(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    const uint8_t tile = 1;
    peer_call(peer, PUT "[{'id': 1, 'x': 10, 'y': 10, 'tile': 2}, {'id': 2, 'x': 11, 'y': 11, " RED
                        "}]}");
    assert_int_equal(field_int(first_sprite(scene), "h"), 32 + 18);
    peer_put_map(peer, "m", 1, 1, &tile, "'palette': [{'tile': 1, 'color': '#008000'}]");
    assert_sprites(sprite_scene_frame(scene, ""), "2 ");
    peer_put_map(peer, "m", 1, 1, &tile,
                 "'palette': [{'tile': 1, 'color': '#008000'},"
                 " {'tile': 2, 'color': '#008000', 'elevation': 100}]");
    assert_int_equal(field_int(first_sprite(scene), "h"), 32 + 100);
    peer_put_map(peer, "m", 1, 1, &tile, "'biome': 1, 'tile_width': 32, 'tile_height': 16");
    assert_int_equal(sprite_count(peer), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ids_come_back_as_given_and_resending_is_harmless),
        TEST(sprites_outlive_their_connection),
        TEST(a_bad_sprite_fails_its_whole_batch),
        TEST(a_refused_request_moves_nothing),
        TEST(read_only_refuses_every_change),
        cmocka_unit_test(limits_are_shown_and_kept),
        TEST(a_large_batch_appears_whole_while_frames_go_on),
        TEST(a_large_batch_follows_a_map_that_is_replaced_or_dropped),
        TEST(equal_footprints_keep_the_order_of_insertion),
        TEST(sprites_stand_on_the_terrain),
        TEST(sprites_stand_on_a_generated_world),
        TEST(an_image_is_sent_once_and_can_be_replaced),
        TEST(images_come_in_any_format_and_bad_ones_are_refused),
        TEST(a_move_in_a_frame_may_be_the_first_use_of_a_tile),
        TEST(images_beyond_one_reply_come_with_the_next),
        TEST(a_replaced_map_keeps_the_sprites_that_fit_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
