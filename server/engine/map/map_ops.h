/* The functions in which a stored map and a generated one differ. Any thread may call them.
 *
 * Both kinds keep blocks in their trees. They differ in what lies where a tree has no block: in a
 * stored map nothing, and in a generated one terrain that is made on demand from its `source`. */
#pragma once

#include "base/fault.h"
#include "engine/map/block_tree.h"
#include "geometry/terrain_internal.h"

struct draw_params;
struct map;

struct map_ops {
    bool is_generated;
    int overview_level;  /* the first level that is not painted from tiles */
    size_t source_bytes; /* the memory that the source takes */
    void (*ref_source)(void *source);
    void (*unref_source)(void *source);

    /* A cell, and the height of its top corner, where the tree has no block. Neither allocates. */
    uint32_t (*cell)(const struct map *map, int32_t x, int32_t y);
    int16_t (*height)(const struct map *map, int32_t x, int32_t y);
    /* A new reference to a whole block that the tree lacks. Null if there is none, or without
     * memory. */
    struct block *(*block)(const struct map *map, int32_t bx, int32_t by);
    /* Puts the source's block, if there is one, into a draft's tree so that it can be edited. */
    bool (*prepare_edit)(struct map *draft, int32_t bx, int32_t by, struct fault *fault);
    /* How low and high the source's blocks can reach, in pixels. False if there are none. */
    bool (*height_range)(const struct map *map, int32_t *lowest, int32_t *highest);

    /* These implement visible_bounds() and find_blocks_in_box(). */
    struct box (*bounds)(const struct map *map, const struct draw_params *params);
    void (*find_blocks)(const struct map *map, const struct draw_params *params, struct box box,
                        block_visitor *found, void *context);

    /* Identifies the pixels of the chunk that shows this box of the world at this level. */
    struct content_hash (*chunk_hash)(const struct map *map, const struct draw_params *params,
                                      struct box chunk, int level);
    /* The part of this level's picture that can change with the tiles in a box of the world. */
    struct box (*change_reach)(struct box changed, int level);

    /* The first step of every bake of a chunk. False if the chunk is to be painted from tiles
     * instead. It paints at least the box `wanted`. `scratch` and `pixels` are each as large as a
     * chunk. */
    bool (*paint_overview)(const struct map *map, const struct draw_params *params,
                           struct box chunk, int level, struct box wanted, uint32_t *scratch,
                           uint32_t *pixels);
    /* A new reference to a stored map that draws the same within the box. Null on failure. */
    struct map *(*stored_region)(const struct map *map, const struct draw_params *params,
                                 struct box box, struct fault *fault);
};

extern const struct map_ops stored_map_ops;
