/* What `frame`, `render` and `pick` make of the same sprites. */
#include "support/testing.h"

#include "base/array.h"
#include "engine/frame/view_sprites.h"
#include "support/sprite_scene.h"
#include "support/town.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { W = 320, H = 240, SPRITES = 120, IMAGES = 48 };

static int set_up(void **state) {
    *state = sprite_scene_create((struct service_options){0});
    sprite_scene_put_meadow(*state);
    return 0;
}

static int tear_down(void **state) {
    sprite_scene_destroy(*state);
    return 0;
}

static void put_plot(struct wire_writer *out, int id, struct plot plot) {
    wire_open_map(out, NULL);
    wire_put_int(out, "id", id);
    wire_put_double(out, "x", plot.x);
    wire_put_double(out, "y", plot.y);
    wire_put_double(out, "w", plot.w);
    wire_put_double(out, "d", plot.d);
}

/* A pixel tells whose it is. The ground has no red. The first sprites have an image each, with
 * their id in its red; a box has its id in the ratio of blue to red, which shading keeps. */
static int painter_of(uint32_t pixel) {
    uint32_t red = pixel & 0xff, green = pixel >> 8 & 0xff, blue = pixel >> 16 & 0xff;
    if (!red)
        return -1;
    return green ? (int)red - 1 : (int)lround(blue * 255.0 / red / 2);
}

static void put_holed_image(struct sprite_scene *scene, int id, const char *name) {
    struct random *random = &scene->random;
    struct image image;
    assert_true(image_init(&image, random_int(random, 1, 300), random_int(random, 1, 90)));
    for (int32_t i = 0; i < image.w * image.h; i++)
        image.pixels[i] = random_int(random, 0, 2) ? 0 : 0xff00ff01u + (uint32_t)id;
    assert_succeeded(
        sprite_scene_put_image(scene, name, &image, id % 2 ? ", 'anchor': [3, 40]" : ""));
    image_finish(&image);
}

static void put_random_scene(struct sprite_scene *scene) {
    struct random *random = &scene->random;
    char text[16];
    for (int id = 0; id < IMAGES; id++) {
        snprintf(text, sizeof text, "%d", id);
        put_holed_image(scene, id, text);
    }
    struct wire_writer *out = peer_begin(&scene->peer, "{'op': 'put_sprites', 'map': 'm'}");
    wire_open_array(out, "sprites");
    for (int id = 0; id < SPRITES; id++) {
        put_plot(out, id,
                 (struct plot){random_double(random, 0, 20), random_double(random, 0, 20),
                               fmax(0, random_double(random, -0.3, 2.5)),
                               fmax(0, random_double(random, -0.3, 2.5))});
        wire_put_int(out, "height", random_int(random, 0, 70));
        snprintf(text, sizeof text, id < IMAGES ? "%d" : "#ff00%02x", id < IMAGES ? id : 2 * id);
        wire_put_string(out, id < IMAGES ? "image" : "color", text);
        wire_close(out);
    }
    wire_close(out);
    assert_succeeded(peer_send(&scene->peer));
}

static void pick_agrees_with_the_painted_pixel(void **state) {
    static const double zooms[] = {1, 1, 1, 0.5, 0.23, 0.8, 1.7, 4};
    struct sprite_scene *scene = *state;
    struct random *random = &scene->random;
    int boxes = 0, images = 0, misses = 0;
    for (size_t round = 0; round < COUNT_OF(zooms); round++) {
        put_random_scene(scene);
        peer_call(&scene->peer, "{'op': 'set_heights', 'map': 'm', 'heights': [[%d, %d, 50]]}",
                  random_int(random, 6, 14), random_int(random, 6, 14));
        sprite_scene_look(scene, random_double(random, 6, 14), random_double(random, 6, 14),
                          zooms[round], W, H);
        struct image picture = sprite_scene_render(scene, ", 'filter': 'nearest'");
        for (int i = 0; i < 500; i++) {
            int x = random_int(random, 0, W - 1), y = random_int(random, 0, H - 1);
            const wire_value *reply = sprite_scene_pick(scene, x, y);
            int picked = wire_find(reply, "sprite") ? (int)field_int(reply, "sprite") : -1;
            assert_int_equal(picked, painter_of(image_row(&picture, y)[x]));
            *(picked < 0 ? &misses : picked < IMAGES ? &images : &boxes) += 1;
        }
        image_finish(&picture);
    }
    assert_true(boxes > 100 && images > 100 && misses > 100);
}

static double number_at(struct wire_list list, size_t index) {
    double number;
    struct fault fault;
    assert_ok(wire_as_finite(&list.items[index], "", &number, &fault), fault);
    return number;
}

