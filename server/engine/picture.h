/* Encoded pictures that are asked for again and again, as a web map's tiles are.
 *
 * A picture's stamp is a hash of its pixels, so it changes exactly when they do and is the same in
 * every daemon. While the map stays as it is, the stamp is remembered and nothing is painted. After
 * a change the picture is painted again, and encoded again only if it differs. */
#pragma once

#include "engine/render.h"

enum { WEB_TILE_SIZE = 256, WEB_TILE_MAX_Z = 9 };

struct picture_request {
    struct render_request render; /* with no moves, and not raw */

    /* Optional: whether the caller has this picture already, and needs no bytes. */
    bool (*is_held)(struct task *task, uint64_t stamp);
};

struct picture_result {
    uint64_t stamp;
    struct blob *bytes; /* null if the caller holds them */
};

/* It ends on the frame thread. */
bool engine_picture(struct task *task, const struct picture_request *request,
                    struct picture_result *result);

/* Points a view at tile (x, y) of a web map's level z, from 0 to WEB_TILE_MAX_Z. */
void view_web_tile(struct view_request *view, isobake_grid grid, int z, int64_t x, int64_t y);

static inline double web_tile_zoom(int z) {
    return MIN_ZOOM * (1 << z);
}
