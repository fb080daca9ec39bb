/* One version of a map.
 *
 * A sealed map never changes, so any thread that holds a reference may read it. To edit, take a
 * draft, which shares every block until it writes to one, and seal that. A draft that fails is
 * simply dropped: nothing is ever half changed. */
#pragma once

#include "engine/map/change_list.h"
#include "engine/map/map_ops.h"
#include "engine/map/object_list.h"

struct map {
    atomic_uint references;
    struct map_def *def;
    const struct map_ops *ops;
    void *source;                 /* private to `ops`, and shared by all versions */
    uint32_t least_cost;          /* of any walkable tile ever set in it; 0 before any */
    bool drafted;                 /* it was made by map_draft() from an earlier version */
    bool differs;                 /* it differs from that earlier version in some way */
    struct change_list changed;   /* the world pixels that may differ from that version */
    uint32_t next_object_id;      /* above the id of every object that it has had */
    struct object_list **objects; /* one for each layer, or null; see map_objects() */
    struct block_tree trees[];    /* one for each layer; only tile layers fill theirs */
};

/* A draft with no tiles. Takes over the reference to a finished definition, even on failure. */
struct map *map_create(struct map_def *def, struct fault *fault);
struct map *map_draft(const struct map *map, struct fault *fault);

static inline struct map *map_ref(struct map *map) {
    atomic_fetch_add(&map->references, 1);
    return map;
}

void map_unref(struct map *map);

/* Writes to a draft, at a tile of the grid within GRID_LIMIT. Fails with `bad_request` if no tile
 * has the cell's id. It is fastest along a row. */
bool map_set_cell(struct map *draft, size_t layer, int32_t x, int32_t y, uint32_t cell,
                  struct fault *fault);

/* Raises the top corner of tile (x, y) of a palette map to `height` world pixels. */
bool map_set_height(struct map *draft, int32_t x, int32_t y, int16_t height, struct fault *fault);

/* Seals the list and makes it the layer's. It takes over the reference, even on failure. */
bool map_set_objects(struct map *draft, size_t layer, struct object_list *list,
                     struct fault *fault);

/* A layer's objects and decals, which last as long as this version of the map. Never null. */
static inline const struct object_list *map_objects(const struct map *map, size_t layer) {
    static const struct object_list empty;
    return map->objects[layer] ? map->objects[layer] : &empty;
}

void map_seal(struct map *draft);

/* Seals a block that is in no tree, as if it belonged to layer 0. */
void map_seal_block(const struct map *map, struct block *block);

/* On a generated map, each may take a sample of the noise. Neither allocates. */
uint32_t map_cell(const struct map *map, size_t layer, int32_t x, int32_t y);
int16_t map_height(const struct map *map, int32_t x, int32_t y);
size_t map_bytes(const struct map *map);

/* The part of map_bytes() that is images and art, which maps may share. */
size_t map_art_bytes(const struct map *map);

/* Whether its cells are made on demand, which is too slow for the frame thread. */
static inline bool map_is_generated(const struct map *map) {
    return map->ops->is_generated;
}
