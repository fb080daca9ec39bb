/* Symmetric shadowcasting: the tiles that are in sight from one. */
#pragma once

#include "geometry/box.h"

#include <isobake/sight.h>

/* Bytes for a rectangle of tiles, row by row. */
struct tile_bytes {
    struct box tiles;
    uint8_t *bytes;
};

static inline uint8_t *tile_byte(struct tile_bytes area, int64_t x, int64_t y) {
    return &area.bytes[(y - area.tiles.y0) * (area.tiles.x1 - area.tiles.x0) + x - area.tiles.x0];
}

/* The square of tiles that a field of view can reach. */
static inline struct box sight_square(isobake_tile eye, int32_t radius) {
    return box_moved((struct box){-radius, -radius, radius + 1, radius + 1}, eye.x, eye.y);
}

static inline isobake_status sight_check_radius(int32_t radius) {
    if (radius < 0)
        return ISOBAKE_BAD_REQUEST;
    return radius > ISOBAKE_MAX_SIGHT ? ISOBAKE_TOO_LARGE : ISOBAKE_OK;
}

/* Writes `value` for each tile of `area` that is in the field of view. The radius was checked. */
void shadowcast(const isobake_terrain *terrain, isobake_tile eye, int32_t radius,
                struct tile_bytes area, uint8_t value);
