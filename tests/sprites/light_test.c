/* Light, fog, tints and fades in `render` and `pick`. */
#include "support/testing.h"

#include "base/array.h"
#include "support/map_files.h"
#include "support/sprite_scene.h"

#include <isobake/sight.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { W = 640, H = 400, SIDE = 24, WALL_X = 13, WALL_H = 96, ALL = 255, DIM = 102 };

static void write_layer(FILE *file, const char *name, int first_x, int end_x, int tile) {
    fprintf(file, "<layer name='%s' width='%d' height='%d'><data encoding='csv'>", name, SIDE,
            SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        fprintf(file, "%s%d", i ? "," : "", i % SIDE >= first_x && i % SIDE < end_x ? tile : 0);
    fputs("</data></layer>", file);
}

/* All is white, so a pixel is its light. A wall of thin posts runs along x = 13. */
static int set_up(void **state) {
    struct image post;
    assert_true(image_init(&post, 64, WALL_H));
    for (int y = 0; y < WALL_H - 16; y++)
        memset(image_row(&post, y) + 30, 0xff, 4 * sizeof(uint32_t));
    write_png(scratch_path("post.png"), &post);
    image_finish(&post);
    write_plain_png(scratch_path("floor.png"), 64, 32, PIXEL_WHITE);
    FILE *file = fopen(scratch_path("room.tmx"), "w");
    fprintf(
        file,
        "<map orientation='isometric' width='%d' height='%d' tilewidth='64' tileheight='32'>"
        "<tileset firstgid='1' tilewidth='64' tileheight='32'><image source='floor.png'/></tileset>"
        "<tileset firstgid='2' tilewidth='64' tileheight='%d'><image source='post.png'/></tileset>",
        SIDE, SIDE, WALL_H);
    write_layer(file, "floor", 0, SIDE, 1);
    write_layer(file, "wall", WALL_X, WALL_X + 1, 2);
    fputs("</map>", file);
    assert_int_equal(fclose(file), 0);

    struct sprite_scene *scene = *state =
        sprite_scene_create((struct service_options){.engine = {.maps_folder = scratch_folder()}});
    peer_call(&scene->peer,
              "{'op': 'load_map', 'map': 'm', 'file': 'room.tmx', 'sorted': ['wall']}");
    sprite_scene_look(scene, 12, 12, 1, W, H);
    return 0;
}

static int tear_down(void **state) {
    sprite_scene_destroy(*state);
    return 0;
}

/* The pixel that lies `z` above a place on the grid. */
static uint32_t pixel_at(const struct image *picture, double x, double y, int z) {
    return image_row(picture,
                     (int)(H / 2.0 + (x + y - 24) * 16) - z)[(int)(W / 2.0 + (x - y) * 32)];
}

static void assert_near(uint32_t pixel, int red, int green, int blue) {
    const int wanted[] = {red, green, blue};
    for (int i = 0; i < 3; i++)
        if (abs((int)(pixel >> 8 * i & 0xff) - wanted[i]) > 6)
            fail_msg("the pixel is %08x, not near (%d, %d, %d)", pixel, red, green, blue);
}

static void assert_grey(uint32_t pixel, int level) {
    assert_near(pixel, level, level, level);
}

static void light_is_the_ambient_plus_each_source(void **state) {
    struct sprite_scene *scene = *state;
    struct image picture = sprite_scene_render(
        scene, ", 'hide': ['wall'], 'light': {'ambient': '#102030', 'sources': ["
               "{'x': 10.3, 'y': 11.6, 'radius': 4, 'color': '#c00000'}, {'x': 13, 'y': 12, "
               "'radius': 3, 'color': '#ffff00'}]}");
    for (int i = 0; i < 2000; i++) {
        double x = random_double(&scene->random, 7.5, 16.5),
               y = random_double(&scene->random, 7.5, 16.5);
        double red = pow(fmax(1 - pow(hypot(x - 10.3, y - 11.6) / 4, 2), 0), 2);
        double yellow = pow(fmax(1 - pow(hypot(x - 13, y - 12) / 3, 2), 0), 2);
        if (0x10 + 0xc0 * red + 255 * yellow < 220) /* a sum that stops at white has a kink */
            assert_near(pixel_at(&picture, x, y, 0), (int)(0x10 + 0xc0 * red + 255 * yellow),
                        (int)(0x20 + 255 * yellow), 0x30);
    }
    assert_near(pixel_at(&picture, 13, 12, 0), ALL, ALL, 0x30);
    image_finish(&picture);
}

/* A large picture reaches memory by another route. This one starts and ends within bands. */
static void a_large_picture_is_lit_like_a_smaller_one(void **state) {
    enum { WIDE = 1302, TALL = 906, CUT = 53 };
    static const char light[] =
        ", 'light': {'ambient': '#102030', 'blocked_by': 'wall', 'sources': [{'x': 5.3, 'y': 19.6, "
        "'radius': 14, 'color': '#c08000'}, {'x': 20, 'y': 5, 'radius': 12, 'color': '#4080ff'}]}";
    struct sprite_scene *scene = *state;
    sprite_scene_look(scene, 12, 12, 1, WIDE, TALL);
    struct image large = sprite_scene_render(scene, light);
    sprite_scene_look(scene, 12, 12, 1, WIDE, TALL - 2 * CUT);
    struct image small = sprite_scene_render(scene, light);
    for (int y = 0; y < small.h; y++)
        assert_memory_equal(image_row(&large, y + CUT), image_row(&small, y),
                            WIDE * sizeof(uint32_t));
    image_finish(&large);
    image_finish(&small);
}

static void walls_cast_shadows_and_take_the_light_of_their_place(void **state) {
    static const char torch[] =
        ", 'light': {'blocked_by': 'wall', 'sources': [{'x': %f, 'y': 12.5, 'radius': 1000}]}";
    struct sprite_scene *scene = *state;
    char fields[256];
    peer_call(&scene->peer, "{'op': 'render', %s}", scene->view);
    local_settle(&scene->local);
    int64_t bakes = peer_stat(&scene->peer, "bakes");
    for (int side = -1; side <= 1; side += 2) {
        snprintf(fields, sizeof fields, torch, 13.5 + 3 * side);
        struct image picture = sprite_scene_render(scene, fields);
        assert_grey(pixel_at(&picture, 13.5 + 1.25 * side, 12.5, 0), ALL);
        assert_grey(pixel_at(&picture, 13.5 - 1.25 * side, 12.5, 0), 0);
        assert_grey(pixel_at(&picture, 13.5, 12.5, 70),
                    ALL); /* though the ground behind may be dark */
        image_finish(&picture);
    }
    assert_int_equal(peer_stat(&scene->peer, "bakes"), bakes);

    peer_call(&scene->peer,
              "{'op': 'set_tiles', 'map': 'm', 'layer': 'wall', 'tiles': [[13, 12, 0]]}");
    struct image picture = sprite_scene_render(scene, fields);
    assert_grey(pixel_at(&picture, 12.25, 12.5, 0), ALL);
    image_finish(&picture);
}

static void light_lies_on_raised_ground(void **state) {
    struct sprite_scene *scene = *state;
    uint8_t tiles[SIDE * SIDE];
    memset(tiles, 1, sizeof tiles);
    peer_put_map(&scene->peer, "m", SIDE, SIDE, tiles,
                 "'palette': [{'tile': 1, 'color': '#ffffff', 'elevation': 100}]");
    struct image plain = sprite_scene_render(scene, "");
    struct image lit =
        sprite_scene_render(scene, ", 'light': {'sources': [{'x': 14.5, 'y': 14.5, 'radius': 4}]}");
    assert_grey(pixel_at(&lit, 14.5, 14.5, 100), (int)(pixel_at(&plain, 14.5, 14.5, 100) & 0xff));
    assert_grey(pixel_at(&lit, 14.5, 14.5, 0), 0);
    image_finish(&plain);
    image_finish(&lit);
}

/* From x = 8: three columns remembered, and then three in sight. */
static const wire_value *ask_in_fog(struct sprite_scene *scene, const char *members, size_t size) {
    uint8_t cells[SIDE][6];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < 6; x++)
            cells[y][x] = x < 3 ? ISOBAKE_REMEMBERED : ISOBAKE_IN_SIGHT;
    struct wire_writer *out = peer_begin(&scene->peer, "{%s, %s}", members, scene->view);
    wire_open_map(out, "fog");
    wire_put_int(out, "x", 8);
    wire_put_int(out, "w", 6);
    wire_put_int(out, "h", SIDE);
    wire_put_bin(out, "cells", cells, size ? size : sizeof cells);
    wire_close(out);
    return peer_send(&scene->peer);
}

