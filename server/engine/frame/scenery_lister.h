/* Makes the lists of scenery and of terrain from one version of a map. Any thread. */
#pragma once

#include "engine/frame/scenery_parts.h"
#include "engine/map/overlay.h"
#include "engine/raster/bake.h"
#include "scene/scenery_list.h"

enum { LISTER_MEMOS = 1024 };

/* Set the members up to `blocking_layer`, and zero the rest. */
struct scenery_lister {
    struct scenery_parts *parts;
    const struct map *map;
    const struct draw_params *ground; /* the layers that are baked */
    struct layer_set sorted;
    bool lists_baked;
    size_t blocking_layer; /* the layer that casts shadows; past the last layer for none */

    struct scenery_list list;
    size_t animation_capacity, frame_capacity, item_capacity;
    struct lister_memo *memos;
    struct overlay *overlay;
    struct box chunk;
    enum scenery_section section;
    size_t layer;
    int square;
    bool failed;
};

void scenery_lister_finish(struct scenery_lister *lister);

/* Each adds a list and its images to the parts, and gives its stamp, which is 0 if it is empty. */
bool list_chunk_scenery(struct scenery_lister *lister, struct chunk_key key, uint64_t *stamp);

/* Lists one tile's art, with its anchor at the origin. The list is empty if the map has no such
 * tile. */
bool list_tile_art(struct scenery_lister *lister, uint32_t cell, uint64_t *stamp);

bool list_terrain_block(struct scenery_lister *lister, isobake_tile block, uint64_t *stamp);

/* A quick upper estimate of how many tiles and objects the layers have in a box of the world. A
 * sparse layer counts as a share of its cells there, since listing must look at them all. */
size_t estimate_scenery(const struct map *map, const struct layer_set *layers, struct box box);
