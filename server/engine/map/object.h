/* An object of an object layer, or one of a tile's collision shapes. It is immutable once it is in
 * a list or a tileset, and versions of a map share it. */
#pragma once

#include "engine/map/properties.h"
#include "engine/map/shape.h"
#include "engine/map/tile_animation.h"

enum { OBJECT_MAX_POINTS = 1 << 16 };

/* Where a tile object stands, in the editor's pixels, and how it is stretched and turned. */
struct object_transform {
    uint32_t cell;
    double x, y, w, h, degrees;
};

/* Objects with equal transforms share art. Here the transform's position is relative to the art's
 * anchor. */
struct object_art {
    struct object_transform transform;
    atomic_uint references;
    struct tile_animation *animation;
};

struct map_object {
    atomic_uint references;
    uint32_t id;
    char *name, *class_name; /* null for none, as for every name of a map */
    struct shape shape;
    uint32_t cell; /* the tile that a SHAPE_TILE shows; else 0 */
    bool visible;
    double opacity;
    struct properties properties; /* with its template's, but not its tile's */

    char *text;                   /* of a SHAPE_TEXT */
    struct properties text_style; /* its font and so on, under Tiled's names */

    /* From plan_object(), for a visible tile object. */
    struct object_art *art;
    int64_t art_x, art_y;   /* the art's anchor in the world, with the layer's offset */
    isobake_point position; /* on the grid, without that offset */
};

/* A new object is a visible, opaque rectangle of no size. A copy has no art. Both give null without
 * memory. */
struct map_object *object_create(void);
struct map_object *object_copy(const struct map_object *object);

struct map_object *object_ref(struct map_object *object);
void object_unref(struct map_object *object);

/* The object's memory, without its art. */
size_t object_bytes(const struct map_object *object);

struct object_art *object_art_ref(struct object_art *art);
void object_art_unref(struct object_art *art);