/* By counting the edges above a point just under the pixel's centre. */
static bool face_holds(struct wire_list points, int x, int y) {
    bool inside = false;
    for (size_t i = 0; i < points.count; i += 2) {
        double x0 = number_at(points, i), y0 = number_at(points, i + 1);
        double x1 = number_at(points, (i + 2) % 8), y1 = number_at(points, (i + 3) % 8);
        if ((x0 < x + 0.5) != (x1 < x + 0.5))
            inside ^= y0 + (y1 - y0) * (x + 0.5 - x0) / (x1 - x0) < y + 0.500001;
    }
    return inside;
}

static const wire_value *image_of(const wire_value *frame, int64_t stamp) {
    struct wire_list images = field_list(frame, "images");
    const wire_value *found = NULL;
    for (size_t i = 0; i < images.count; i++) {
        if (field_int(&images.items[i], "stamp") == stamp) {
            assert_null(found);
            found = &images.items[i];
        }
    }
    assert_non_null(found);
    return found;
}

static uint32_t sprite_pixel(const wire_value *sprite, const wire_value *image, int x, int y) {
    uint32_t pixel = 0;
    struct fault fault;
    if (image) {
        int64_t w = field_int(image, "w"), h = field_int(image, "h");
        int64_t u = (2 * (x - field_int(sprite, "x")) + 1) * w / (2 * field_int(sprite, "w"));
        int64_t v = (2 * (y - field_int(sprite, "y")) + 1) * h / (2 * field_int(sprite, "h"));
        memcpy(&pixel, field_text(image, "pixels").bytes + (v * w + u) * 4, sizeof pixel);
        return pixel;
    }
    struct wire_list faces = field_list(sprite, "faces");
    for (const wire_value *face = faces.items; face < faces.items + faces.count; face++)
        if (face_holds(field_list(face, "points"), x, y))
            assert_ok(wire_as_color(wire_find(face, "color"), "color", &pixel, &fault), fault);
    return pixel_premultiply(pixel);
}

/* As a client would that knows nothing of the projection. */
static void draw_sprites(const wire_value *frame, const struct image *picture) {
    struct wire_list sprites = field_list(frame, "sprites");
    for (const wire_value *sprite = sprites.items; sprite < sprites.items + sprites.count;
         sprite++) {
        const wire_value *image =
            wire_find(sprite, "stamp") ? image_of(frame, field_int(sprite, "stamp")) : NULL;
        struct box box =
            box_moved((struct box){0, 0, field_int(sprite, "w"), field_int(sprite, "h")},
                      field_int(sprite, "x"), field_int(sprite, "y"));
        box = box_intersection(box, (struct box){0, 0, W, H});
        assert_false(box_is_empty(box));
        for (int y = (int)box.y0; y < box.y1; y++)
            for (int x = (int)box.x0; x < box.x1; x++)
                image_row(picture, y)[x] =
                    pixel_over(sprite_pixel(sprite, image, x, y), image_row(picture, y)[x]);
    }
}

static void a_frame_can_be_drawn_as_render_paints_it(void **state) {
    static const double zooms[] = {1, 0.3, 2.6, 1.0 / 64};
    struct sprite_scene *scene = *state;
    for (size_t round = 0; round < COUNT_OF(zooms); round++) {
        sprite_scene_look(scene, 10.3, 9.1, zooms[round], W, H);
        peer_call(&scene->peer, "{'op': 'drop_sprites', 'map': 'm', 'all': true}");
        struct image drawn = sprite_scene_render(scene, ", 'filter': 'nearest'");
        put_random_scene(scene);
        peer_call(&scene->peer, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 'glass',"
                                " 'x': 12, 'y': 11, 'height': 90, 'color': '#4080ff80'},"
                                " {'id': 'tile', 'x': 11, 'y': 11, 'tile': 2}]}");
        draw_sprites(sprite_scene_frame(scene, ""), &drawn);
        assert_pictures_match(drawn, sprite_scene_render(scene, ", 'filter': 'nearest'"));
    }
}

static void smoothing_averages_an_image(void **state) {
    static const double zooms[] = {0.5, 0.25, 0.75, 3};
    struct sprite_scene *scene = *state;
    struct image stripes;
    assert_true(image_init(&stripes, 1200, 64));
    for (int32_t i = 0; i < stripes.w * stripes.h; i++)
        stripes.pixels[i] = i % 2 ? 0xffff00c8 : 0xffff0000;
    assert_succeeded(sprite_scene_put_image(scene, "a", &stripes, ", 'anchor': [600, 48]"));
    image_finish(&stripes);
    peer_call(&scene->peer, "{'op': 'put_sprites', 'map': 'm',"
                            " 'sprites': [{'id': 1, 'x': 10, 'y': 10, 'image': 'a'}]}");
    for (size_t round = 0; round < COUNT_OF(zooms); round++) {
        sprite_scene_look(scene, 10, 10, zooms[round], 300, 8);
        struct image picture = sprite_scene_render(scene, "");
        int sum = 0, mixed = 0;
        for (int x = 0; x < picture.w; x++) {
            uint32_t pixel = image_row(&picture, 4)[x], red = pixel & 0xff;
            assert_int_equal(pixel >> 8, 0xffff00);
            sum += (int)red;
            mixed += red > 0 && red < 200;
        }
        assert_in_range(sum / picture.w, 98, 101);
        assert_true(mixed >= picture.w / 2);
        image_finish(&picture);
    }
}

