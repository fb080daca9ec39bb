/* Which tile's art is painted on a pixel of the world. Any thread. */
#pragma once

#include "engine/map/draw_params.h"

struct art_hit {
    uint32_t cell; /* the tile that it shows, with its flips; 0 if nothing was hit */
    size_t layer;
    isobake_tile tile;               /* its cell of the grid, or the one that an object stands on */
    const struct map_object *object; /* null for a cell of a tile layer */
};

struct art_hit art_hit_of_decal(const struct map_def *def, size_t layer, const struct decal *decal);

/* The topmost tile or tile object with ink on the pixel, in the layers that `params` bakes. Image
 * layers are looked through. Not for palette maps, whose slopes have no art. */
struct art_hit art_hit_at(const struct map *map, const struct draw_params *params, int64_t x,
                          int64_t y);

/* About how many cells and objects art_hit_at() may have to look at. */
double art_hit_work(const struct map *map);