static void fog_dims_the_map_and_hides_actors(void **state) {
    struct sprite_scene *scene = *state;
    static uint32_t pixels[H][W];
    const struct image picture = {pixels[0], W, H, W};
    peer_call(&scene->peer, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 9, 'y': "
                            "9, 'color': '#ff0000'},"
                            "{'id': 2, 'x': 11, 'y': 9, 'color': '#ff0000'}, {'id': 3, 'x': 9, "
                            "'y': 14, 'color': '#ff0000', 'scenery': true}]}");
    memcpy(pixels,
           field_text(assert_succeeded(ask_in_fog(scene, "'op': 'render'", 0)), "pixels").bytes,
           sizeof pixels);
    assert_grey(pixel_at(&picture, 7.5, 12.5, 0), 0);
    assert_grey(pixel_at(&picture, 15.5, 12.5, 0), 0);
    assert_grey(pixel_at(&picture, 9.5, 9.5, 0), DIM);
    assert_grey(pixel_at(&picture, 11.0, 12.3, 0), (DIM + ALL) / 2);
    assert_grey(pixel_at(&picture, 12.25, 12.5, 0), ALL);
    assert_grey(pixel_at(&picture, 13.5, 14.5, 79), ALL); /* a post, over ground that is dimmer */
    assert_near(pixel_at(&picture, 11.6, 9.4, 0), ALL, 0, 0);
    assert_near(pixel_at(&picture, 9.5, 14.5, 0), DIM, 0, 0);

    assert_int_equal(field_int(sprite_scene_pick(scene, W / 2, H / 2 - 80), "sprite"), 1);
    assert_null(wire_find(
        assert_succeeded(ask_in_fog(scene, "'op': 'pick', 'x': 320, 'y': 120", 0)), "sprite"));
    assert_int_equal(field_int(ask_in_fog(scene, "'op': 'pick', 'x': 390, 'y': 152", 0), "sprite"),
                     2);
    assert_refused(ask_in_fog(scene, "'op': 'render'", 7), "bad_request",
                   "fog.cells has 7 bytes, but w times h is 144");
}