static void circle(struct sprite_scene *scene, double w, double d) {
    const double side = 0.5, gap = 0.05;
    peer_call(
        &scene->peer,
        "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 'actor', 'x': 0, 'y': 0, 'w': %g,"
        " 'd': %g, 'height': 30, 'color': '#ff0000'}, {'id': 'wall', 'x': 8, 'y': 8, 'w': %g,"
        " 'd': %g, 'height': 60, 'color': '#808080'}]}",
        side, side, w, d);
    double x0 = 8 - side - gap, y0 = x0, x1 = 8 + w + gap, y1 = 8 + d + gap;
    const double corners[][2] = {{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}, {x0, y0}};
    for (int step = 0; step < 200; step++) {
        const double *from = corners[step / 50], *to = corners[step / 50 + 1];
        double x = from[0] + (to[0] - from[0]) * (step % 50) / 50;
        double y = from[1] + (to[1] - from[1]) * (step % 50) / 50;
        char move[128];
        snprintf(move, sizeof move, ", 'moves': [['actor', %.17g, %.17g]]", x, y);
        const wire_value *frame = sprite_scene_frame(scene, move);
        if (x - y + side > -d && x - y - side < w)
            assert_sprites(frame,
                           x + side <= 8 || y + side <= 8 ? "'actor' 'wall' " : "'wall' 'actor' ");
    }
}

static void an_actor_circles_a_wall_and_a_building(void **state) {
    circle(*state, 7, 0.25);
    circle(*state, 2, 2);
}

/* The set's index has a tree by now. The plain twin offers every sprite to the exact test. */
static void assert_lists_agree(struct sprite_set *set, const struct draw_list_view *view) {
    struct sprite_set plain = *set;
    struct draw_list fast = {0}, slow = {0};
    plain.index = box_index_create();
    for (uint32_t key = 0; key < set->used; key++)
        if (set->sprites[key].kind != SPRITE_NONE)
            assert_true(
                box_index_set(plain.index, key, (struct box){-100000, -100000, 100000, 100000}));
    assert_true(draw_list_add_sprites(&fast, view, set));
    assert_true(draw_list_add_sprites(&slow, view, &plain));
    draw_list_sort(&fast);
    draw_list_sort(&slow);
    assert_true(fast.count > 0);
    assert_int_equal(fast.count, slow.count);
    for (size_t i = 0; i < fast.count; i++)
        assert_int_equal(draw_list_at(&fast, i)->number, draw_list_at(&slow, i)->number);
    draw_list_finish(&fast);
    draw_list_finish(&slow);
    box_index_destroy(plain.index);
}

static struct sprite random_sprite(struct random *random, int id) {
    return (struct sprite){.number = id,
                           .x = random_int(random, 0, 200) / 2.0,
                           .y = random_int(random, 0, 200) / 2.0,
                           .w = 1,
                           .d = 1,
                           .height = random_int(random, 0, 200),
                           .kind = SPRITE_BOX,
                           .style = PLAIN_STYLE};
}

static void the_index_never_changes_a_draw_list(void **state) {
    enum { COUNT = 24000, ROUNDS = 25, CHANGES = 200 };
    struct sprite_scene *scene = *state;
    struct random *random = &scene->random;
    peer_call(&scene->peer,
              "{'op': 'set_heights', 'map': 'm', 'heights': [[30, 30, 700], [25, 25, -600]]}");
    const struct map_entry *served =
        map_registry_find(&scene->local.service->engine.maps, text_of("m"));
    struct map_def *def = served->map->def;
    struct fault fault;
    struct sprite_set *set = sprite_set_copy(NULL, false, COUNT, def, &fault);
    for (int id = 0; id < COUNT; id++) {
        struct sprite sprite = random_sprite(random, id);
        sprite_set_put(set, &sprite, def);
    }
    box_index_build(set->index);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < CHANGES; i++) {
            struct sprite sprite = random_sprite(random, random_int(random, 0, COUNT + 2000));
            if (i % 3)
                sprite_set_put(set, &sprite, def);
            else
                sprite_set_drop(set, sprite_id(&sprite));
        }
        isobake_point centre = {random_double(random, -200, 200), random_double(random, 200, 1500)};
        struct viewport viewport = viewport_around(centre, random_double(random, 0.4, 3), W, H);
        assert_lists_agree(set, &(struct draw_list_view){served->map, &served->params, &viewport,
                                                         .limit = (size_t)2 * COUNT});
    }
    sprite_set_unref(set);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(pick_agrees_with_the_painted_pixel),  TEST(a_frame_can_be_drawn_as_render_paints_it),
        TEST(smoothing_averages_an_image),         TEST(an_actor_circles_a_wall_and_a_building),
        TEST(the_index_never_changes_a_draw_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
