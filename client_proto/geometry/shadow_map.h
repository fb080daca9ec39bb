/* The shadows of one light: how far it gets in each direction before it meets a tile that blocks.
 */
#pragma once

#include "geometry/lighting.h"

enum {
    SHADOW_REACH = 32, /* tiles further than this from a light cast no shadow */
    SHADOW_MAX_RAYS = 512,
};

struct light_blockers {
    bool (*blocks)(void *context, int64_t x, int64_t y); /* null if nothing does */
    void *context;
};

struct shadow_map {
    int rays;
    float nearest; /* the least of the depths */
    float depths[SHADOW_MAX_RAYS];
};

/* The light's own tile never blocks it, so a torch may hang on a wall. */
void shadow_map_cast(struct shadow_map *map, const struct light_source *source,
                     const struct light_blockers *blockers);

/* The part of the light, from 0 to 1, that gets to a place this many tiles from it. */
float shadow_map_at(const struct shadow_map *map, float dx, float dy);
