/* Turns the world into a view: the camera, actors, light, fog and fades of one frame. */
#pragma once

#include "world.h"

enum { HERO_ID = 0 }; /* an enemy's id is its index plus 1 */

struct scene {
    double zoom;
    double daylight;             /* from 0 to 1; it follows the world's `night` slowly */
    const isobake_object *house; /* the last one that the hero was in */
    double roof_fade;            /* of that house, from 0 to 1 */

    /* The view, and all that it points to. */
    isobake_view view;
    isobake_sprite actors[1 + MAX_ENEMIES];
    isobake_light light;
    isobake_light_source sources[ISOBAKE_MAX_LIGHTS];
    char ambient[ISOBAKE_COLOR_BYTES], colors[ISOBAKE_MAX_LIGHTS][ISOBAKE_COLOR_BYTES];
    isobake_tint fades[3];
};

void scene_update(struct scene *scene, const struct world *world, int width, int height,
                  int step_ms);
