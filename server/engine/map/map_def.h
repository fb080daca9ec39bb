/* The part of a map that edits never change: its shape, its tiles and its list of layers. "The
 * editor", here and elsewhere, is Tiled. A loader fills it in; once it belongs to a sealed map it
 * is immutable. */
#pragma once

#include "engine/map/tileset.h"

enum {
    MAP_MAX_LAYERS = 1024,
    MAP_MAX_TILE_SIZE = 4096,
    MAP_MAX_WARNINGS = 100,
    MAP_MAX_CELLS = 1 << 26, /* in one layer */
    LAYER_NO_PARENT = -1,
};

/* One of the editor's tilesets. Its tiles are in the map's own tileset, from `first_id` on. */
struct editor_tileset {
    uint32_t first_id, end_id;
    char *name, *class_name;
    struct properties properties;

    struct source_image *sheet; /* null for a collection of images, or if it is missing */
    int32_t tile_w, tile_h, margin, spacing;
    int32_t offset_x, offset_y;
    double align_x, align_y; /* the point of an object that its position names, from 0 to 1 */
    bool fits_grid, keeps_aspect;
    isobake_grid shape_grid; /* on which its collision shapes lie; zero if they are not projected */
};

/* What the editor shows for a layer itself, without its groups. Only saving needs it. */
struct layer_settings {
    double offset_x, offset_y, opacity, parallax_x, parallax_y;
    uint32_t tint; /* not premultiplied */
    char *blend_mode;
};

struct layer_picture {
    struct image image;
    const struct tile_animation *animation; /* from map_def_keep_animation(); null without one */
    int64_t x, y;                           /* its anchor in the world */
};

enum layer_kind { LAYER_TILES, LAYER_OBJECTS, LAYER_IMAGE, LAYER_GROUP };

struct layer {
    enum layer_kind kind;
    char *name, *class_name; /* the name is never null */
    int parent;              /* the index of its group, which comes earlier, or LAYER_NO_PARENT */
    bool visible;            /* its own flag, whatever its groups say */
    struct properties properties;
    struct layer_settings own;

    /* The offset and the tint include those of its groups. The tint is premultiplied by the
     * opacity. */
    double offset_x, offset_y;
    uint32_t tint;

    bool is_lowered;              /* its cells lie half a pixel lower; see tiled/cells.c */
    bool draws_in_file_order;     /* its objects are drawn in the file's order, not top down */
    struct layer_picture picture; /* of an image layer */
    int32_t repeat_w, repeat_h;   /* the period of that picture; 0 where it has none */
};

/* Which rows or columns of a staggered map are shifted by half a tile. */
enum stagger {
    STAGGER_NONE,
    STAGGER_X_ODD,
    STAGGER_X_EVEN,
    STAGGER_Y_ODD,
    STAGGER_Y_EVEN,
    /* Only for a map that is used as an image: it lies like a staggered one without its shifted
     * rows. */
    STAGGER_ORTHOGONAL,
};

/* Something in a map's files that is missing, unusable or not drawn. */
struct map_warning {
    const char *kind; /* static */
    char *message;
};

struct map_def {
    atomic_uint references;
    isobake_grid grid; /* even in both directions on a staggered map */
    enum stagger stagger;
    struct box cells; /* the editor's columns and rows */
    bool infinite;    /* edits may go beyond `cells` */
    bool has_palette;
    struct box canvas;   /* the picture that the editor exports, in the world */
    uint32_t background; /* not premultiplied; 0 for none */
    char *class_name;
    struct properties properties;

    /* The tile size and the size in cells that its file states, and the editor's x of the world's
     * origin. */
    isobake_grid editor_grid;
    int32_t editor_width, editor_height, editor_origin;

    struct tileset tileset;
    struct editor_tileset *editor_tilesets; /* by rising id; a palette map has none */
    size_t editor_tileset_count, editor_tileset_capacity;
    struct layer *layers; /* in paint order */
    size_t layer_count, layer_capacity;
    struct tile_animation **animations;
    size_t animation_count, animation_capacity;

    size_t data_bytes; /* of all its names, properties and collision shapes */

    struct map_warning *warnings; /* the first MAP_MAX_WARNINGS */
    size_t warning_count, warning_capacity, warnings_omitted;
};

struct map_def *map_def_create(isobake_grid grid);
struct map_def *map_def_ref(struct map_def *def);
void map_def_unref(struct map_def *def);

/* A visible, untinted layer outside any group. The pointer lasts until the next one is added. */
struct layer *map_def_add_layer(struct map_def *def, enum layer_kind kind, const char *name,
                                struct fault *fault);

/* Sets `data_bytes`, once the rest is filled in. */
void map_def_count_data(struct map_def *def);

/* Keeps a copy of the message. False if it was only counted as omitted. */
bool map_def_add_warning(struct map_def *def, const char *kind, const char *message);

/* The editor's tileset that holds the tile of a cell, which must exist. */
const struct editor_tileset *map_def_tileset_of(const struct map_def *def, uint32_t cell);

/* Takes ownership of the art of an image layer, even on failure. Given null, it fails with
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

/* The smallest box of the grid around a box of the editor's cells, and around the map's own. */
struct box map_def_bounds_of_cells(const struct map_def *def, struct box cells);

static inline struct box map_def_tile_bounds(const struct map_def *def) {
    return map_def_bounds_of_cells(def, def->cells);
}
