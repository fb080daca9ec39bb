/* Where in the world a cell or a decal is drawn, and which pixels it reaches. */
#pragma once

#include "base/hash.h"
#include "engine/map/map.h"
#include "engine/map/palette_art.h"
#include "util/inline.h"

#include <math.h>

/* What one layer needs to place its cells. */
struct cell_layout {
    const struct tileset *tileset;
    isobake_grid grid;
    /* The layer's offset in half pixels, plus the half that turns flooring into rounding. */
    int64_t bias_x, bias_y;
};

/* A cell or a decal at its position in the world. */
struct placed_art {
    const struct tile_animation *animation;
    int64_t x, y; /* the anchor */
    uint32_t opacity;

    /* For a cell of a tile layer only. */
    isobake_tile tile;
    uint32_t cell;
    struct facet facet; /* the slope above the anchor: zero where the ground is level */
    bool sloped;        /* then the tile is drawn from its facet, not from its art */
};

static inline struct cell_layout cell_layout_of(const struct map_def *def, size_t layer) {
    return (struct cell_layout){
        &def->tileset, def->grid, (int64_t)floor(2 * def->layers[layer].offset_x + 1),
        (int64_t)floor(2 * def->layers[layer].offset_y + 1) + def->layers[layer].is_lowered};
}

/* A layer that is moved up the screen is a floor, this many whole pixels above the ground. */
static inline int32_t layer_elevation(const struct layer *layer) {
    return (int32_t)-floor(layer->offset_y + 0.5);
}

/* The bottom left corner of a cell's box on flat ground. */
static inline int64_t anchor_x(const struct cell_layout *layout, int64_t x_minus_y) {
    return ((x_minus_y - 1) * layout->grid.tile_w + layout->bias_x) >> 1;
}

static inline int64_t anchor_y(const struct cell_layout *layout, int64_t x_plus_y) {
    return ((x_plus_y + 2) * layout->grid.tile_h + layout->bias_y) >> 1;
}

/* The inverse: the ranges of x - y and of x + y whose anchors lie in a box of the world. */
static inline struct box cells_anchored_in(const struct cell_layout *layout, struct box box) {
    int64_t tw = layout->grid.tile_w, th = layout->grid.tile_h;
    return (struct box){ceil_div(2 * box.x0 - layout->bias_x, tw) + 1,
                        ceil_div(2 * box.y0 - layout->bias_y, th) - 2,
                        ceil_div(2 * box.x1 - layout->bias_x, tw) + 1,
                        ceil_div(2 * box.y1 - layout->bias_y, th) - 2};
}

static inline struct facet block_facet(const struct block *block, int32_t x, int32_t y) {
    if (!block->heights)
        return (struct facet){0};
    const int16_t *top =
        &block->heights[(y & (BLOCK_SIZE - 1)) * (BLOCK_SIZE + 1) + (x & (BLOCK_SIZE - 1))];
    return (struct facet){top[0], top[1], top[BLOCK_SIZE + 2], top[BLOCK_SIZE + 1]};
}

/* The art of a cell in the row of the screen with this x + y. */
static inline const struct tile_animation *cell_animation(const struct cell_layout *layout,
                                                          uint32_t cell, int64_t x_plus_y) {
    const struct tile_animation *animation = tileset_animation(layout->tileset, cell);
    bool was_rounded = animation->between_rows && !((x_plus_y + layout->bias_y) & 1);
    return was_rounded ? animation->between_rows : animation;
}

/* Places tile (x, y) of the grid, which `block` holds. False if the cell is empty. */
ALWAYS_INLINE bool place_cell(const struct cell_layout *layout, const struct block *block,
                              int32_t x, int32_t y, struct placed_art *placed) {
    uint32_t cell = block->cells[block_cell_index(x, y)];
    if (!cell)
        return false;
    struct facet facet = block_facet(block, x, y);
    bool sloped = !facet_is_level(facet);
    *placed = (struct placed_art){.animation = cell_animation(layout, cell, (int64_t)x + y),
                                  .x = anchor_x(layout, (int64_t)x - y),
                                  .y = anchor_y(layout, (int64_t)x + y) - (sloped ? 0 : facet.top),
                                  .opacity = 255,
                                  .tile = {x, y},
                                  .cell = cell,
                                  .facet = sloped ? facet : (struct facet){0},
                                  .sloped = sloped};
    return true;
}

static inline struct extent placed_extent(const struct cell_layout *layout,
                                          const struct placed_art *placed) {
    if (!placed->sloped)
        return extent_moved(layout->grid, &placed->animation->extent, placed->x, placed->y);
    struct extent extent = palette_art_extent(
        layout->grid, tileset_find(layout->tileset, placed->cell), placed->facet);
    return extent_moved(layout->grid, &extent, placed->x, placed->y);
}

/* Exact to the pixel. */
static inline bool placed_has_ink_in(const struct cell_layout *layout,
                                     const struct placed_art *placed, struct box box) {
    box = box_moved(box, -placed->x, -placed->y);
    if (placed->sloped)
        return palette_art_has_ink_in(layout->grid, tileset_find(layout->tileset, placed->cell),
                                      placed->facet, box);
    struct box reach = placed->animation->extent.box;
    return box_meets(reach, box) &&
           (box_encloses(box, reach) || tile_animation_has_ink_in(placed->animation, box));
}

/* A hash of all that decides its pixels, apart from its layer's settings. */
static inline struct content_hash placed_hash(const struct placed_art *placed) {
    uint64_t tile = (uint64_t)(uint32_t)placed->tile.x << 32 | (uint32_t)placed->tile.y;
    uint64_t hash = hash_with(hash_with(placed->animation->hash, tile), (uint64_t)placed->y);
    if (placed->sloped) {
        const struct facet *facet = &placed->facet;
        hash = hash_with(hash, (uint64_t)(uint16_t)facet->top << 48 |
                                   (uint64_t)(uint16_t)facet->right << 32 |
                                   (uint64_t)(uint16_t)facet->bottom << 16 | (uint16_t)facet->left);
    }
    return (struct content_hash){hash, placed->animation->clock ? placed->animation->clock->bit : 0,
                                 1};
}
