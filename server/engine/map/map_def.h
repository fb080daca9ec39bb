/* The part of a map that edits never change: its shape, its tiles and its list of layers. A loader
 * fills it in; once it belongs to a sealed map it is immutable. */
#pragma once

#include "engine/map/tileset.h"

enum {
    MAP_MAX_LAYERS = 1024,
    MAP_MAX_TILE_SIZE = 4096,
    MAP_MAX_OFFSET = 1 << 24, /* of a layer, an object or a tile, in pixels */
    MAP_MAX_CELLS = 1 << 26,  /* in one layer */
    LAYER_NO_PARENT = -1,
};

/* Art at a fixed place: a tile object, or the picture of an image layer. */
struct decal {
    /* From map_def_keep_animation() or tileset_prepare(); not owned. */
    const struct tile_animation *animation;
    int64_t x, y;     /* the art's anchor in the world, with the layer's offset */
    uint32_t opacity; /* 0 to 255, on top of the layer's tint */

    uint32_t id, cell;      /* an object's own id, and the tile that it shows */
    isobake_point position; /* where an object stands on the grid */
    char *name;             /* on the heap, or null */
    struct properties properties;
};

enum layer_kind { LAYER_TILES, LAYER_OBJECTS, LAYER_IMAGE, LAYER_GROUP };

struct layer {
    enum layer_kind kind;
    char *name;
    int parent;   /* the index of its group, which comes earlier, or LAYER_NO_PARENT */
    bool visible; /* its own flag, whatever its groups say */
    struct properties properties;

    /* These include what its groups add. The tint is premultiplied by the opacity. */
    double offset_x, offset_y;
    uint32_t tint;

    struct decal *decals; /* in paint order */
    size_t decal_count, decal_capacity;
    int32_t repeat_w, repeat_h; /* the period of an image layer's decal; 0 where it has none */
    struct box *run_boxes;      /* made by sealing: the bounds of each DECAL_RUN decals */
};

/* Which rows or columns of a staggered map are shifted by half a tile. */
enum stagger { STAGGER_NONE, STAGGER_X_ODD, STAGGER_X_EVEN, STAGGER_Y_ODD, STAGGER_Y_EVEN };

struct map_def {
    atomic_uint references;
    isobake_grid grid; /* even in both directions on a staggered map */
    enum stagger stagger;
    struct box cells; /* the editor's columns and rows */
    bool infinite;    /* edits may go beyond `cells` */
    bool has_palette;
    struct box canvas;   /* the picture that the editor exports, in the world */
    uint32_t background; /* not premultiplied; 0 for none */
    struct properties properties;

    struct tileset tileset;
    struct layer *layers; /* in paint order */
    size_t layer_count, layer_capacity;
    struct tile_animation **animations;
    size_t animation_count, animation_capacity;
};

struct map_def *map_def_create(isobake_grid grid);
struct map_def *map_def_ref(struct map_def *def);
void map_def_unref(struct map_def *def);

/* A visible, untinted layer outside any group. The pointer lasts until the next one is added. */
struct layer *map_def_add_layer(struct map_def *def, enum layer_kind kind, const char *name,
                                struct fault *fault);

/* Adds an opaque, otherwise zeroed decal. The pointer lasts until the next one is added. Null
 * without memory. */
struct decal *layer_add_decal(struct layer *layer);

/* Takes ownership of an animation for decals to share, even on failure. Given null, it fails with
 * `no_memory`. */
bool map_def_keep_animation(struct map_def *def, struct tile_animation *animation,
                            struct fault *fault);

/* The editor's column and row to the grid and back. They differ only on a staggered map. */
isobake_tile map_def_cell_to_tile(const struct map_def *def, int32_t column, int32_t row);
isobake_tile map_def_tile_to_cell(const struct map_def *def, int32_t x, int32_t y);

/* What to add to an x in a staggered map's editor to get the world's. Their y is the same. */
int32_t map_def_stagger_shift(const struct map_def *def);

/* Whether an edit may go to this tile of the grid. */
bool map_def_contains(const struct map_def *def, int64_t x, int64_t y);

/* The smallest box of the grid around `cells`. */
struct box map_def_tile_bounds(const struct map_def *def);
