/* Finds what a layer draws in a box of the world, in paint order. */
#pragma once

#include "engine/map/placement.h"

struct layer_walk {
    const struct map *map;
    size_t layer;
    struct cell_layout layout;
    struct extent area;
    struct box overhang; /* of the blocks in the area, and no others */
    unsigned features;   /* the NODE_HAS_ flags of the same blocks */
};

typedef void layer_walk_visitor(const struct placed_art *placed, void *context);

struct layer_walk layer_walk_prepare(const struct map *map, size_t layer, struct box box);

/* Visits all that has ink in the box, and perhaps a little that only comes close. */
void layer_walk_forward(const struct layer_walk *walk, layer_walk_visitor *visit, void *context);

/* Visits the cells whose backdrop may show, in the order for painting those: nearest first, so that
 * the walls between two sunken tiles end up under the real wall behind them. */
void layer_walk_backdrops(const struct layer_walk *walk, layer_walk_visitor *visit, void *context);
