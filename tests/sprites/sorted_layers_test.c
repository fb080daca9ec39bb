/* Tiled layers that are sorted with the sprites. */
#include "support/testing.h"

#include "engine/frame/view_sprites.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/pictures.h"
#include "support/sprite_scene.h"

#include <stdlib.h>

#define SORTED "<properties><property name='sorted' type='bool' value='true'/></properties>"

enum { RED = 2, HOUSE = 4 };

/* A map of 4 by 4 tiles, whose art is 128 pixels square and centred on its cell. */
static void write_yard(const char *layers) {
    write_plain_png(scratch_path("grey.png"), 128, 128, 0xff808080);
    write_plain_png(scratch_path("red.png"), 128, 128, 0xc00000c0);
    write_text(
        scratch_path("m.tmx"),
        "<map orientation='isometric' width='4' height='4' tilewidth='64' tileheight='32'>"
        "<tileset firstgid='1' tilewidth='128' tileheight='128'><tileoffset x='-32' y='0'/>"
        "<tile id='0'><properties><property name='kind' value='tree'/>"
        "<property name='age' type='int' value='1'/></properties><image source='grey.png'/></tile>"
        "<tile id='1'><image source='red.png'/></tile>"
        "<tile id='2'><image source='grey.png'/><animation><frame tileid='0' duration='100'/>"
        "<frame tileid='1' duration='100'/></animation></tile>"
        "<tile id='3'><properties><property name='footprint_w' type='int' value='3'/></properties>"
        "<image source='grey.png'/></tile></tileset>%s</map>",
        layers);
}

#define LAYER(attributes, inside, cells)                                                           \
    "<layer width='4' height='4' " attributes ">" inside "<data encoding='csv'>" cells             \
    "</data></layer>"

static int set_up(void **state) {
    *state =
        sprite_scene_create((struct service_options){.engine = {.maps_folder = scratch_folder()}});
    sprite_scene_look(*state, 1, 1, 1, 400, 400);
    return 0;
}

static int tear_down(void **state) {
    sprite_scene_destroy(*state);
    return 0;
}

static void load(struct sprite_scene *scene, const char *sorted) {
    peer_call(&scene->peer, "{'op': 'load_map', 'map': 'm', 'file': 'm.tmx', 'sorted': [%s]}",
              sorted);
}

static void a_sorted_layer_looks_as_it_does_baked(void **state) {
    struct sprite_scene *scene = *state;
    write_yard(LAYER("name='under'", "", "1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1")
                   LAYER("name='top' opacity='0.8' tintcolor='#ffa060' offsetx='5' offsety='-7'",
                         "", "2,1,0,3,0,3,2,0,1,0,2147483650,1,0,2,0,0"));
    for (int late = 0; late < 2; late++) {
        const char *time = late ? ", 'time_ms': 150" : "";
        load(scene, "");
        struct image baked = sprite_scene_render(scene, time);
        load(scene, "'top'");
        assert_int_equal(field_list(sprite_scene_frame(scene, time), "sprites").count, 9);
        assert_pictures_match(baked, sprite_scene_render(scene, time));
    }
    struct image plain = sprite_scene_render(scene, "");
    peer_call(
        &scene->peer,
        "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 3, 'y': 3, 'tile': 1}]}");
    assert_sprites(sprite_scene_frame(scene, ", 'sprites': false"), "");
    assert_pictures_match(plain, sprite_scene_render(scene, ", 'sprites': false"));

    write_textured_map(scratch_path("m.tmx"), (struct textured_map){.w = 48, .h = 48, .layers = 3});
    sprite_scene_look(scene, 20.3, 24.9, 1, 1100, 700);
    load(scene, "");
    struct image baked = sprite_scene_render(scene, "");
    load(scene, "'trees'");
    assert_true(field_list(sprite_scene_frame(scene, ""), "sprites").count > 50);
    assert_pictures_match(baked, sprite_scene_render(scene, ""));
}

