/* What an object layer or an image layer holds. A sealed list is immutable, and versions of a map
 * share it until an edit changes that layer. */
#pragma once

#include "engine/map/decal_index.h"
#include "engine/map/map_def.h"

/* Art at a fixed place: a tile object, or the picture of an image layer. */
struct decal {
    const struct tile_animation *animation;
    int64_t x, y;     /* the art's anchor in the world, with the layer's offset */
    uint32_t opacity; /* 0 to 255, on top of the layer's tint */

    /* The rest is zero for an image layer. */
    uint32_t cell;
    isobake_point position; /* where the object stands on the grid */
    const struct map_object *object;
};

struct object_list {
    atomic_uint references;
    struct map_object **objects; /* in the file's order, hidden ones too */
    size_t count, capacity;

    /* Sealing makes the rest. */
    struct decal *decals; /* in paint order */
    size_t decal_count;
    struct decal_index *index;
    size_t bytes, data_bytes; /* with and without art */
    size_t art_bytes;
};

/* Null without memory. */
struct object_list *object_list_create(void);
struct object_list *object_list_ref(struct object_list *list);
void object_list_unref(struct object_list *list);

/* Takes its own reference to the object. Both give false without memory. */
bool object_list_add(struct object_list *list, struct map_object *object);
bool object_list_seal(struct object_list *list, const struct layer *layer);

/* All that a decal can cover, with its repeats. */
struct box decal_box(const struct layer *layer, const struct decal *decal);
