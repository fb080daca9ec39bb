/* All the tiles that one map can use, by id.
 *
 * A loader fills the set on one thread. After that only images' pixels and tiles' `animations`
 * change: each is made when first needed and is published atomically, so any thread may use the
 * set. */
#pragma once

#include "engine/map/image_fit.h"
#include "engine/map/source_image.h"
#include "util/budget.h"

enum {
    CELL_FLIP_SHIFT = 29,
    CELL_FLIPS = 8,
    TILESET_MAX_ID = 1 << 22,
    TILESET_MAX_IMAGE_PIXELS = BUDGET(28), /* of the images that have been read */
    TILESET_MAX_ART_PIXELS = BUDGET(29),   /* of the tiles and frames in use, as drawn */
};

/* The pixels that a picture counts as against the limits. Each side counts as at least 32, since
 * thin art is mostly padding and masks. */
static inline size_t budget_pixels(int64_t w, int64_t h) {
    const int64_t least = 32;
    return (size_t)(max64(w, least) * max64(h, least));
}

struct tile {
    /* A palette tile has a colour. Any other is cut from one of the set's images. */
    uint32_t color;
    int32_t elevation;
    struct source_image *source;
    int32_t source_x, source_y;
    struct image image;     /* only the size; tile_read_image() gives the pixels */
    int32_t draw_w, draw_h; /* the box to scale the image into; 0 for its own size */
    /* From the cell's bottom left corner to the box's, before scaling. */
    int32_t offset_x, offset_y;
    bool keeps_aspect;
    uint8_t load_use; /* for the loader: the highest enum use that it has checked the tile for */
    bool is_missing;  /* its image is missing: `source` gives a marker, or fails with why */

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
    struct source_image *images;
    struct shared_set *shared; /* a reference to where maps share pixels and art, or null */
    struct animation_clock *clocks;
    unsigned clock_count;
    atomic_size_t bytes, art_bytes; /* the first includes the second, which maps may share */
    atomic_size_t image_pixels, art_pixels;
};

void tileset_finish(struct tileset *set);

/* A blank tile of cost 1 under an id from 1 to TILESET_MAX_ID, in place of any that had the id. */
struct tile *tileset_add(struct tileset *set, uint32_t id, struct fault *fault);

/* Takes over the image, so that tiles can be cut from it. */
void tileset_add_image(struct tileset *set, struct source_image *source);

/* The same for a reference to pixels that are at hand. Given null, it fails with `no_memory`. */
struct source_image *tileset_add_pixels(struct tileset *set, struct shared_image *pixels,
                                        struct fault *fault);

/* Each gives pixels that last as long as the set. The first call may read a file. */
bool tileset_read_image(struct tileset *set, struct source_image *source, struct image *image,
                        struct fault *fault);
bool tile_read_image(struct tileset *set, const struct tile *tile, struct image *image,
                     struct fault *fault);

static inline void tileset_count_art(struct tileset *set, size_t bytes) {
    set->bytes += bytes;
    set->art_bytes += bytes;
}

/* The clock for frames of these durations. Null without memory. */
const struct animation_clock *tileset_clock(struct tileset *set, const uint32_t *durations_ms,
                                            uint32_t frame_count);

static inline struct tile *tileset_find(const struct tileset *set, uint32_t cell) {
    return (cell & CELL_ID_MASK) < set->capacity ? set->tiles[cell & CELL_ID_MASK] : NULL;
}

static inline uint32_t tile_frame_count(const struct tile *tile) {
    return tile->clock ? tile->clock->frame_count : 1;
}

/* The tile whose image it shows in that frame. */
static inline struct tile *tile_frame(const struct tileset *set, const struct tile *tile,
                                      uint32_t frame) {
    struct tile *shown = tile->clock ? tileset_find(set, tile->frame_ids[frame]) : NULL;
    return shown ? shown : (struct tile *)tile;
}

/* The box that a tile of a layer fills, from the bottom left corner of its cell's. */
static inline struct object_transform tile_transform(const struct tile *tile, uint32_t cell) {
    return (struct object_transform){.cell = cell,
                                     .w = tile->draw_w ? tile->draw_w : tile->image.w,
                                     .h = tile->draw_h ? tile->draw_h : tile->image.h};
}

/* How a tile's image lies in such a box. */
static inline struct image_fit tile_fit(const struct tile *tile,
                                        const struct object_transform *box) {
    struct image_style style = {tile->offset_x, tile->offset_y, 0, 1, tile->keeps_aspect};
    return image_fit_of(&style, box, &tile->image);
}

/* The art of a cell, made if need be. Its anchor is the bottom left corner of the cell's box.
 * Fails with `bad_request` if no tile has the id, or with the reason why its image cannot be read.
 */
const struct tile_animation *tileset_prepare(struct tileset *set, uint32_t cell,
                                             struct fault *fault);

/* The art of a cell that was prepared, as every cell of a sealed map is. */
static inline const struct tile_animation *tileset_animation(const struct tileset *set,
                                                             uint32_t cell) {
    return atomic_load_explicit(
        &set->tiles[cell & CELL_ID_MASK]->animations[cell >> CELL_FLIP_SHIFT],
        memory_order_acquire);
}