static void tints_reach_cells_and_layers(void **state) {
    struct sprite_scene *scene = *state;
    struct image picture =
        sprite_scene_render(scene, ", 'tints': [{'layer': 'floor', 'color': '#ffff00'}, {'x': 15, "
                                   "'y': 10, 'color': '#00ffff'},"
                                   "{'layer': 'wall', 'x': 13, 'y': 12, 'opacity': 0.5}, {'layer': "
                                   "'wall', 'color': '#00ffff'}]");
    assert_near(pixel_at(&picture, 16.5, 10.5, 0), ALL, ALL, 0);
    assert_near(pixel_at(&picture, 15.5, 10.5, 0), 0, ALL, 0);
    assert_near(pixel_at(&picture, 13.5, 11.5, 40), 0, ALL, ALL);
    assert_near(pixel_at(&picture, 13.5, 12.5, 40), ALL / 2, ALL, ALL / 2);
    image_finish(&picture);
    assert_pictures_match(
        sprite_scene_render(scene, ", 'tints': [{'layer': 'floor', 'opacity': 0}]"),
        sprite_scene_render(scene, ", 'hide': ['floor']"));
}

static void what_hides_a_revealed_sprite_fades(void **state) {
    struct sprite_scene *scene = *state;
    peer_call(&scene->peer,
              "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 'hero', 'x': 10, 'y': 12, "
              "'height': 40, 'color': '#ff0000'},"
              "{'id': 'house', 'x': 11, 'y': 13, 'w': 2, 'd': 2, 'height': 90, 'color': '#0000ff'},"
              "{'id': 'shed', 'x': 15, 'y': 10, 'height': 30, 'color': '#0000ff'}]}");
    struct image hidden = sprite_scene_render(scene, ""),
                 shown =
                     sprite_scene_render(scene, ", 'reveal': {'ids': ['hero'], 'opacity': 0.25}");
    assert_near(pixel_at(&hidden, 10.5, 12.5, 40), 0, 0, ALL);
    assert_near(pixel_at(&shown, 10.5, 12.5, 40), ALL * 3 / 4, 0, ALL / 4);
    assert_near(pixel_at(&shown, 15.5, 10.5, 30), 0, 0, ALL);
    image_finish(&hidden);
    image_finish(&shown);
}

