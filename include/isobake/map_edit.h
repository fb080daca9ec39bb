/* Making a map of tilesets and layers in memory, and changing its layers and objects.
 *
 * The rules of client.h hold here. In an array, every member must have the same `size`. Members
 * have the meanings that Tiled gives them. Each change makes all of its batch or none. */
#ifndef ISOBAKE_MAP_EDIT_H
#define ISOBAKE_MAP_EDIT_H

#include <isobake/map_data.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Cells */

/* Its size never changes. */
typedef struct isobake_fill {
    const char *layer;  /* The layer's name. Default: the first tile layer. */
    isobake_area cells; /* The rectangle to fill. Default, if both sides are 0: one cell. */
    uint32_t tile;      /* The tile, with its flip bits. 0 empties the cells. */
} isobake_fill;

typedef struct isobake_fill_edit {
    size_t size;               /* Set it to sizeof this struct. */
    const char *map;           /* The map's name. Required. */
    const isobake_fill *fills; /* An array of fills, which are made in order. */
    size_t fill_count;         /* The length of `fills`. */
    bool tiled_cells;          /* Count Tiled's columns and rows. Default: the grid's. */
    bool by_index;             /* Fills that name no layer use `layer_index`. */
    int32_t layer_index;       /* The place of the layer among those of the map, from 0. */
    int64_t if_revision;       /* Fail unless the map is at this revision. Default: any. */
} isobake_fill_edit;

/* Sets cells and rectangles on any number of layers, as for a door that is art and collision. */
ISOBAKE_API isobake_status isobake_fill_tiles(isobake_client *client, const isobake_fill_edit *edit,
                                              int64_t *revision, isobake_ticket *ticket);

/* Objects */

/* Flags for `even_if_zero`. */
#define ISOBAKE_OBJECT_POSITION 1u /* x and y */
#define ISOBAKE_OBJECT_SIDES 2u    /* w and d */
#define ISOBAKE_OBJECT_ROTATION 4u
#define ISOBAKE_OBJECT_OPACITY 8u
#define ISOBAKE_OBJECT_HIDDEN 16u

/* An object to add or change, with the meanings of isobake_object. A member that is null or 0 keeps
 * the object's value, or for a new object the default. A pair such as `x` and `y` is kept only if
 * both are 0. isobake_put_objects() needs a position or points for a new object. */
typedef struct isobake_object_def {
    size_t size;                   /* Set it to sizeof this struct. */
    int64_t id;                    /* Required in isobake_put_objects(). See `next_object_id`. */
    const char *name;              /* Default: empty. */
    const char *class_name;        /* Default: empty. */
    const char *layer;             /* Default: the first object layer. */
    isobake_shape shape;           /* Default: what its other members imply, or else a point. */
    double x, y;                   /* Its position on the grid, in tiles. */
    double w, d;                   /* Its sides along x and y, in tiles. */
    const isobake_point *points;   /* A polygon's or polyline's points on the grid, in tiles. */
    size_t point_count;            /* The length of `points`. */
    double rotation;               /* Degrees clockwise on the screen. */
    uint32_t tile;                 /* The tile to show, with flip bits. */
    bool hidden;                   /* Default: visible. */
    double image_w, image_h;       /* A tile object's size in pixels. Default: its tile's. */
    double opacity;                /* A tile object's opacity, up to 1. Default: 1. */
    const char *text;              /* A text object's text. */
    isobake_properties properties; /* Properties to add to the object, or to replace. */
    uint64_t even_if_zero;         /* Flags of the members that are set although they are 0. */
} isobake_object_def;

typedef struct isobake_object_edit {
    size_t size;                       /* Set it to sizeof this struct. */
    const char *map;                   /* The map's name. Required. */
    const isobake_object_def *objects; /* One with a known id changes that object. */
    size_t object_count;               /* The length of `objects`. */
    int64_t if_revision;               /* Fail unless the map is at this revision. Default: any. */
} isobake_object_edit;

/* Adds objects, or changes those whose ids the map has. */
ISOBAKE_API isobake_status isobake_put_objects(isobake_client *client,
                                               const isobake_object_edit *edit, int64_t *revision,
                                               isobake_ticket *ticket);

/* Removes objects. An id that the map has never had is an error. */
ISOBAKE_API isobake_status isobake_drop_objects(isobake_client *client, const char *map,
                                                const int64_t *ids, size_t count, int64_t *revision,
                                                isobake_ticket *ticket);

/* Tilesets */

/* Its size never changes. */
typedef struct isobake_tile_frame {
    uint32_t id;         /* The tile to show, from 0 within the tileset. */
    int32_t duration_ms; /* How long it shows, in milliseconds. */
} isobake_tile_frame;

