/* Opacity, tint, flips, parts of images, sheets, and images that all maps share. */
#include "support/sprite_scene.h"
#include "support/testing.h"

#include "base/color.h"

#include <stdio.h>

enum { W = 160, H = 120, FRAME_W = 9, FRAME_H = 12, COLUMNS = 4, ROWS = 3 };

static const char SHEET[] =
    ", 'frame_width': 9, 'frame_height': 12, 'facings': ['n', 'w', 's'], 'animations': ["
    "{'name': 'stand'}, {'name': 'walk', 'first': 1, 'count': 3, 'frame_ms': 50},"
    "{'name': 'fall', 'first': 2, 'count': 2, 'once': true}]";

static struct image sheet;

static int set_up(void **state) {
    struct sprite_scene *scene = *state = sprite_scene_create((struct service_options){0});
    sprite_scene_put_meadow(scene);
    sprite_scene_look(scene, 10, 10, 1, W, H);
    assert_true(image_init(&sheet, FRAME_W * COLUMNS, FRAME_H * ROWS));
    for (int32_t y = 0; y < sheet.h; y++)
        for (int32_t x = 0; x < sheet.w; x++)
            if (x % FRAME_W > 1 && y % FRAME_H) /* a margin to trim */
                image_row(&sheet, y)[x] = pixel_premultiply((uint32_t)random_next(&scene->random));
    return 0;
}

static int tear_down(void **state) {
    image_finish(&sheet);
    sprite_scene_destroy(*state);
    return 0;
}

static const wire_value *try_hero(struct sprite_scene *scene, const char *image,
                                  const char *fields) {
    return peer_try(&scene->peer,
                    "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 10, 'y': 10, "
                    "'image': '%s'%s}]}",
                    image, fields);
}

static struct image render_hero(struct sprite_scene *scene, const char *image, const char *fields,
                                int time_ms) {
    char time[32];
    snprintf(time, sizeof time, ", 'time_ms': %d", time_ms);
    assert_succeeded(try_hero(scene, image, fields));
    return sprite_scene_render(scene, time);
}

/* A frame of the sheet as an image of its own, styled by plain code. */
static struct image render_pose(struct sprite_scene *scene, int frame, bool flip, uint32_t tint) {
    uint32_t pixels[FRAME_H][FRAME_W];
    for (int y = 0; y < FRAME_H; y++)
        for (int x = 0; x < FRAME_W; x++)
            pixels[y][flip ? FRAME_W - 1 - x : x] = color_multiply(
                image_row(&sheet, frame / COLUMNS * FRAME_H + y)[frame % COLUMNS * FRAME_W + x],
                tint);
    assert_succeeded(sprite_scene_put_image(
        scene, "pose", &(struct image){pixels[0], FRAME_W, FRAME_H, FRAME_W}, ""));
    return render_hero(scene, "pose", "", 0);
}

static void a_sheet_shows_what_a_pose_of_its_own_would(void **state) {
    static const struct {
        const char *fields;
        int time_ms, frame;
        bool flip;
        uint32_t tint;
    } cases[] = {
        {"", 999, 0, false, COLOR_WHITE},
        {", 'animation': 'walk'", 49, 1, false, COLOR_WHITE},
        {", 'animation': 'walk'", 50, 2, false, COLOR_WHITE},
        {", 'animation': 'walk', 'facing': 's'", 150, 9, false, COLOR_WHITE},
        {", 'animation': 'walk', 'facing': 'e', 'start_ms': 10", 0, 7, true, COLOR_WHITE},
        {", 'facing': 'se', 'flip': true", 0, 4, false, COLOR_WHITE},
        {", 'animation': 'fall', 'start_ms': 500", 0, 2, false, COLOR_WHITE},
        {", 'animation': 'fall', 'start_ms': 500", 9000, 3, false, COLOR_WHITE},
        {", 'source': [18, 24, 9, 12], 'flip': true", 0, 10, true, COLOR_WHITE},
        {", 'opacity': 0.5", 0, 0, false, 0x80808080},
        {", 'tint': '#ff8000', 'opacity': 0.5", 0, 0, false, 0x80004080},
        {", 'visible': false", 0, 0, false, 0},
    };
    struct sprite_scene *scene = *state;
    assert_succeeded(sprite_scene_put_image(scene, "sheet", &sheet, SHEET));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_pictures_match(render_hero(scene, "sheet", cases[i].fields, cases[i].time_ms),
                              render_pose(scene, cases[i].frame, cases[i].flip, cases[i].tint));
}

