/* Raised layers and stacked tiles: who is painted over whom, and what `pick` finds. */
#include "support/testing.h"

#include "support/map_files.h"
#include "support/sprite_scene.h"

#include <stdio.h>

static int set_up(void **state) {
    *state = sprite_scene_create(
        (struct service_options){.engine = {.maps_folder = ISOBAKE_SOURCE_DIR "/tests/cases"}});
    return 0;
}

static int tear_down(void **state) {
    sprite_scene_destroy(*state);
    return 0;
}

static void load(struct sprite_scene *scene, const char *file, const char *sorted) {
    peer_call(&scene->peer, "{'op': 'load_map', 'map': 'm', 'file': '%s', 'sorted': [%s]}", file,
              sorted);
}

static int count_red(struct image picture) {
    int count = 0;
    for (int32_t y = 0; y < picture.h; y++)
        for (int32_t x = 0; x < picture.w; x++)
            count +=
                (image_row(&picture, y)[x] & 0xffff00) == 0 && image_row(&picture, y)[x] & 0xff;
    image_finish(&picture);
    return count;
}

/* How many of the hero's pixels the layer hides. */
static int hidden_by(struct sprite_scene *scene, const char *layer, double x, double y, int z,
                     int height) {
    peer_call(&scene->peer,
              "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': %f, 'y': %f, 'w': 0.4,"
              " 'd': 0.4, 'z': %d, 'height': %d, 'color': '#ff0000'}]}",
              x - 0.2, y - 0.2, z, height);
    sprite_scene_look(scene, x, y, 1, 48, 176);
    char hide[64];
    snprintf(hide, sizeof hide, ", 'hide': ['%s']", layer);
    int whole = count_red(sprite_scene_render(scene, hide));
    assert_true(whole > 500);
    return whole - count_red(sprite_scene_render(scene, ""));
}

static void a_hero_walks_over_a_bridge_and_under_it(void **state) {
    load(*state, "bridge.tmx", "");
    assert_int_equal(hidden_by(*state, "deck", 3.2, 3.2, 32, 40), 0);
    assert_true(hidden_by(*state, "deck", 3.8, 3.8, 0, 24) > 20);
    assert_true(hidden_by(*state, "deck", 3.8, 3.8, 0, 40) > 100);
    assert_int_equal(hidden_by(*state, "deck", 3.8, 4.3, 0, 40), 0);
}

static void a_hero_shows_whole_anywhere_on_a_platform(void **state) {
    load(*state, "upper-floor.tmx", "");
    for (int i = 0; i < 15 * 15; i++) {
        int column = i % 15, row = i / 15;
        assert_int_equal(hidden_by(*state, "blocks", 2.25 + column / 4.0, 2.25 + row / 4.0, 32, 40),
                         0);
    }
    assert_true(hidden_by(*state, "blocks", 1.7, 4, 0, 40) > 100);
}

static const wire_value *art_at(struct sprite_scene *scene, int x, int y) {
    return wire_find(sprite_scene_pick(scene, x, y), "art");
}

static void assert_art(const wire_value *art, const char *layer, int x, int y) {
    assert_true(text_is(field_text(art, "layer"), layer));
    assert_int_equal(field_list(art, "cell").items[0].via.i64, x);
    assert_int_equal(field_list(art, "cell").items[1].via.i64, y);
}

static void the_top_of_a_stack_is_picked_baked_or_sorted(void **state) {
    struct sprite_scene *scene = *state;
    for (int sorted = 0; sorted < 2; sorted++) {
        load(scene, "stacked-cubes.tmx", sorted ? "'low', 'high'" : "");
        sprite_scene_look(scene, 4.5, 4.5, 1, 400, 400);
        assert_art(art_at(scene, 200, 200 - 64), "high", 4, 4);
        assert_art(art_at(scene, 200, 200), "low", 4, 4);
        assert_art(art_at(scene, 200, 200 + 32), "ground", 5, 5);
        assert_int_equal(field_int(art_at(scene, 200, 200), "tile"), 2);
        assert_null(art_at(scene, 0, 0));
        assert_null(art_at(scene, INT32_MAX, INT32_MIN));
    }
}

/* Each tile has a colour of its own, so a pixel tells which was painted there. */
static uint32_t color_of(int64_t tile) {
    return 0xff000000 | (uint32_t)tile * 20;
}

static void write_jumble(struct random *random) {
    FILE *file = fopen(scratch_path("m.tmx"), "w");
    assert_non_null(file);
    fputs("<map orientation='isometric' width='4' height='4' tilewidth='16' tileheight='8'>"
          "<tileset firstgid='1' tilewidth='24' tileheight='24'>",
          file);
    for (int id = 0; id < 9; id++) {
        uint32_t pixels[24 * 24];
        struct image image = {.pixels = pixels,
                              .w = random_int(random, 8, 24),
                              .h = random_int(random, 8, 24),
                              .stride = 24};
        for (int i = 0; i < 24 * 24; i++)
            pixels[i] = random_int(random, 0, 2) ? color_of(id + 1) : 0;
        char name[16];
        snprintf(name, sizeof name, "%d.png", id);
        write_png(scratch_path(name), &image);
        fprintf(file, "<tile id='%d' type='c%d'><image source='%s'/></tile>", id, id + 1, name);
    }
    fputs("</tileset>", file);
    for (int layer = 0; layer < 3; layer++) {
        fprintf(file, "<layer name='%d' width='4' height='4' offsety='%d'><data encoding='csv'>",
                layer, -8 * layer);
        for (int i = 0; i < 16; i++)
            fprintf(file, "%s%d", i ? "," : "",
                    random_int(random, 0, 1) * random_int(random, 1, 9));
        fputs("</data></layer>", file);
    }
    fputs("<objectgroup name='3'><object id='7' gid='4' x='20' y='20'/></objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
}

static void pick_agrees_with_the_painted_pixel(void **state) {
    (void)state;
    struct sprite_scene *scene =
        sprite_scene_create((struct service_options){.engine = {.maps_folder = scratch_folder()}});
    const char *const sorted[] = {"", "'1', '3'", "'0', '1', '2', '3'"};
    int hits = 0, objects = 0;
    for (int round = 0; round < 6; round++) {
        write_jumble(&(struct random){(uint64_t)round});
        load(scene, "m.tmx", sorted[round % 3]);
        int zoom = 1 + round / 3;
        sprite_scene_look(scene, 1, 1, zoom, 64 * zoom, 48 * zoom);
        struct image picture = sprite_scene_render(scene, ", 'filter': 'nearest'");
        for (int i = 0; i < picture.w * picture.h; i += 3 * zoom * zoom + zoom - 1) {
            const wire_value *art = art_at(scene, i % picture.w, i / picture.w);
            assert_int_equal(image_row(&picture, i / picture.w)[i % picture.w],
                             art ? color_of(field_int(art, "tile")) : 0);
            if (art)
                assert_int_equal(field_text(art, "class").bytes[1], '0' + field_int(art, "tile"));
            hits += art != NULL;
            objects += wire_find(art, "object") != NULL;
        }
        image_finish(&picture);
    }
    assert_true(hits > 1000 && objects > 20);
    sprite_scene_destroy(scene);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_hero_walks_over_a_bridge_and_under_it),
        TEST(a_hero_shows_whole_anywhere_on_a_platform),
        TEST(the_top_of_a_stack_is_picked_baked_or_sorted),
        cmocka_unit_test(pick_agrees_with_the_painted_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