static void bad_effects_name_their_cause(void **state) {
    static const char *const cases[][2] = {
        {"'light': {'sources': [{'x': 1, 'y': 1, 'radius': -1}]}", "light.sources[0]: radius"},
        {"'light': {'sources': [{'x': 1e300, 'y': 1, 'radius': 1}]}", "x and y must be finite"},
        {"'light': {'ambient': 7}", "light: ambient"},
        {"'light': {'blocked_by': 'roof'}", "no tile layer 'roof'"},
        {"'fog': {'w': 1, 'h': 1}", "fog: cells"},
        {"'tints': [{'color': '#ff0000'}]", "tints[0]: it needs a layer"},
        {"'tints': [{'layer': 'floor', 'x': 1, 'y': 1, 'w': 0, 'h': 0}]", "tints[0]: w must be"},
        {"'tints': [{'layer': 'roof'}]", "no layer 'roof'"},
        {"'tints': [{'layer': 'floor', 'x': 1, 'y': 1, 'opacity': 0.5}]", "'floor' is baked"},
        {"'reveal': {'ids': [1], 'opacity': 3}", "reveal: opacity is 3"}};
    struct sprite_scene *scene = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(peer_try(&scene->peer, "{'op': 'render', 'map': 'm', %s}", cases[i][0]),
                       "bad_request", cases[i][1]);
    for (int count = 1; count <= 257; count += 256) {
        struct wire_writer *out = peer_begin(&scene->peer, "{'op': 'render', 'map': 'm'}");
        wire_open_map(out, "light");
        wire_open_array(out, "sources");
        for (int i = 0; i < count; i++) {
            wire_open_map(out, NULL);
            wire_put_double(out, "x", 0);
            wire_put_double(out, "y", 0);
            wire_put_double(out, "radius", NAN);
            wire_close(out);
        }
        wire_close(out);
        wire_close(out);
        assert_refused(peer_send(&scene->peer), count > 1 ? "too_large" : "bad_request",
                       count > 1 ? "257 lights" : "radius");
    }
}

#define ROOM_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        ROOM_TEST(light_is_the_ambient_plus_each_source),
        ROOM_TEST(a_large_picture_is_lit_like_a_smaller_one),
        ROOM_TEST(walls_cast_shadows_and_take_the_light_of_their_place),
        ROOM_TEST(light_lies_on_raised_ground),
        ROOM_TEST(fog_dims_the_map_and_hides_actors),
        ROOM_TEST(tints_reach_cells_and_layers),
        ROOM_TEST(what_hides_a_revealed_sprite_fades),
        ROOM_TEST(bad_effects_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