/* What one tile of a tileset has beyond its part of the tileset's image. */
typedef struct isobake_tile_def {
    size_t size;                         /* Set it to sizeof this struct. */
    uint32_t id;                         /* From 0 within the tileset. */
    isobake_bytes image;                 /* Its own image file, if the tileset has no image. */
    const char *class_name;              /* Default: none. */
    isobake_properties properties;       /* Default: none. */
    const isobake_tile_frame *animation; /* Default: none. */
    size_t frame_count;                  /* The length of `animation`. */
    const isobake_object_def *shapes;    /* Collision shapes, in pixels of the tile's image. */
    size_t shape_count;                  /* The length of `shapes`. */
} isobake_tile_def;

typedef struct isobake_tileset {
    size_t size;      /* Set it to sizeof this struct. */
    const char *name; /* Required in isobake_put_tileset(), and with `shared`. */
    /* The map's id for its first tile. Required, except in the map's first tileset, where the
     * default is 1. */
    uint32_t first_tile;
    bool shared; /* Use the isobake_put_tileset() of this name, and ignore the rest. */

    isobake_bytes image;           /* A PNG or JPEG file to cut into tiles. */
    int32_t tile_w, tile_h;        /* A tile's size in pixels. */
    int32_t margin, spacing;       /* Pixels around and between the tiles. Default: 0. */
    int32_t offset_x, offset_y;    /* Pixels by which its tiles are drawn shifted. Default: 0. */
    const char *transparent_color; /* "#rrggbb". Default: none. */
    const char *object_alignment;  /* Tiled's word, such as "bottom". Default: unspecified. */
    bool scale_to_grid;            /* Draw tiles at the map's tile size. Default: their own. */
    bool keep_aspect;              /* Fit a scaled tile. Default: stretch it. */
    const char *class_name;        /* Default: none. */
    isobake_properties properties; /* Default: none. */
    const isobake_tile_def *tiles; /* Only the tiles that have something to add. */
    size_t tile_count;             /* The length of `tiles`. */
} isobake_tileset;

/* Sends a tileset once, for many maps to use. Maps that were made before keep the one they had. */
ISOBAKE_API isobake_status isobake_put_tileset(isobake_client *client,
                                               const isobake_tileset *tileset,
                                               isobake_ticket *ticket);
/* Removes a shared tileset. Maps that use it do not change, and an unknown name is no error. */
ISOBAKE_API isobake_status isobake_drop_tileset(isobake_client *client, const char *name,
                                                isobake_ticket *ticket);

/* Maps */

typedef struct isobake_layer_def {
    size_t size;             /* Set it to sizeof this struct. */
    const char *name;        /* Default: empty. */
    isobake_layer_kind kind; /* Which of the next members are read. Default: a tile layer. */

    const uint32_t *tiles;                  /* The map's `width` * `height` cells, row by row. */
    const isobake_object_def *objects;      /* An object layer's objects. */
    size_t object_count;                    /* The length of `objects`. */
    isobake_bytes image;                    /* An image layer's PNG or JPEG file. */
    bool repeat_x, repeat_y;                /* Repeat that image. Default: draw it once. */
    const char *transparent_color;          /* That image's "#rrggbb" to omit. Default: none. */
    const struct isobake_layer_def *layers; /* A group's layers. */
    size_t layer_count;                     /* The length of `layers`. */

    bool hidden;                   /* Default: visible. */
    bool sorted;                   /* Sort it with the sprites. Default: bake it. */
    bool in_index_order;           /* Draw objects in their order. Default: from the top down. */
    double opacity;                /* Up to 1, or ISOBAKE_ZERO. Default: 1. */
    const char *tint;              /* "#rrggbb" or "#rrggbbaa". Default: none. */
    double offset_x, offset_y;     /* Pixels by which it is drawn shifted. Default: 0. */
    const char *class_name;        /* Default: none. */
    isobake_properties properties; /* Default: none. */
} isobake_layer_def;

typedef struct isobake_layered_map {
    size_t size;                     /* Set it to sizeof this struct. */
    const char *name;                /* From 1 to 255 bytes of UTF-8. Required. */
    int32_t width, height;           /* The size in Tiled's columns and rows. Required. */
    isobake_grid grid;               /* A tile's size in world pixels. Default: 64 by 32. */
    const isobake_tileset *tilesets; /* An array of tilesets. Required. */
    size_t tileset_count;            /* The length of `tilesets`. */
    const isobake_layer_def *layers; /* An array of layers in paint order. Required. */
    size_t layer_count;              /* The length of `layers`. */
    isobake_stagger stagger;         /* Default: not staggered. */
    bool infinite;                   /* Edits may go beyond its size. Default: they may not. */
    const char *background;          /* "#rrggbb" or "#rrggbbaa". Default: none. */
    const char *class_name;          /* Default: none. */
    isobake_properties properties;   /* Default: none. */
    int64_t if_revision;             /* Fail unless the map is at this revision. Default: any. */
} isobake_layered_map;

/* Replaces any map of the same name. It is drawn as the same map from a Tiled file would be. */
ISOBAKE_API isobake_status isobake_put_layered_map(isobake_client *client,
                                                   const isobake_layered_map *map,
                                                   int64_t *revision, isobake_ticket *ticket);

#ifdef __cplusplus
}
#endif
#endif
