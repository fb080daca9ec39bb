/* Counts and fails the allocations that sprites make. */
#include "support/testing.h"

#include "support/counted_allocations.h"
#include "support/map_files.h"
#include "support/sprite_scene.h"

#include <stdio.h>

static struct sprite_scene *forest_create(void) {
    struct sprite_scene *scene =
        sprite_scene_create((struct service_options){.engine = {.maps_folder = scratch_folder()}});
    write_textured_map(scratch_path("m.tmx"), (struct textured_map){.w = 24, .h = 24, .layers = 3});
    peer_call(&scene->peer, "{'op': 'load_map', 'map': 'm', 'file': 'm.tmx', 'sorted': ['trees']}");
    peer_call(&scene->peer,
              "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 'a', 'x': 10,"
              " 'y': 10, 'height': 9, 'color': '#ff0000'}, {'id': 2, 'x': 9, 'y': 9, 'tile': 1}]}");
    image_finish((struct image[]){sprite_scene_render(scene, "")});
    local_settle(&scene->local);
    return scene;
}

static void name_stamps(struct wire_list list, char *have, size_t size) {
    for (size_t i = 0; i < list.count; i++)
        snprintf(have + strlen(have), size - strlen(have), "%lld, ",
                 (long long)field_int(&list.items[i], "stamp"));
}

static void a_frame_with_moves_allocates_nothing(void **state) {
    (void)state;
    struct sprite_scene *scene = forest_create();
    char have[1024] = "";
    const wire_value *frame = sprite_scene_frame(scene, "");
    name_stamps(field_list(frame, "chunks"), have, sizeof have);
    name_stamps(field_list(frame, "images"), have, sizeof have);
    local_settle(&scene->local);
    for (int step = 0; step < 50; step++) {
        peer_begin(
            &scene->peer,
            "{'op': 'frame', %s, 'have': [%s1], 'moves': [['a', %g, 10], {'id': 2, 'z': %d}]}",
            scene->view, have, 10 + step / 50.0, step);
        allocations = 0;
        peer_post(&scene->peer);
        assert_true(step < 3 || allocations == 0);
        assert_true(field_list(assert_succeeded(peer_await(&scene->peer)), "sprites").count > 10);
    }
    sprite_scene_destroy(scene);
}

static int64_t sprite_count(struct sprite_scene *scene) {
    const wire_value *reply = peer_call(&scene->peer, "{'op': 'describe', 'map': 'm'}");
    return field_int(reply, "sprite_count");
}

static void a_batch_without_memory_changes_nothing(void **state) {
    (void)state;
    struct sprite_scene *scene = forest_create();
    long nth = 1;
    for (;; nth++) {
        struct wire_writer *out = peer_begin(&scene->peer, "{'op': 'put_sprites', 'map': 'm'}");
        wire_open_array(out, "sprites");
        for (int i = 0; i < 80; i++) {
            char id[16];
            snprintf(id, sizeof id, "s%d", i);
            wire_open_map(out, NULL);
            wire_put_string(out, "id", id);
            wire_put_int(out, "x", i % 20);
            wire_put_int(out, "y", 10);
            wire_put_int(out, "tile", 1);
            wire_close(out);
        }
        wire_close(out);
        allocations = 0;
        doomed = nth;
        peer_post(&scene->peer);
        doomed = 0;
        const wire_value *reply = peer_await(&scene->peer);
        if (field_bool(reply, "ok"))
            break;
        assert_refused(reply, "no_memory", "memory");
        assert_int_equal(sprite_count(scene), 2);
    }
    assert_true(nth > 80);
    assert_int_equal(sprite_count(scene), 82);
    sprite_scene_destroy(scene);
}

static void a_pick_without_memory_is_an_error_that_passes(void **state) {
    (void)state;
    struct sprite_scene *scene = forest_create();
    for (long nth = 1;; nth++) {
        peer_begin(&scene->peer, "{'op': 'pick', %s, 'x': 320, 'y': 250}", scene->view);
        allocations = 0;
        doomed = nth;
        peer_post(&scene->peer);
        doomed = 0;
        const wire_value *reply = peer_await(&scene->peer);
        if (field_bool(reply, "ok")) {
            assert_true(nth > 4);
            assert_non_null(wire_find(reply, "sprite"));
            break;
        }
        assert_refused(reply, "no_memory", "memory");
    }
    sprite_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_with_moves_allocates_nothing),
        cmocka_unit_test(a_batch_without_memory_changes_nothing),
        cmocka_unit_test(a_pick_without_memory_is_an_error_that_passes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
