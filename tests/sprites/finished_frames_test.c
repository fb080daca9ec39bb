/* `render` with sorted layers: no seams at any zoom, actors, and pictures sent as changes. */
#include "support/testing.h"

#include "base/array.h"
#include "engine/codecs/decode.h"
#include "support/map_files.h"
#include "support/plain_render.h"
#include "support/sprite_scene.h"

#include <math.h>
#include <stdio.h>

enum { W = 333, H = 211, ACTORS = 12 };

static const double ZOOMS[] = {1, 0.75, 2, 0.5, 1.37, 0.51, 0.3, 7.9, 0.25};

static int set_up_case(void **state) {
    struct sprite_scene *scene = *state = sprite_scene_create(
        (struct service_options){.engine = {.maps_folder = ISOBAKE_SOURCE_DIR "/tests/cases"}});
    peer_call(&scene->peer, "{'op': 'load_map', 'map': 'm', 'file': 'zoom-sorted.tmx'}");
    return 0;
}

/* Trees among actors that are boxes, solid or not, and tiles. */
static int set_up_wood(void **state) {
    struct sprite_scene *scene = *state =
        sprite_scene_create((struct service_options){.engine = {.maps_folder = scratch_folder()}});
    write_textured_map(scratch_path("wood.tmx"), (struct textured_map){48, 48, .layers = 3});
    peer_call(&scene->peer,
              "{'op': 'load_map', 'map': 'm', 'file': 'wood.tmx', 'sorted': ['trees']}");
    static const char *const looks[] = {
        "'color': '#d03030', 'height': 40", "'color': '#3030d080', 'height': 25",
        "'tile': 2, 'flip': true", "'tile': 3, 'tint': '#ff8040c0'"};
    for (int id = 0; id < ACTORS; id++)
        peer_call(&scene->peer,
                  "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': %d, 'x': %f, 'y': %f, 'w': "
                  "0.6, 'd': 0.6, %s}]}",
                  id, random_double(&scene->random, 20, 28), random_double(&scene->random, 20, 28),
                  looks[id % 4]);
    return 0;
}

static int tear_down(void **state) {
    sprite_scene_destroy(*state);
    return 0;
}

static void sorted_tiles_have_no_seams_at_any_zoom(void **state) {
    static const char *const filters[] = {", 'filter': 'smooth'", ", 'filter': 'nearest'"};
    struct sprite_scene *scene = *state;
    for (int i = 0; i < 120; i++) {
        double zoom = i < 2 * (int)COUNT_OF(ZOOMS) ? ZOOMS[i / 2]
                                                   : exp2(random_double(&scene->random, -5, 3));
        int w = (int)fmin(300, 1000 * zoom), h = (int)fmin(160, 500 * zoom); /* inside the map */
        sprite_scene_look(scene, 20.13, 20.31, zoom, w, h);
        struct image picture = sprite_scene_render(scene, filters[i % 2]);
        for (int at = 0; at < w * h; at++)
            if (picture.pixels[at] >> 24 != 255)
                fail_msg("at zoom %g%s, pixel %d is see-through", zoom, filters[i % 2], at);
        image_finish(&picture);
    }
}

static void down_to_a_quarter_they_look_as_if_baked(void **state) {
    struct sprite_scene *scene = *state;
    for (size_t i = 0; ZOOMS[i] > 0.25; i++) {
        sprite_scene_look(scene, 3.13, 1.31, ZOOMS[i], W, H);
        assert_pictures_match(sprite_scene_render(scene, ""),
                              sprite_scene_render(scene, ", 'sprites': false"));
    }
}

static void the_actors_of_a_view_are_drawn_as_sprites_are(void **state) {
    static const char hero[] =
        "{'id': 'hero', 'x': 24.2, 'y': 23.6, 'height': 70, 'color': '#ffff00'}";
    struct sprite_scene *scene = *state;
    char fields[256];
    sprite_scene_look(scene, 24, 24, 1, W, H);
    snprintf(fields, sizeof fields,
             ", 'actors': [{'id': 1, 'x': 1, 'y': 1, 'image': 'lost'}, %s, {'id': 2, 'x': 'far'}]",
             hero);
    struct image with_actors = sprite_scene_render(scene, fields);
    const wire_value *left_out =
        wire_find(peer_call(&scene->peer, "{'op': 'render', 'map': 'm'%s}", fields), "left_out");
    assert_int_equal(field_int(left_out, "count"), 2);
    assert_memory_equal(field_text(left_out, "message").bytes, "sprite 2: x", 11);
    peer_call(&scene->peer, "{'op': 'put_sprites', 'map': 'm', 'sprites': [%s]}", hero);
    assert_pictures_match(with_actors, sprite_scene_render(scene, ""));
}

