/* Reading what a served map holds: its layers, cells, tiles and objects. The rules of client.h
 * hold.
 *
 * A result that is handed out by pointer belongs to the caller, with all that it points to, and
 * outlives the client. Its strings are never null unless they say so. */

/* This include is outside the guard, since client.h ends by including headers that need all of this
 * one. */
#include <isobake/client.h>

#ifndef ISOBAKE_MAP_DATA_H
#define ISOBAKE_MAP_DATA_H

#include <isobake/properties.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Frees a result that belongs to the caller. Accepts null. Any thread may call it. */
ISOBAKE_API void isobake_free(const void *result);

/* The daemon */

typedef struct isobake_daemon_info {
    const char *version;     /* Such as "0.1.0". */
    bool read_only;          /* It refuses every change. */
    const char *const *maps; /* An array of the names of its maps. */
    size_t map_count;        /* The length of that array. */
} isobake_daemon_info;

/* Asks the daemon for its version and its maps. */
ISOBAKE_API isobake_status isobake_hello(isobake_client *client, const isobake_daemon_info **info,
                                         isobake_ticket *ticket);

/* A map */

/* Which columns (X) or rows (Y) of a staggered map are shifted. */
typedef enum isobake_stagger {
    ISOBAKE_NOT_STAGGERED = 0,
    ISOBAKE_STAGGER_X_ODD = 1,
    ISOBAKE_STAGGER_X_EVEN = 2,
    ISOBAKE_STAGGER_Y_ODD = 3,
    ISOBAKE_STAGGER_Y_EVEN = 4,
} isobake_stagger;

/* The values never change, and later releases may add more. */
typedef enum isobake_layer_kind {
    ISOBAKE_TILE_LAYER = 0,
    ISOBAKE_OBJECT_LAYER = 1,
    ISOBAKE_IMAGE_LAYER = 2,
    ISOBAKE_GROUP_LAYER = 3,
    ISOBAKE_OTHER_LAYER = 4, /* a kind that this library does not know */
} isobake_layer_kind;

typedef struct isobake_layer {
    const struct isobake_layer *next;   /* The next in paint order, or null. */
    const struct isobake_layer *parent; /* Its group, or null. */
    const char *name;                   /* Its name, which need not be unique. */
    const char *class_name;             /* Tiled's class, or empty. */
    isobake_layer_kind kind;            /* What it holds. */
    bool visible;                       /* It is drawn unless a view hides it. */
    bool own_visible;                   /* Its own flag, whatever its groups say. */
    bool sorted;                        /* It is sorted with the sprites, and not baked. */
    isobake_properties properties;      /* Its custom properties. */
} isobake_layer;

/* Something that a map's file has and the daemon does not draw as Tiled would. */
typedef struct isobake_map_warning {
    const struct isobake_map_warning *next; /* The next, or null. */
    const char *kind;                       /* A stable word for the kind of problem. */
    const char *message;                    /* A sentence that names the cause. */
} isobake_map_warning;

typedef struct isobake_map_details {
    int64_t revision;              /* Rises with every change to the map. */
    int64_t load_revision;         /* The revision of its last put or load, which discards edits. */
    isobake_grid grid;             /* A tile's size in world pixels. */
    int32_t width, height;         /* The size in Tiled's columns and rows. */
    isobake_rect bounds;           /* Around the visible art, in world pixels. */
    isobake_area tile_bounds;      /* Around the cells, on the grid. */
    isobake_stagger stagger;       /* How Tiled lays out its cells. */
    bool infinite;                 /* Edits may go beyond its size. */
    bool endless;                  /* It is generated and has no edge. */
    bool animated;                 /* Some of its tiles are animated. */
    const char *class_name;        /* Tiled's class, or empty. */
    const char *background;        /* "#rrggbb", "#rrggbbaa", or empty. */
    isobake_properties properties; /* Its custom properties. */
    const isobake_layer *layers;   /* A linked list in paint order, or null. */
    size_t layer_count;            /* The length of that list. */
    const isobake_palette_entry *palette; /* An array of a palette map's entries, or null. */
    size_t palette_count;                 /* The length of that array. */
    int64_t sprite_count;                 /* How many sprites clients have put on it. */
    int64_t next_object_id;               /* Above the id of every object that it has had. */
    const isobake_map_warning *warnings;  /* A linked list from its last load, or null. */
    int64_t warnings_omitted;             /* How many warnings that list leaves out. */
    const char *reload_error;             /* Why its changed file did not load, or empty. */
} isobake_map_details;

