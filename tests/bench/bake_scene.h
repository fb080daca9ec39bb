/* The work that the baker and its peers all do: every chunk of one map.
 *
 * Peers are handed each chunk's draws ready made, in order and with trimmed images. The baker has
 * to find and order its own tiles. A palette's tiles are images drawn beforehand, for both. */
#pragma once

#include "engine/raster/bake.h"

struct blit {
    int image;
    int32_t x, y;
};

struct scene_chunk {
    struct chunk_key key;
    bool has_gaps; /* so a peer must clear its surface first */
    struct blit *blits;
    size_t blit_count, blit_capacity;
};

struct bake_scene {
    struct map *map;
    struct draw_params params;
    int32_t w,
        h; /* of a chunk. Any but the baker's size takes several buffers, and suits no cold run */
    const struct art **images;
    size_t image_count, image_capacity;
    struct scene_chunk *chunks;
    size_t chunk_count, chunk_capacity;
};

/* Takes over the map. */
void bake_scene_init(struct bake_scene *scene, struct map *map);

/* The same for a scene of one picture: the layers of `params` in a box of the world. */
void bake_scene_init_screen(struct bake_scene *scene, struct map *map, struct draw_params params,
                            struct box box);

/* Draws one more thing on that picture, with its top left corner at (x, y). */
void bake_scene_add(struct bake_scene *scene, const struct art *art, int32_t x, int32_t y);
void bake_scene_finish(struct bake_scene *scene);

/* A map of 120 by 90 textured tiles. */
struct map *textured_scene_map(int layers);

static inline size_t scene_bytes(const struct bake_scene *scene) {
    return (size_t)scene->w * (size_t)scene->h * sizeof(uint32_t);
}

/* More buffers than a processor's caches hold, for drawing on cold memory. */
enum { COLD_BUFFERS = 96 };

uint32_t *chunk_buffer(size_t index);

/* A 2D library, set up to draw one scene on the chunk buffers. */
struct library {
    const char *name;
    uint32_t ignored_bits;                         /* the bits of a pixel that it gets wrong */
    void *(*open)(const struct bake_scene *scene); /* null if it is not installed */
    /* Draws chunks [first, end) on `buffers` buffers in turn, and gives the seconds that took. */
    double (*draw)(void *self, size_t first, size_t end, size_t buffers);
    void (*fetch)(void *self); /* optional: brings chunk_buffer(0) up to date */
    void (*close)(void *self);
};

extern const struct library pixman_library, sdl_library, cairo_library, skia_library;
