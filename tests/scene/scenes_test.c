/* The frames that the client composes equal the daemon's renders, byte for byte, or nearly
 * so under light, which each side stretches by itself.
 *
 * `scenes_test FOLDER` runs nothing, and writes the same scenes there for a client in another
 * language. docs/scenery.md says how to use them. */
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/plain_frame.h"
#include "support/random_scenes.h"
#include "support/waiting.h"

#include "base/array.h"
#include "client/client_state.h"
#include "client/sprite_moves.h"
#include "client/view_effects.h"
#include "client/view_fields.h"

#include <stdlib.h>

enum { VIEWS = 24, PICKS = 12, LIGHT_TOLERANCE = 3 };

static struct daemon served;

static struct random_scene scene_of(int number) {
    static const char *const names[] = {"marsh", "hills", "fen", "plain"};
    return (struct random_scene){{(uint64_t)number + 1},
                                 number == 1 ? SCENE_HILLS : SCENE_TILED,
                                 .map = names[number],
                                 .is_flat = number == 3};
}

static void send_change(isobake_client *client, const struct wire_writer *request) {
    if (isobake_call(client, (isobake_bytes){request->bytes, request->size}, NULL, NULL))
        fail_msg("a change failed: %s", isobake_message(client));
}

static void check_picks(isobake_client *game, const isobake_view *view, struct random *random) {
    for (int i = 0; i < PICKS; i++) {
        isobake_point at = {random_double(random, 0, view->width),
                            random_double(random, 0, view->height)};
        isobake_picked ours = {.size = sizeof ours}, theirs = {.size = sizeof theirs};
        assert_int_equal(isobake_pick_frame(game, at, &ours), ISOBAKE_OK);
        assert_int_equal(isobake_pick(game, view, at, &theirs, NULL), ISOBAKE_OK);
        assert_int_equal(ours.has_tile, theirs.has_tile);
        assert_true(!ours.has_tile ||
                    (ours.tile.x == theirs.tile.x && ours.tile.y == theirs.tile.y));
        assert_int_equal(ours.has_sprite, theirs.has_sprite);
        assert_string_equal(ours.sprite_name, theirs.sprite_name);
        assert_string_equal(ours.layer, theirs.layer);
        assert_int_equal(ours.sprite_number, theirs.sprite_number);
        assert_int_equal(ours.sprite_tile, theirs.sprite_tile);
        assert_int_equal(ours.has_art, theirs.has_art);
        assert_string_equal(ours.art_layer, theirs.art_layer);
        assert_int_equal(ours.art_tile, theirs.art_tile);
        assert_int_equal(ours.art_object, theirs.art_object);
        assert_memory_equal(&ours.art_cell, &theirs.art_cell, sizeof ours.art_cell);
    }
}

static isobake_view next_view(struct random_scene *scene, int number) {
    isobake_view view = scene_next_view(scene);
    if (number % 3 == 1)
        scene_add_tints(scene, &view);
    if (number % 4 == 3)
        scene_add_light_and_fog(scene, &view);
    return view;
}

static void check_scene(int number, isobake_options options) {
    struct random_scene scene = scene_of(number);
    struct random picks = {7};
    int merges = 0;
    struct wire_writer request = {0};
    options.url = served.url;
    options.timeout_ms = 60000;
    isobake_client *game = isobake_client_create(&options, NULL);
    if (scene.kind == SCENE_TILED)
        scene_write_files(&scene, scratch_folder());
    for (int step = 0; step < SCENE_SETUP_STEPS; step++) {
        scene_put_setup(&scene, step, &request);
        send_change(game, &request);
    }
    for (int i = 0; i < VIEWS; i++) {
        isobake_view view = next_view(&scene, i);
        struct image screen;
        assert_true(image_init(&screen, view.width, view.height));
        draw_frame_plainly(update_until_complete(game, &view, 0), &screen);
        int difference = difference_from_render(game, &view, &screen);
        if (difference > (view.light ? LIGHT_TOLERANCE : 0))
            fail_msg("view %d of %s differs from the render by %d", i, scene.map, difference);
        merges += game->updates.composer.sprites.was_merged;
        check_picks(game, &view, &picks);
        image_finish(&screen);
        scene_put_edit(&scene, &request);
        send_change(game, &request);
    }
    assert_true(!scene.is_flat || merges >= VIEWS / 3);
    assert_int_equal(isobake_drop_map(game, scene.map, NULL), ISOBAKE_OK);
    wire_writer_finish(&request);
    isobake_client_destroy(game);
}

static void blits_and_sprites_equal_the_render(void **state) {
    (void)state;
    check_scene(0, (isobake_options){.size = sizeof(isobake_options)});
    check_scene(1, (isobake_options){sizeof(isobake_options), .shared_memory = true});
}

static void quads_equal_the_render(void **state) {
    (void)state;
    check_scene(2, (isobake_options){sizeof(isobake_options), .quads = true});
}

static void so_does_a_flat_scene_whose_actors_are_merged_in(void **state) {
    (void)state;
    check_scene(3, (isobake_options){sizeof(isobake_options), .quads = true});
}

static void so_do_they_with_a_cache_that_holds_only_the_frame(void **state) {
    (void)state;
    check_scene(1, (isobake_options){sizeof(isobake_options), .cache_bytes = 1, .quads = true,
                                     .page_side = 1024});
    check_scene(2, (isobake_options){sizeof(isobake_options), .cache_bytes = 1});
}

static void put_render(struct wire_writer *out, const isobake_view *view) {
    wire_writer_reset(out);
    wire_open_map(out, NULL);
    wire_put_string(out, "op", "render");
    view_put(out, view);
    view_put_presence(out, view);
    view_put_colors(out, view);
    if (view->move_count)
        sprite_moves_put(out, view->moves, view->move_count);
    wire_close(out);
}

static int write_scenes(const char *folder) {
    struct wire_writer request = {0};
    char path[1024];
    snprintf(path, sizeof path, "%s/requests.msgpack", folder);
    FILE *file = fopen(path, "wb");
    for (int number = 0; file && number < 4; number++) {
        struct random_scene scene = scene_of(number);
        if (scene.kind == SCENE_TILED)
            scene_write_files(&scene, folder);
        for (int step = 0; step < SCENE_SETUP_STEPS + 2 * VIEWS; step++) {
            if (step < SCENE_SETUP_STEPS) {
                scene_put_setup(&scene, step, &request);
            } else if ((step - SCENE_SETUP_STEPS) % 2) {
                scene_put_edit(&scene, &request);
            } else {
                isobake_view view = next_view(&scene, (step - SCENE_SETUP_STEPS) / 2);
                put_render(&request, &view);
            }
            fwrite(request.bytes, 1, request.size, file);
        }
    }
    wire_writer_finish(&request);
    if (file && !fclose(file))
        return EXIT_SUCCESS;
    perror(path);
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blits_and_sprites_equal_the_render),
        cmocka_unit_test(quads_equal_the_render),
        cmocka_unit_test(so_does_a_flat_scene_whose_actors_are_merged_in),
        cmocka_unit_test(so_do_they_with_a_cache_that_holds_only_the_frame),
    };
    if (argc > 1)
        return write_scenes(argv[1]);
    daemon_start(&served, ARGUMENTS("--maps", scratch_folder()));
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    daemon_stop(&served);
    return failures;
}
