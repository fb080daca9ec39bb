/* Maps that a game gives as a grid of bytes, with a colour for each value. */
#pragma once

#include "engine/map/map.h"

enum { PALETTE_MAX_TILE = 255, PALETTE_MAX_ELEVATION = 1024, PALETTE_MAX_COST = 65535 };

struct palette_entry {
    uint32_t color; /* opaque; 0 for a tile that the palette lacks */
    int32_t elevation;
    uint32_t cost;
};

struct palette {
    struct palette_entry tiles[PALETTE_MAX_TILE + 1];
};

/* A definition of one layer, with no cells yet. The grid's sides must be even. */
struct map_def *palette_def_create(isobake_grid grid, const struct palette *palette,
                                   struct fault *fault);

struct palette_grid {
    isobake_grid grid;
    int32_t width, height;
    const uint8_t *tiles;   /* row by row */
    const int16_t *heights; /* width + 1 by height + 1 corners, or null */
};

/* Makes a sealed map from a grid. */
struct map *palette_map_create(const struct palette_grid *source, const struct palette *palette,
                               struct fault *fault);

/* The memory that the blocks of such a map will take. */
size_t palette_grid_least_bytes(const struct palette_grid *source);
