#include "support/sprite_scene.h"

#include "support/plain_render.h"
#include "support/testing.h"

#include <inttypes.h>
#include <stdio.h>

struct sprite_scene *sprite_scene_create(struct service_options options) {
    struct sprite_scene *scene = test_calloc(1, sizeof *scene);
    struct fault fault;
    options.engine.workers = 2;
    assert_ok(local_init(&scene->local, options, &fault), fault);
    peer_join(&scene->peer, &scene->local);
    sprite_scene_look(scene, 10, 10, 1, 640, 480);
    return scene;
}

void sprite_scene_destroy(struct sprite_scene *scene) {
    peer_finish(&scene->peer);
    local_finish(&scene->local);
    test_free(scene);
}

void sprite_scene_put_meadow(struct sprite_scene *scene) {
    uint8_t tiles[64 * 64];
    memset(tiles, 1, sizeof tiles);
    peer_put_map(&scene->peer, "m", 64, 64, tiles,
                 "'palette': [{'tile': 1, 'color': '#008000'},"
                 "{'tile': 2, 'color': '#00a000', 'elevation': 18}]");
}

void sprite_scene_look(struct sprite_scene *scene, double x, double y, double zoom, int w, int h) {
    snprintf(scene->view, sizeof scene->view,
             "'map': 'm', 'camera': {'x': %.17g, 'y': %.17g, 'zoom': %.17g},"
             " 'viewport': {'w': %d, 'h': %d}",
             x, y, zoom, w, h);
}

const wire_value *sprite_scene_frame(struct sprite_scene *scene, const char *fields) {
    return peer_call(&scene->peer, "{'op': 'frame', 'wait_ms': 0, %s%s}", scene->view, fields);
}

struct image sprite_scene_render(struct sprite_scene *scene, const char *fields) {
    return peer_render(&scene->peer, "{'op': 'render', %s%s}", scene->view, fields);
}

const wire_value *sprite_scene_pick(struct sprite_scene *scene, int x, int y) {
    return peer_call(&scene->peer, "{'op': 'pick', %s, 'x': %d, 'y': %d}", scene->view, x, y);
}

const wire_value *sprite_scene_put_image(struct sprite_scene *scene, const char *name,
                                         const struct image *image, const char *fields) {
    struct wire_writer *out = peer_begin(
        &scene->peer, "{'op': 'put_image', 'map': 'm', 'image': '%s', 'w': %d, 'h': %d%s}", name,
        image->w, image->h, fields);
    wire_put_bin(out, "pixels", image->pixels, (size_t)image->w * image->h * sizeof(uint32_t));
    return peer_send(&scene->peer);
}

void assert_sprites(const wire_value *frame, const char *expected) {
    struct wire_list sprites = field_list(frame, "sprites");
    char ids[2048] = "";
    for (size_t i = 0; i < sprites.count; i++) {
        const wire_value *sprite = &sprites.items[i];
        size_t used = strlen(ids);
        if (wire_find(sprite, "id")->type == MSGPACK_OBJECT_STR)
            snprintf(ids + used, sizeof ids - used, "'%.*s' ", TEXT_ARG(field_text(sprite, "id")));
        else
            snprintf(ids + used, sizeof ids - used, "%" PRId64 " ", field_int(sprite, "id"));
    }
    assert_string_equal(ids, expected);
}

void assert_pictures_match(struct image a, struct image b) {
    assert_same_picture(&a, &b);
    image_finish(&a);
    image_finish(&b);
}
