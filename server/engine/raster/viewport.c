#include "engine/raster/viewport.h"

#include "geometry/grid.h"
#include "geometry/zoom.h"

#include <math.h>

struct viewport viewport_around(isobake_point centre, double zoom, int32_t w, int32_t h) {
    struct viewport viewport = {.zoom = zoom, .level = zoom_level(zoom)};
    if (w > 0 && h > 0 && fabs(centre.x) < (double)WORLD_REACH &&
        fabs(centre.y) < (double)WORLD_REACH) {
        viewport.left = (int64_t)viewport_origin(centre.x, zoom, w);
        viewport.top = (int64_t)viewport_origin(centre.y, zoom, h);
        viewport.w = w;
        viewport.h = h;
    }
    return viewport;
}

static double chunk_on_screen(const struct viewport *viewport) {
    return (CHUNK_SIZE << viewport->level) * viewport->zoom;
}

int64_t viewport_edge(const struct viewport *viewport, int64_t index) {
    return (int64_t)chunk_edge(index, viewport->level, viewport->zoom);
}

int64_t viewport_chunk_at(const struct viewport *viewport, int64_t place) {
    return chunk_covering((double)place, viewport->level, viewport->zoom);
}

bool viewport_is_unscaled(const struct viewport *viewport) {
    return chunk_on_screen(viewport) == CHUNK_SIZE;
}

struct box viewport_chunks(const struct viewport *viewport, int32_t margin) {
    if (!viewport->w)
        return (struct box){0};
    return (struct box){viewport_chunk_at(viewport, viewport->left - margin),
                        viewport_chunk_at(viewport, viewport->top - margin),
                        viewport_chunk_at(viewport, viewport->left + viewport->w - 1 + margin) + 1,
                        viewport_chunk_at(viewport, viewport->top + viewport->h - 1 + margin) + 1};
}

struct box viewport_chunk_on_screen(const struct viewport *viewport, int64_t cx, int64_t cy) {
    struct box box = {viewport_edge(viewport, cx), viewport_edge(viewport, cy),
                      viewport_edge(viewport, cx + 1), viewport_edge(viewport, cy + 1)};
    return box_moved(box, -viewport->left, -viewport->top);
}

struct box viewport_world(const struct viewport *viewport) {
    if (!viewport->w)
        return (struct box){0};
    return (struct box){(int64_t)floor((double)viewport->left / viewport->zoom),
                        (int64_t)floor((double)viewport->top / viewport->zoom),
                        (int64_t)ceil((double)(viewport->left + viewport->w) / viewport->zoom),
                        (int64_t)ceil((double)(viewport->top + viewport->h) / viewport->zoom)};
}
