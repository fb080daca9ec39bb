/* All the tiles that one map can use, by id.
 *
 * A loader fills the set on one thread. After that only the tiles' `animations` change: each is
 * made when a cell first needs it and is published atomically, so any thread may use the set. */
#pragma once

#include "base/fault.h"
#include "engine/map/object.h"

/* A cell holds a tile's id, with Tiled's flip flags in its top bits. 0 is an empty cell. */
#define CELL_FLIP_X 0x80000000u
#define CELL_FLIP_Y 0x40000000u
#define CELL_TRANSPOSE 0x20000000u
#define CELL_ID_MASK 0x0fffffffu

enum { CELL_FLIP_SHIFT = 29, CELL_FLIPS = 8, TILESET_MAX_ID = 1 << 22 };

struct tile {
    /* A palette tile has a colour. Any other is cut from one of the set's images. */
    uint32_t color;
    int32_t elevation;
    struct image image;
    int32_t draw_w, draw_h;     /* the size to scale the image to; 0 keeps its own */
    int32_t offset_x, offset_y; /* of the image's bottom left corner from the cell's */

    const struct animation_clock *clock; /* null unless animated */
    uint32_t *frame_ids; /* on the heap: the tile to show for each of the clock's frames */

    uint32_t cost; /* of walking over it; 0 blocks */
    char *class_name;
    struct properties properties;
    struct map_object **shapes; /* for collision, in the pixels of its image */
    size_t shape_count, shape_capacity;
    bool is_from_sheet; /* its image is a cell of its tileset's, not one of its own */
    _Atomic(struct tile_animation *) animations[CELL_FLIPS];
};

struct tileset {
    isobake_grid grid;
    struct tile **tiles; /* by id, with nulls in the gaps */
    size_t capacity;
    struct image *images;
    size_t image_count, image_capacity;
    struct animation_clock *clocks;
    unsigned clock_count;
    atomic_size_t bytes;
};

void tileset_finish(struct tileset *set);

/* A blank tile of cost 1 under an id from 1 to TILESET_MAX_ID, in place of any that had the id. */
struct tile *tileset_add(struct tileset *set, uint32_t id, struct fault *fault);

/* Takes over the image's pixels, even on failure, so that tiles can be cropped from it. */
bool tileset_adopt_image(struct tileset *set, struct image image, struct fault *fault);

/* The clock for frames of these durations. Null without memory. */
const struct animation_clock *tileset_clock(struct tileset *set, const uint32_t *durations_ms,
                                            uint32_t frame_count);

static inline struct tile *tileset_find(const struct tileset *set, uint32_t cell) {
    return (cell & CELL_ID_MASK) < set->capacity ? set->tiles[cell & CELL_ID_MASK] : NULL;
}

/* The art of a cell, made if need be. Its anchor is the bottom left corner of the cell's box.
 * Fails with `bad_request` if no tile has the id. */
const struct tile_animation *tileset_prepare(struct tileset *set, uint32_t cell,
                                             struct fault *fault);

/* The art of a cell that was prepared, as every cell of a sealed map is. */
static inline const struct tile_animation *tileset_animation(const struct tileset *set,
                                                             uint32_t cell) {
    return atomic_load_explicit(
        &set->tiles[cell & CELL_ID_MASK]->animations[cell >> CELL_FLIP_SHIFT],
        memory_order_acquire);
}