static void layers_objects_and_actors_share_one_order(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    write_yard(
        LAYER("name='a'", SORTED, "0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0") "<group name='g'>" SORTED
            LAYER("name='b'", "",
                  "1,0,0,0,0,0,0,0,0,0,2,0,0,0,0,0") "<objectgroup name='c'><object id='9' "
                                                     "name='oak' gid='1' x='64' y='64' width='128' "
                                                     "height='128'>"
                                                     "<properties><property name='age' type='int' "
                                                     "value='300'/></properties></object>"
                                                     "</objectgroup></group>");
    load(scene, "");
    peer_call(peer, "{'op': 'put_sprites', 'map': 'm',"
                    " 'sprites': [{'id': 1, 'x': 2, 'y': 1, 'height': 9, 'color': '#ffffff'}]}");
    const wire_value *frame = sprite_scene_frame(scene, ", 'blocks': true");
    assert_sprites(frame, "'2:0,0' '3#0' 1 '0:2,2' '2:2,2' ");
    assert_int_equal(field_list(frame, "chunks").count, 0);
    assert_int_equal(field_list(frame, "blocks").count, 1);
    assert_sprites(sprite_scene_frame(scene, ", 'hide': ['g']"), "1 '0:2,2' ");
    assert_sprites(sprite_scene_frame(scene, ", 'hide': ['a', 'b']"), "'3#0' 1 ");

    peer_call(peer,
              "{'op': 'set_tiles', 'map': 'm', 'layer': 'b', 'tiles': [[0, 0, 0], [2, 2, 0]]}");
    assert_sprites(sprite_scene_frame(scene, ""), "'3#0' 1 '0:2,2' ");
    const wire_value *picked = sprite_scene_pick(scene, 200, 200);
    assert_true(text_is(field_text(picked, "sprite"), "0:2,2"));
    assert_true(text_is(field_text(picked, "layer"), "a"));
    assert_int_equal(field_int(wire_find(picked, "properties"), "age"), 1);

    peer_call(peer, "{'op': 'set_tiles', 'map': 'm', 'layer': 'a', 'tiles': [[2, 2, 0]]}");
    picked = sprite_scene_pick(scene, 200, 150);
    assert_true(text_is(field_text(wire_find(picked, "object"), "name"), "oak"));
    assert_true(text_is(field_text(wire_find(picked, "properties"), "kind"), "tree"));
    assert_int_equal(field_int(wire_find(picked, "properties"), "age"), 300);
    assert_refused(
        peer_try(peer, "{'op': 'load_map', 'map': 'm', 'file': 'm.tmx', 'sorted': ['x']}"),
        "bad_request", "no layer 'x'");
}

static void wide_art_goes_by_depth_or_by_its_own_footprint(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    write_yard(LAYER("name='a'", SORTED, "0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0"));
    load(scene, "");
    /* Beside the tree's footprint, and under its art. */
    peer_call(peer, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 1.2, 'y': 3.1,"
                    " 'w': 0.3, 'd': 0.3, 'height': 30, 'color': '#ffffff'}]}");
    assert_sprites(sprite_scene_frame(scene, ""), "1 '0:2,2' ");
    assert_sprites(sprite_scene_frame(scene, ", 'moves': [[1, 1.6, 3.5]]"), "'0:2,2' 1 ");
    assert_sprites(sprite_scene_frame(scene, ", 'moves': [[1, 0.2, 3.1]]"), "1 '0:2,2' ");
    peer_call(peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[2, 2, %d]]}", HOUSE);
    assert_sprites(sprite_scene_frame(scene, ""), "'0:2,2' 1 ");
}

static void far_out_a_crowded_layer_is_baked(void **state) {
    struct sprite_scene *scene = *state;
    write_textured_map(scratch_path("m.tmx"),
                       (struct textured_map){.w = 150, .h = 150, .layers = 1});
    sprite_scene_look(scene, 75, 75, 1.0 / 32, 320, 200);
    load(scene, "");
    struct image baked = sprite_scene_render(scene, "");
    load(scene, "'ground'");
    const wire_value *frame = sprite_scene_frame(scene, "");
    assert_true(field_bool(frame, "sorted_baked"));
    assert_sprites(frame, "");
    assert_pictures_match(baked, sprite_scene_render(scene, ""));
    assert_non_null(wire_find(sprite_scene_pick(scene, 160, 100), "sprite"));

    /* Many, but few enough to list: that reply is written on a worker. */
    sprite_scene_look(scene, 75, 75, 1.0 / 8, 320, 200);
    assert_true(field_list(sprite_scene_frame(scene, ""), "sprites").count >
                SPRITES_SORTED_AT_ONCE);
    assert_non_null(wire_find(sprite_scene_pick(scene, 160, 100), "sprite"));
}

