/* libisobake's calls for sprites, against the real daemon. */
#include "support/daemon.h"
#include "support/testing.h"

#include <isobake/queries.h>
#include <isobake/sprites.h>

#include <math.h>

static struct daemon served;
static const uint32_t pixels[] = {0xff0000ff, 0xff00ff00, 0xffff0000, 0xffffffff};

static isobake_client *client_with_sprites(void) {
    static const uint8_t tile = 1;
    isobake_client *client = isobake_client_create(
        &(isobake_options){sizeof(isobake_options), served.url, .timeout_ms = 60000}, NULL);
    isobake_map map = {sizeof map, "m", 1, 1, &tile, .biome = 1};
    isobake_image image = {
        sizeof image,       "m", "dot", ISOBAKE_RGBA, 2, 2, {pixels, sizeof pixels},
        .has_anchor = true, 1,   1};
    isobake_sprite sprites[] = {
        {sizeof *sprites, {.name = "crate"}, 1, 1, .w = 2, .height = 30, .color = "#ff8000"},
        {sizeof *sprites, {.number = 5}, 0, 0, .image = "dot"}};
    assert_int_equal(isobake_drop_map(client, "m", NULL), ISOBAKE_OK);
    assert_int_equal(isobake_put_map(client, &map, NULL, NULL), ISOBAKE_OK);
    assert_int_equal(isobake_put_image(client, &image, NULL), ISOBAKE_OK);
    assert_int_equal(isobake_put_sprites(client, "m", sprites, 2, NULL), ISOBAKE_OK);
    return client;
}

static void a_frame_lists_pictures_and_boxes(void **state) {
    (void)state;
    isobake_client *client = client_with_sprites();
    isobake_view view = {sizeof view, "m", .width = 400, .height = 400, .wait_ms = 30000};
    const isobake_frame *frame;
    for (int held = 0; held < 2; held++) {
        assert_int_equal(isobake_get_frame(client, &view, &frame, NULL), ISOBAKE_OK);
        const isobake_sprite_blit *dot = frame->sprites, *crate = dot->next;
        assert_true(frame->complete && frame->sprite_count == 2);
        assert_true(dot->id.number == 5 && !dot->id.name && !dot->layer && !dot->faces);
        assert_memory_equal(&dot->target, (&(isobake_area){199, 215, 2, 2}), sizeof dot->target);
        assert_memory_equal(dot->picture->pixels, pixels, sizeof pixels);
        assert_string_equal(crate->id.name, "crate");
        assert_memory_equal(crate->faces[0].rgba, "\xff\x80\x00\xff", 4);
    }

    isobake_picked picked = {.size = sizeof picked};
    assert_int_equal(isobake_pick(client, &view, (isobake_point){220, 240}, &picked, NULL),
                     ISOBAKE_OK);
    assert_string_equal(picked.sprite_name, "crate");
    assert_int_equal(isobake_pick(client, &view, (isobake_point){0, 0}, &picked, NULL), ISOBAKE_OK);
    assert_false(picked.has_sprite);

    isobake_move move = {sizeof move, {.number = 5}, 3, .y = 3};
    view.moves = &move;
    view.move_count = 1;
    assert_int_equal(isobake_get_frame(client, &view, &frame, NULL), ISOBAKE_OK);
    assert_int_equal(frame->sprites->next->id.number, 5);
    assert_int_equal(isobake_pick(client, &view, (isobake_point){200, 312}, &picked, NULL),
                     ISOBAKE_OK);
    assert_true(picked.has_sprite && picked.sprite_number == 5 && !*picked.sprite_name);

    assert_int_equal(isobake_drop_image(client, "m", "dot", NULL), ISOBAKE_BAD_REQUEST);
    assert_int_equal(isobake_drop_sprites(client, "m", &move.id, 1, NULL), ISOBAKE_OK);
    assert_int_equal(isobake_drop_image(client, "m", "dot", NULL), ISOBAKE_OK);
    assert_int_equal(isobake_move_sprites(client, "m", &move, 1, NULL), ISOBAKE_BAD_REQUEST);
    assert_contains(isobake_message(client), "sprite 5");
    assert_int_equal(isobake_drop_all_sprites(client, "m", NULL), ISOBAKE_OK);
    view.move_count = 0;
    assert_int_equal(isobake_get_frame(client, &view, &frame, NULL), ISOBAKE_OK);
    assert_null(frame->sprites);
    isobake_client_destroy(client);
}

static void an_update_places_sprites_as_the_daemon_would(void **state) {
    (void)state;
    isobake_client *game = client_with_sprites(), *twin = client_with_sprites();
    isobake_view view = {sizeof view, "m", .width = 400, .height = 400, .wait_ms = 30000};
    const isobake_frame *placed, *exact;
    for (int step = 0; step < 12; step++) {
        view.zoom = 1;
        assert_int_equal(isobake_get_frame(game, &view, &placed, NULL), ISOBAKE_OK);
        view.x += 0.037;
        view.zoom = 0.2 + step * 0.17;
        assert_int_equal(isobake_update(game, &view, &placed), ISOBAKE_PENDING);
        assert_int_equal(isobake_get_frame(twin, &view, &exact, NULL), ISOBAKE_OK);
        assert_int_equal(placed->sprite_count, 2);
        const isobake_sprite_blit *a = placed->sprites, *b = exact->sprites;
        assert_memory_equal(&a->target, &b->target, sizeof a->target);
        assert_memory_equal(&a->next->target, &b->next->target, sizeof a->target);
        for (int i = 0; i < ISOBAKE_BOX_FACES * 4; i++) {
            isobake_point p = a->next->faces[i / 4].points[i % 4],
                          q = b->next->faces[i / 4].points[i % 4];
            assert_true(fabs(p.x - q.x) <= 1 && fabs(p.y - q.y) <= 1);
        }
    }
    isobake_client_destroy(game);
    isobake_client_destroy(twin);
}