static void a_frame_carries_the_styled_pixels_and_a_pick_follows_them(void **state) {
    struct sprite_scene *scene = *state;
    assert_succeeded(sprite_scene_put_image(scene, "sheet", &sheet, SHEET));
    assert_succeeded(try_hero(scene, "sheet", ", 'facing': 'e', 'opacity': 0.5"));
    const wire_value *frame = sprite_scene_frame(scene, "");
    const wire_value *sprite = field_list(frame, "sprites").items,
                     *image = field_list(frame, "images").items;
    int x = (int)field_int(sprite, "x"), y = (int)field_int(sprite, "y");
    assert_int_equal(field_int(image, "w"), FRAME_W - 2);
    assert_int_equal(field_int(image, "h"), FRAME_H - 1);
    uint32_t corner,
        wanted = color_multiply(image_row(&sheet, FRAME_H + 1)[FRAME_W - 1], 0x80808080);
    memcpy(&corner, field_text(image, "pixels").bytes, sizeof corner);
    assert_int_equal(corner, wanted);
    assert_int_equal(field_int(sprite_scene_pick(scene, x, y), "sprite"), 1);

    peer_call(&scene->peer,
              "{'op': 'move_sprites', 'map': 'm', 'moves': [{'id': 1, 'visible': false}]}");
    assert_null(wire_find(sprite_scene_pick(scene, x, y), "sprite"));
    assert_sprites(sprite_scene_frame(scene, ""), "");
    peer_call(&scene->peer,
              "{'op': 'move_sprites', 'map': 'm', 'moves': [{'id': 1, 'visible': true}]}");
    image = field_list(sprite_scene_frame(scene, ""), "images").items;
    assert_memory_equal(field_text(image, "pixels").bytes, &wanted, sizeof wanted);
}

static void bad_styles_and_sheets_name_their_cause(void **state) {
    static const char *const styles[][2] = {{", 'opacity': 2", "opacity is 2"},
                                            {", 'tint': 'red'", "tint"},
                                            {", 'flip': 1", "flip"},
                                            {", 'facing': 'up'", "facing 'up'"},
                                            {", 'animation': 'run'", "no animation 'run'"},
                                            {", 'source': [30, 0, 9, 9]", "beyond its image"},
                                            {", 'source': [1, 2]", "[x, y, w, h]"},
                                            {", 'start_ms': 1e300", "start_ms"}};
    static const char *const sheets[][2] = {
        {", 'frame_width': 37", "does not fit"},
        {", 'facings': ['s', 's']", "twice"},
        {", 'facings': ['s', 'n']", "needs 2 frames"},
        {", 'animations': [{'name': 'a', 'count': 2}]", "animation 'a': it needs 2 frames"},
        {", 'animations': [{'name': 'a'}, {'name': 'a'}]", "earlier 'a'"},
        {", 'animations': [{'first': 0}]", "animations[0]: name"},
        {", 'shared': true", "neither map"}};
    struct sprite_scene *scene = *state;
    assert_succeeded(sprite_scene_put_image(scene, "sheet", &sheet, SHEET));
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++)
        assert_refused(try_hero(scene, "sheet", styles[i][0]), "bad_request", styles[i][1]);
    for (size_t i = 0; i < sizeof sheets / sizeof *sheets; i++)
        assert_refused(sprite_scene_put_image(scene, "bad", &sheet, sheets[i][0]), "bad_request",
                       sheets[i][1]);
}

static void share(struct sprite_scene *scene, int side) {
    uint32_t pixels[64];
    memset(pixels, 0xff, sizeof pixels);
    struct wire_writer *out = peer_begin(
        &scene->peer, "{'op': 'put_image', 'shared': true, 'image': 'dot', 'w': %d, 'h': %d}", side,
        side);
    wire_put_bin(out, "pixels", pixels, (size_t)side * (size_t)side * sizeof *pixels);
    assert_succeeded(peer_send(&scene->peer));
}

static int64_t hero_width(struct sprite_scene *scene) {
    return field_int(field_list(sprite_scene_frame(scene, ""), "sprites").items, "w");
}

static void a_shared_image_serves_present_and_future_maps(void **state) {
    struct sprite_scene *scene = *state;
    struct peer *peer = &scene->peer;
    share(scene, 2);
    assert_succeeded(try_hero(scene, "dot", ""));
    share(scene, 4);
    assert_int_equal(hero_width(scene), 4);
    assert_refused(peer_try(peer, "{'op': 'drop_image', 'shared': true, 'image': 'dot'}"),
                   "bad_request", "map 'm': sprite 1");

    peer_call(peer, "{'op': 'drop_map', 'map': 'm'}");
    sprite_scene_put_meadow(scene);
    assert_succeeded(try_hero(scene, "dot", ""));
    assert_succeeded(sprite_scene_put_image(scene, "dot", &sheet, ""));
    share(scene, 6);
    assert_int_equal(hero_width(scene), sheet.w - 2); /* the map's own wins */

    peer_call(peer, "{'op': 'drop_sprites', 'map': 'm', 'all': true}");
    peer_call(peer, "{'op': 'drop_image', 'map': 'm', 'image': 'dot'}");
    assert_succeeded(try_hero(scene, "dot", ""));
    assert_int_equal(hero_width(scene), 6);
    peer_call(peer, "{'op': 'drop_sprites', 'map': 'm', 'all': true}");
    peer_call(peer, "{'op': 'drop_image', 'shared': true, 'image': 'dot'}");
    assert_refused(try_hero(scene, "dot", ""), "bad_request", "no image 'dot'");
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(a_sheet_shows_what_a_pose_of_its_own_would),
        SCENE_TEST(a_frame_carries_the_styled_pixels_and_a_pick_follows_them),
        SCENE_TEST(bad_styles_and_sheets_name_their_cause),
        SCENE_TEST(a_shared_image_serves_present_and_future_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