static void the_commands_take_the_flag(void **state) {
    (void)state;
    const char *map = scratch_path("m.tmx"), *output = scratch_path("out.png");
    write_yard(LAYER("name='a'", "", "0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0")
                   LAYER("name='b'", "", "2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"));
    struct outcome outcome;
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "render", map, "-o", output, "--sorted", "a",
                                    "--sorted=b", "--rect=-200,-200,400,400"));
    assert_int_equal(outcome.status, 0);
    struct image written = picture_of_file(output);
    assert_int_equal(image_row(&written, 200)[200], 0xff808080); /* baked, red would be on top */

    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS(map, "--sorted", "a", "--sorted", "b"));
    peer_connect(&peer, daemon.url);
    assert_pictures_match(written, peer_render(&peer, "{'op': 'render', 'map': 'm',"
                                                      " 'viewport': {'w': 400, 'h': 400}}"));
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "load", "--connect", daemon.url, "--clients=1",
                                    "--seconds=0.5", "--verify"));
    if (outcome.status)
        fail_msg("%s%s", outcome.out, outcome.err);
    peer_finish(&peer);
    daemon_stop(&daemon);

    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "render", map, "-o", output, "--sorted", "x"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "no layer named 'x'");
}

static void a_reload_keeps_the_choice_of_layers_and_the_actors(void **state) {
    (void)state;
    struct sprite_scene *scene = sprite_scene_create(
        (struct service_options){.engine = {.maps_folder = scratch_folder(), .watch = true}});
    sprite_scene_look(scene, 1, 1, 1, 400, 400);
    write_yard(LAYER("name='a'", "", "0,0,0,0,0,0,0,0,0,0,1,0,0,0,0,0"));
    load(scene, "'a'");
    peer_call(&scene->peer,
              "{'op': 'put_sprites', 'map': 'm',"
              " 'sprites': [{'id': 1, 'x': 1, 'y': 1, 'tile': %d}]}",
              RED);
    const struct map_entry *served =
        map_registry_find(&scene->local.service->engine.maps, text_of("m"));
    int64_t revision = served->revision;
    write_yard(LAYER("name='a'", "", "1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0"));
    while (served->revision == revision)
        uv_run(&scene->local.loop, UV_RUN_ONCE);
    assert_sprites(sprite_scene_frame(scene, ""), "'0:0,0' 1 ");
    sprite_scene_destroy(scene);
}

static int count_magenta(struct image picture) {
    int count = 0;
    for (int32_t y = 0; y < picture.h; y++)
        for (int32_t x = 0; x < picture.w; x++)
            count += (image_row(&picture, y)[x] & 0xff00ff00) == 0xff000000 &&
                     (image_row(&picture, y)[x] & 0xff) > 140;
    image_finish(&picture);
    return count;
}

static void an_actor_stands_behind_a_tree_at_the_frontier_outpost(void **state) {
    (void)state;
    struct sprite_scene *scene = sprite_scene_create(
        (struct service_options){.engine = {.maps_folder = public_map("clintbellanger+flare")}});
    peer_call(&scene->peer, "{'op': 'load_map', 'map': 'm', 'sorted': ['object'],"
                            " 'file': 'tiled/frontier/frontier_outpost.tmx'}");
    peer_call(&scene->peer,
              "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 39.4, 'y': 37.6,"
              " 'w': 0.5, 'd': 0.5, 'height': 56, 'color': '#ff00ff'}]}");
    sprite_scene_look(scene, 39.4, 37.6, 1, 400, 400);
    int whole = count_magenta(sprite_scene_render(scene, ", 'hide': ['object']"));
    assert_in_range(count_magenta(sprite_scene_render(scene, "")), whole / 10, whole * 9 / 10);
    sprite_scene_destroy(scene);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sorted_layer_looks_as_it_does_baked),
        TEST(layers_objects_and_actors_share_one_order),
        TEST(wide_art_goes_by_depth_or_by_its_own_footprint),
        TEST(far_out_a_crowded_layer_is_baked),
        cmocka_unit_test(the_commands_take_the_flag),
        cmocka_unit_test(a_reload_keeps_the_choice_of_layers_and_the_actors),
        cmocka_unit_test(an_actor_stands_behind_a_tree_at_the_frontier_outpost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