static void arrays_of_another_release_work_and_bad_ones_are_refused(void **state) {
    (void)state;
    isobake_client *client = client_with_sprites();
    struct {
        isobake_move move;
        double added_later;
    } longer[] = {{{sizeof *longer, {.number = 5}, 1, .y = 1}, 7},
                  {{sizeof *longer, {.name = "crate"}, 2, .y = 2}, 7}};
    assert_int_equal(isobake_move_sprites(client, "m", &longer->move, 2, NULL), ISOBAKE_OK);
    longer[1].move.size = 0;
    assert_int_equal(isobake_move_sprites(client, "m", &longer->move, 2, NULL),
                     ISOBAKE_BAD_REQUEST);
    assert_contains(isobake_message(client), "moves[1].size");
    assert_int_equal(isobake_put_sprites(client, "m", NULL, 1, NULL), ISOBAKE_BAD_REQUEST);
    assert_int_equal(isobake_put_image(client, NULL, NULL), ISOBAKE_BAD_REQUEST);
    isobake_sprite bad = {sizeof bad, {.number = 9}, .w = INFINITY, .color = "#ffffff"};
    assert_int_equal(isobake_put_sprites(client, "m", &bad, 1, NULL), ISOBAKE_BAD_REQUEST);
    assert_contains(isobake_message(client), "sprite 9: w");
    isobake_client_destroy(client);
}

/* Of a viewport of one pixel, which must have changed. */
static uint32_t changed_pixel(isobake_client *client, const isobake_view *view, uint64_t *stamp) {
    const isobake_changes *changes;
    uint32_t pixel;
    assert_int_equal(isobake_render_changes(client, view, *stamp, &changes, NULL), ISOBAKE_OK);
    assert_true(changes->patch_count == 1 && changes->patches->target.w == 1 && changes->w == 1);
    memcpy(&pixel, changes->patches->picture->pixels, sizeof pixel);
    *stamp = changes->stamp;
    return pixel;
}

static void a_render_carries_sheets_actors_light_and_fog(void **state) {
    (void)state;
    isobake_client *client = client_with_sprites();
    isobake_animation blink = {sizeof blink, "blink", .count = 2, .frame_ms = 10};
    isobake_image sheet = {sizeof sheet,
                           NULL,
                           "sheet",
                           ISOBAKE_RGBA,
                           2,
                           2,
                           {pixels, sizeof pixels},
                           .has_anchor = true,
                           .frame_w = 1,
                           .frame_h = 1,
                           .facings = (isobake_facing[]){ISOBAKE_NORTH, ISOBAKE_SOUTH},
                           .facing_count = 2,
                           .animations = &blink,
                           .animation_count = 1,
                           .shared = true};
    assert_int_equal(isobake_put_image(client, &sheet, NULL), ISOBAKE_OK);
    assert_int_equal(isobake_drop_all_sprites(client, "m", NULL), ISOBAKE_OK);

    isobake_sprite actor = {sizeof actor, .x = 4, .y = 4, .image = "sheet", .animation = "blink"};
    isobake_view view = {sizeof view,     "m", 4.51, 4.5, .width = 1, .height = 1, .actors = &actor,
                         .actor_count = 1};
    const isobake_changes *changes;
    uint64_t stamp = 0;
    assert_int_equal(changed_pixel(client, &view, &stamp), pixels[0]);
    assert_int_equal(isobake_render_changes(client, &view, stamp, &changes, NULL), ISOBAKE_OK);
    assert_true(!changes->patches && changes->stamp == stamp);
    view.time_ms = 10;
    actor.facing = ISOBAKE_SOUTH;
    assert_int_equal(changed_pixel(client, &view, &stamp), pixels[3]);

    isobake_light_source torch = {sizeof torch, 4.5, 4.5, 3, "#800000"};
    view.light = &(isobake_light){sizeof(isobake_light), "#000040", &torch, .source_count = 1};
    assert_int_equal(changed_pixel(client, &view, &stamp), 0xff400080);
    view.fog = &(isobake_fog){4, 4, 1, 1, (const uint8_t[]){ISOBAKE_REMEMBERED}};
    assert_int_equal(changed_pixel(client, &view, &stamp), 0);

    torch.x = NAN;
    assert_int_equal(isobake_render(client, &view, NULL, NULL), ISOBAKE_BAD_REQUEST);
    assert_contains(isobake_message(client), "light.sources[0]");
    assert_int_equal(isobake_drop_shared_image(client, "sheet", NULL), ISOBAKE_OK);
    isobake_client_destroy(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_lists_pictures_and_boxes),
        cmocka_unit_test(an_update_places_sprites_as_the_daemon_would),
        cmocka_unit_test(arrays_of_another_release_work_and_bad_ones_are_refused),
        cmocka_unit_test(a_render_carries_sheets_actors_light_and_fog),
    };
    daemon_start(&served, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    daemon_stop(&served);
    return failures;
}