struct screen {
    uint32_t pixels[H][W];
    int64_t stamp, patched; /* pixels, by the last reply */
};

static void paste(struct screen *screen, const wire_value *patch, const char *bytes,
                  struct text format) {
    int32_t w = (int32_t)field_int(patch, "w"), h = (int32_t)field_int(patch, "h");
    size_t size = (size_t)field_int(patch, "size"), row = (size_t)w * sizeof(uint32_t);
    struct image image;
    struct fault fault;
    if (text_is(format, "png"))
        assert_ok(decode_image(bytes, size, (size_t)W * H, &image, &fault), fault);
    else
        assert_true(image_init(&image, w, h));
    if (text_is(format, "lz4"))
        assert_ok(decode_lz4(bytes, size, image.pixels, row * (size_t)h, &fault), fault);
    if (text_is(format, "rgba"))
        memcpy(image.pixels, bytes, size);
    for (int32_t y = 0; y < h; y++)
        memcpy(&screen->pixels[field_int(patch, "y") + y][field_int(patch, "x")],
               image_row(&image, y), row);
    screen->patched += (int64_t)w * h;
    image_finish(&image);
}

/* Patches the screen, which must then equal a whole picture. */
static void update(struct sprite_scene *scene, struct screen *screen, const char *format,
                   const char *fields) {
    const wire_value *reply =
        peer_call(&scene->peer, "{'op': 'render', %s, 'format': '%s', 'since': %lld%s}",
                  scene->view, format, (long long)screen->stamp, fields);
    struct wire_list patches = field_list(reply, "patches");
    struct text bytes = field_text(reply, "pixels");
    size_t at = 0;
    screen->stamp = field_int(reply, "stamp");
    screen->patched = 0;
    for (size_t i = 0; i < patches.count; at += (size_t)field_int(&patches.items[i++], "size"))
        paste(screen, &patches.items[i], bytes.bytes + at, field_text(reply, "format"));
    assert_int_equal(at, bytes.size);
    struct image whole = sprite_scene_render(scene, fields);
    assert_same_picture(&(struct image){screen->pixels[0], W, H, W}, &whole);
    image_finish(&whole);
}

static void move_one(struct sprite_scene *scene) {
    struct random *random = &scene->random;
    peer_call(&scene->peer, "{'op': 'move_sprites', 'map': 'm', 'moves': [[%d, %f, %f]]}",
              random_int(random, 0, ACTORS - 1), random_double(random, 22, 26),
              random_double(random, 22, 26));
}

static void patches_always_add_up_to_the_whole_picture(void **state) {
    static const char *const formats[] = {"rgba", "lz4", "rgba", "png"};
    static struct screen screen;
    struct sprite_scene *scene = *state;
    struct random *random = &scene->random;
    for (int round = 0; round < 3 * (int)COUNT_OF(ZOOMS); round++) {
        char fields[512];
        sprite_scene_look(scene, random_double(random, 23, 25), 24, ZOOMS[round / 3], W, H);
        for (int step = 0; step < 6; step++) {
            int at = snprintf(fields, sizeof fields,
                              ", 'filter': '%s', 'background': '#20304080', 'reveal': {'ids': "
                              "[0]}, 'tints': [{'x': %d, 'y': 24, 'color': '#80ff80'}]%s",
                              round % 2 ? "nearest" : "smooth", 22 + step / 2,
                              round % 4 == 3 ? ", 'hide': ['ground']" : "");
            if (round % 3 == 1)
                snprintf(fields + at, sizeof fields - (size_t)at,
                         ", 'light': {'ambient': '#808080', 'blocked_by': 'trees', 'sources': "
                         "[{'x': %f, 'y': 24, 'radius': 2}]}",
                         23 + step / 3.0);
            if (step % 3 == 2)
                peer_call(&scene->peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[%d, %d, %d]]}",
                          random_int(random, 22, 26), random_int(random, 22, 26),
                          random_int(random, 0, 4));
            move_one(scene);
            update(scene, &screen, formats[step % 4], fields);
        }
    }
}

