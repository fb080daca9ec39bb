/* The light and fog of a view, ready to draw:
 *
 * 1. Draw the chunks.
 * 2. Stretch the map's picture over `world` with a bilinear filter, and multiply.
 * 3. Draw each sprite multiplied by what light_colors() gives for its footprint.
 *
 * A map keeps what it worked out for each light and for the fog, so an update pays in full only for
 * the lights that moved. One thread at a time may use it. */
#pragma once

#include "geometry/light_colors.h"

/* What a map is made for. */
struct light_view {
    isobake_grid grid;
    struct box world; /* the pixels that show; not empty */
    double zoom;
    const isobake_terrain *ground; /* null where it is flat */
    struct light_blockers blockers;
    uint64_t version; /* changes whenever the ground or the blockers may have */
};

/* Zero it to start. */
struct light_map {
    const uint32_t *pixels; /* opaque, with the bytes R, G, B, A, in rows of `w` */
    int32_t w, h;
    isobake_rect world; /* where the picture's edges go, in world pixels */
    uint64_t hash;      /* changes when any of those do */
    struct placed_lights lights;

    struct light_cache *cache;
};

void light_map_finish(struct light_map *map);

/* `lighting` must be on. Its fog must last while `lights` is used. False without memory,
 * and then the map may only be updated again or finished. */
bool light_map_update(struct light_map *map, const struct lighting *lighting,
                      const struct light_view *view);

size_t light_map_bytes(const struct light_map *map);
