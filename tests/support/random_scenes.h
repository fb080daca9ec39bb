/* Seeded maps with all that a client composes: animations of unrelated periods under and over other
 * tiles, sorted tiles and objects, a raised floor, hills, sheets, sprites and actors. */
#pragma once

#include "support/random.h"
#include "wire/writer.h"

#include <isobake/client.h>

enum { SCENE_SIDE = 28, SCENE_ACTORS = 40, SCENE_SPRITES = 12, SCENE_LIGHTS = 6 };

enum scene_kind { SCENE_TILED, SCENE_HILLS };

struct random_scene {
    struct random random;
    enum scene_kind kind;
    const char *map;
    bool is_flat; /* all that is sorted is a square at height 0 */
    isobake_sprite actors[SCENE_ACTORS];
    isobake_move moves[SCENE_SPRITES / 2];
    isobake_tint tints[5];
    isobake_light light;
    isobake_light_source sources[SCENE_LIGHTS];
    isobake_fog fog;
    uint8_t fog_cells[SCENE_SIDE * SCENE_SIDE];
};

/* The number of requests that put a scene on a daemon. */
enum { SCENE_SETUP_STEPS = 4 };

/* Writes the Tiled scene's files, NAME.tmx and its art, into the daemon's --maps folder. */
void scene_write_files(struct random_scene *scene, const char *folder);

/* Each writes one whole request. */
void scene_put_setup(struct random_scene *scene, int step, struct wire_writer *out);
void scene_put_edit(struct random_scene *scene, struct wire_writer *out);

/* A view at zoom 1, with actors and moves that last until the next. */
isobake_view scene_next_view(struct random_scene *scene);

/* These add to such a view. With the first, frames still equal renders exactly. */
void scene_add_tints(struct random_scene *scene, isobake_view *view);
void scene_add_light_and_fog(struct random_scene *scene, isobake_view *view);
