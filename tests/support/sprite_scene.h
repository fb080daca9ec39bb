/* A service in this process with one client, and the checks that tests of sprites share. Its
 * requests go to the map "m". */
#pragma once

#include "support/peer.h"
#include "support/random.h"

struct sprite_scene {
    struct local local;
    struct peer peer;
    struct random random;
    char view[256]; /* the members that say where the camera is */
};

/* It has no map yet. */
struct sprite_scene *sprite_scene_create(struct service_options options);
void sprite_scene_destroy(struct sprite_scene *scene);

/* Flat ground, 64 by 64 tiles. Tile 2 of its palette stands at 18 pixels. */
void sprite_scene_put_meadow(struct sprite_scene *scene);

void sprite_scene_look(struct sprite_scene *scene, double x, double y, double zoom, int w, int h);

/* `fields` are more members, each after a comma. */
const wire_value *sprite_scene_frame(struct sprite_scene *scene, const char *fields);
struct image sprite_scene_render(struct sprite_scene *scene, const char *fields);
const wire_value *sprite_scene_pick(struct sprite_scene *scene, int x, int y);
const wire_value *sprite_scene_put_image(struct sprite_scene *scene, const char *name,
                                         const struct image *image, const char *fields);

/* That the frame lists these ids, given with a space after each. */
void assert_sprites(const wire_value *frame, const char *expected);

/* Finishes both. */
void assert_pictures_match(struct image a, struct image b);
