/* Turns a square of a map into pixels. */
#pragma once

#include "engine/map/draw_params.h"

enum {
    CHUNK_SIZE = ISOBAKE_CHUNK_SIZE,
    CHUNK_BYTES = CHUNK_SIZE * CHUNK_SIZE * 4,
    CHUNK_ALIGNMENT = 64,
};

/* A chunk's position. At level n its side is 512 * 2^n world pixels, and its top left corner is
 * (cx, cy) times that side. */
struct chunk_key {
    int64_t cx, cy;
    int level;
};

static inline struct box chunk_box(struct chunk_key key) {
    int64_t size = (int64_t)CHUNK_SIZE << key.level;
    return (struct box){key.cx * size, key.cy * size, (key.cx + 1) * size, (key.cy + 1) * size};
}

/* One thread's scratch memory. Baking allocates only to cut art, and for a generated map. */
struct baker;

struct baker *baker_create(void);
void baker_destroy(struct baker *baker);

/* Paints the world pixels of `box`, at most 512 each way, into the top left of `pixels`: rows of
 * 512, aligned to CHUNK_ALIGNMENT. What lies outside the box is left undefined. */
bool bake_box(struct baker *baker, const struct map *map, const struct draw_params *params,
              struct box box, uint32_t *pixels, struct fault *fault);

/* The side, in world pixels, of a part of a chunk that takes about as long as one full-size bake.
 */
int64_t bake_part_side(const struct map *map, int level);

/* Paints a rough picture of a part of a stored map's chunk: see preview.h. The part is a box of the
 * world whose edges lie on even pixels of the chunk. */
void bake_preview(struct baker *baker, const struct map *map, const struct draw_params *params,
                  struct chunk_key key, struct box part, uint32_t *pixels);

/* Paints a chunk of any level. With `changed`, it paints those world pixels and perhaps some around
 * them, and leaves the rest of `pixels` as it is. */
bool bake_chunk(struct baker *baker, const struct map *map, const struct draw_params *params,
                struct chunk_key key, const struct box *changed, uint32_t *pixels,
                struct fault *fault);