/* All that the daemon says of a map. isobake_describe() gives a part, and allocates nothing. */
ISOBAKE_API isobake_status isobake_describe_map(isobake_client *client, const char *map,
                                                const isobake_map_details **details,
                                                isobake_ticket *ticket);

/* Cells */

/* The bits of a cell's value, as in Tiled. */
#define ISOBAKE_TILE_ID_MASK 0x0fffffffu
#define ISOBAKE_TILE_FLIP_X 0x80000000u
#define ISOBAKE_TILE_FLIP_Y 0x40000000u
#define ISOBAKE_TILE_TRANSPOSE 0x20000000u

typedef struct isobake_tiles {
    /* The caller sets these. */
    size_t size;         /* Set it to sizeof this struct. */
    const char *layer;   /* The layer's name. Default: the first tile layer. */
    isobake_area cells;  /* The cells to read. */
    uint32_t *tiles;     /* The caller's room for their tiles, row by row, with flip bits. */
    bool tiled_cells;    /* `cells` counts Tiled's columns and rows. Default: the grid's. */
    bool by_index;       /* Use `layer_index`, as where two layers have one name. */
    int32_t layer_index; /* The place of the layer among those of the map, from 0. */

    int64_t revision; /* Written by the call: the revision of the map that was read. */
} isobake_tiles;

/* Fills the caller's `tiles->tiles`, which must hold `cells.w` * `cells.h` values. */
ISOBAKE_API isobake_status isobake_get_tiles(isobake_client *client, const char *map,
                                             isobake_tiles *tiles, isobake_ticket *ticket);

/* Objects */

/* The values never change, and later releases may add more. */
typedef enum isobake_shape {
    ISOBAKE_SHAPE_UNSET = 0, /* in a result, a shape that this library does not know */
    ISOBAKE_SHAPE_RECTANGLE = 1,
    ISOBAKE_SHAPE_ELLIPSE = 2,
    ISOBAKE_SHAPE_CAPSULE = 3,
    ISOBAKE_SHAPE_TEXT = 4,
    ISOBAKE_SHAPE_POINT = 5,
    ISOBAKE_SHAPE_POLYGON = 6,
    ISOBAKE_SHAPE_POLYLINE = 7,
    ISOBAKE_SHAPE_TILE = 8,
} isobake_shape;

/* Places and sizes are in tiles of the grid, and include the layer's offset. A rectangle, ellipse,
 * capsule or text has bounds: the smallest rectangle of the grid around it. */
typedef struct isobake_object {
    const struct isobake_object *next; /* The next in the file's order, or null. */
    int64_t id;                        /* Unique within its map. */
    const char *name;                  /* Its name, or empty. */
    const char *class_name;            /* Tiled's class or type, or its tile's, or empty. */
    const char *layer;                 /* Its layer's name. Empty for a tile's shape. */
    isobake_shape shape;               /* What the next members describe. */
    double x, y;                       /* Its position, or the back corner of its bounds. */
    double w, d;                       /* The sides of its bounds, or 0 if it has none. */
    const isobake_point *points;       /* Its points, or its corners if slanted; or null. */
    size_t point_count;                /* The length of that array. */
    double rotation;                   /* Degrees clockwise, applied to the above already. */
    isobake_tile cell;                 /* Where it is or stands, as `tiled_cells` asks. */
    uint32_t tile;                     /* The tile that it shows, with flip bits, or 0. */
    bool visible;                      /* Its own flag, whatever its layer's says. */
    double image_w, image_h;           /* A tile object's size in pixels. */
    double opacity;                    /* A tile object's opacity, from 0 to 1. */
    const char *text;                  /* A text object's text, or empty. */
    isobake_properties properties;     /* Its own, merged over its template's and tile's. */
} isobake_object;

typedef struct isobake_objects {
    const isobake_object *first; /* A linked list, or null. */
    size_t count;                /* Its length. */
    int64_t revision;            /* The revision of the map that was read. */
} isobake_objects;

/* Each member that is set narrows the result. */
typedef struct isobake_object_query {
    size_t size;            /* Set it to sizeof this struct. */
    const char *map;        /* The map's name. Required. */
    const char *layer;      /* The name of an object layer or a group. */
    const char *class_name; /* Exactly this class. */
    const char *name;       /* Exactly this name. */
    double x, y, w, d; /* A rectangle of the grid that they must touch, if `w` or `d` is not 0. */
    /* The rectangle, and each result's `cell`, count Tiled's columns and rows. Default: the
     * grid's. */
    bool tiled_cells;
    ISOBAKE_SKIP_PADDING;
} isobake_object_query;