static void patches_follow_the_change(void **state) {
    static struct screen screen, before;
    struct sprite_scene *scene = *state;
    sprite_scene_look(scene, 24, 24, 1, W, H);
    peer_call(&scene->peer, "{'op': 'move_sprites', 'map': 'm', 'moves': [[0, 24, 24]]}");
    update(scene, &screen, "rgba", "");
    assert_int_equal(screen.patched, W * H);
    update(scene, &screen, "png", "");
    assert_int_equal(screen.patched, 0);

    before = screen;
    update(scene, &screen, "rgba", ", 'moves': [[0, 24.1, 24]]");
    assert_in_range(screen.patched, 1, 4 * 5 * 16 * 16);
    update(scene, &before, "rgba", ", 'moves': [[0, 24.1, 24]]"); /* as when a reply was lost */
    assert_int_equal(before.patched, screen.patched);

    peer_call(&scene->peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[25, 25, 0]]}");
    update(scene, &screen, "rgba", "");
    assert_in_range(screen.patched, 1, 5 * 3 * 16 * 16);
    screen.stamp = 12344;
    update(scene, &screen, "rgba", "");
    assert_int_equal(screen.patched, W * H);
}

static size_t store_room(const struct sprite_scene *scene) {
    return scene->local.service->engine.backing_store_room;
}

/* A fresh picture leaves the backing store alone. Between two others, one thing changes. */
static void a_backing_store_changes_no_pixel(void **state) {
    struct sprite_scene *scene = *state;
    struct random *random = &scene->random;
    size_t room = store_room(scene);
    double x = 24;
    int choices[4] = {0};
    for (int step = 0; step < 12 * (int)COUNT_OF(ZOOMS); step++) {
        char fields[256];
        int change = random_int(random, 0, 7);
        double zoom = ZOOMS[step / 12];
        if (change < 4)
            choices[change] ^= 1;
        else if (change == 4)
            peer_call(&scene->peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[%d, 24, %d]]}",
                      random_int(random, 22, 26), random_int(random, 0, 4));
        else if (change == 5)
            move_one(scene);
        else
            x += ((x < 24) - random_double(random, 0.2, 0.8)) / zoom;
        sprite_scene_look(scene, x, 24, zoom, W, H);
        int at = snprintf(fields, sizeof fields,
                          ", 'filter': '%s', 'background': '%s', 'hide': [%s], 'tints': [{'x': %d, "
                          "'y': 24, 'color': '#80ff80'}]",
                          choices[0] ? "nearest" : "smooth", choices[1] ? "#20304080" : "#00000000",
                          choices[2] ? "'ground'" : "", 23 + choices[3]);
        struct image picture = sprite_scene_render(scene, fields);
        snprintf(fields + at, sizeof fields - (size_t)at, ", 'fresh': true");
        assert_pictures_match(picture, sprite_scene_render(scene, fields));
    }
    assert_true(store_room(scene) < room);
    local_leave(&scene->local, scene->peer.client);
    scene->peer.client = local_join(&scene->local);
    assert_int_equal(store_room(scene), room);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(sorted_tiles_have_no_seams_at_any_zoom, set_up_case,
                                        tear_down),
        cmocka_unit_test_setup_teardown(down_to_a_quarter_they_look_as_if_baked, set_up_case,
                                        tear_down),
        cmocka_unit_test_setup_teardown(the_actors_of_a_view_are_drawn_as_sprites_are, set_up_wood,
                                        tear_down),
        cmocka_unit_test_setup_teardown(patches_always_add_up_to_the_whole_picture, set_up_wood,
                                        tear_down),
        cmocka_unit_test_setup_teardown(patches_follow_the_change, set_up_wood, tear_down),
        cmocka_unit_test_setup_teardown(a_backing_store_changes_no_pixel, set_up_wood, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