/* Lists the objects that match the query, hidden ones too. */
ISOBAKE_API isobake_status isobake_get_objects(isobake_client *client,
                                               const isobake_object_query *query,
                                               const isobake_objects **objects,
                                               isobake_ticket *ticket);

/* Tiles */

typedef struct isobake_tile_info {
    const struct isobake_tile_info *next; /* The next that was asked for, or null. */
    uint32_t tile;                        /* The cell value that was asked about. */
    int32_t cost;                         /* The cost of walking onto it. 0 blocks. */
    const char *class_name;               /* Tiled's class, or empty. */
    isobake_properties properties;        /* Its custom properties. */
    const isobake_object *shapes; /* A linked list of its collision shapes, as in cell (0, 0). */
} isobake_tile_info;

typedef struct isobake_tile_infos {
    const isobake_tile_info *first; /* A linked list, or null. */
    size_t count;                   /* Its length. */
    int64_t revision;               /* The revision of the map that was read. */
} isobake_tile_infos;

/* Describes each of `tiles`, which are values of cells: 0 and flip bits are allowed. */
ISOBAKE_API isobake_status isobake_describe_tiles(isobake_client *client, const char *map,
                                                  const uint32_t *tiles, size_t count,
                                                  const isobake_tile_infos **infos,
                                                  isobake_ticket *ticket);

typedef struct isobake_thumbnail {
    const struct isobake_thumbnail *next; /* The next by rising id, or null. */
    uint32_t tile;                        /* The tile's id. */
    isobake_bytes png; /* At most 128 pixels a side. Empty for a tile without ink. */
} isobake_thumbnail;

typedef struct isobake_thumbnails {
    const isobake_thumbnail *first; /* A linked list, or null. */
    size_t count;                   /* Its length. */
    uint32_t next_tile;             /* The `first` for the next call, or 0 after the last tile. */
} isobake_thumbnails;

/* Pictures of up to `count` tiles, 256 at most, from the id `first` on, as for an editor's brush.
 */
ISOBAKE_API isobake_status isobake_get_thumbnails(isobake_client *client, const char *map,
                                                  uint32_t first, size_t count,
                                                  const isobake_thumbnails **thumbnails,
                                                  isobake_ticket *ticket);

/* What is under the pointer */

/* The topmost tile with ink on a pixel, baked or sorted. */
typedef struct isobake_picked_art {
    const char *layer;             /* Its layer's name. */
    isobake_tile cell;             /* Where it stands, which for tall art is not under the pixel. */
    uint32_t tile;                 /* The tile, with its flip bits. */
    const char *class_name;        /* The tile's class, or empty. */
    isobake_properties properties; /* The tile's custom properties. */
} isobake_picked_art;

typedef struct isobake_picked_sprite {
    int64_t number;                /* Its id, if `name` is null. */
    const char *name;              /* Its id if that is a string, or else null. */
    const char *layer;             /* The sorted layer that it belongs to, or null. */
    uint32_t tile;                 /* The tile that it shows, or 0. */
    bool has_cell;                 /* It is a cell of a tile layer. */
    isobake_tile cell;             /* That cell. */
    int64_t object_id;             /* The id of the object that it is, or 0. */
    const char *object_name;       /* That object's name, or empty. */
    isobake_properties properties; /* Its object's properties, merged over its tile's. */
} isobake_picked_sprite;

typedef struct isobake_inspection {
    int64_t revision;                    /* The revision of the map that was looked at. */
    bool has_tile;                       /* Whether there is ground at that pixel. */
    isobake_tile tile;                   /* That ground's cell. */
    const isobake_picked_art *art;       /* Or null. */
    const isobake_picked_sprite *sprite; /* Or null. */
    const int64_t *objects; /* An array of the ids of the shapes there, topmost first. */
    size_t object_count;    /* The length of that array. */
} isobake_inspection;

/* Flags for isobake_inspect(). */
#define ISOBAKE_TILED_CELLS 1u /* give cells as Tiled's columns and rows */

/* All that the view shows at the pixel which holds `screen`. isobake_pick() gives a part, and
 * allocates nothing. */
ISOBAKE_API isobake_status isobake_inspect(isobake_client *client, const isobake_view *view,
                                           isobake_point screen, uint32_t flags,
                                           const isobake_inspection **inspection,
                                           isobake_ticket *ticket);

#ifdef __cplusplus
}
#endif
#endif
