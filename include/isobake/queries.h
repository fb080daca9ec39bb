/* Asking the daemon about the ground of a map that it serves. The rules of client.h hold here. */
#ifndef ISOBAKE_QUERIES_H
#define ISOBAKE_QUERIES_H

#include <isobake/client.h>
#include <isobake/path.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_picked {
    size_t size;       /* Set it to sizeof this struct. */
    bool has_tile;     /* Whether there is ground at that pixel. */
    isobake_tile tile; /* That ground's cell, if `has_tile`. */
    int64_t revision;  /* The revision of the map that was looked at. */

    bool has_sprite;       /* Whether a sprite is at that pixel. The next four describe it. */
    int64_t sprite_number; /* Its id, if `sprite_name` is empty. */
    char sprite_name[256]; /* Its id, if that is a string. */
    char layer[256];       /* The sorted layer that it belongs to, or empty. */
    uint32_t sprite_tile;  /* The tile that it shows, or 0. */
    ISOBAKE_SKIP_PADDING;

    bool has_art; /* Whether a tile of the map has ink there. The rest describe the topmost. */
    char art_layer[256];   /* Its layer. */
    isobake_tile art_cell; /* Its cell, or the one that it stands on if it is an object. */
    uint32_t art_tile;     /* Its tile, with the flip bits. */
    uint32_t art_object;   /* Its id, if it is an object, or else 0. */
    ISOBAKE_SKIP_PADDING;
} isobake_picked;

/* Fills the caller's `picked` with what the view shows at the pixel which holds `screen`. */
ISOBAKE_API isobake_status isobake_pick(isobake_client *client, const isobake_view *view,
                                        isobake_point screen, isobake_picked *picked,
                                        isobake_ticket *ticket);

/* The same for the frame that the client composed last, actors included, with no round trip. It
 * finds nothing outside the viewport. ISOBAKE_STALE if there is no such frame, or if its zoom is
 * 1/8 or less and the client holds no terrain there. */
ISOBAKE_API isobake_status isobake_pick_frame(isobake_client *client, isobake_point screen,
                                              isobake_picked *picked);

/* The ground around the frame that the client composed last, such as for the hero's elevation, or
 * null if there is no frame. It has tiles and heights, but every tile costs 1. The client owns it,
 * and it lasts as the frame does. */
ISOBAKE_API const isobake_terrain *isobake_frame_terrain(isobake_client *client);

/* What blocks a walker on the daemon's map, and what the rest costs. */
typedef struct isobake_collision {
    /* Set it to sizeof this struct. */
    size_t size;
    /* On Tiled maps: a tile layer, object layer or group whose tiles and shapes block. */
    const char *layer;
    /* The only tiles that block: on `layer`, or on every layer if that is null. Default: all the
     * tiles of `layer`. */
    const uint32_t *tiles;
    /* The length of `tiles`. */
    size_t tile_count;
    /* On Tiled maps: the tile property that holds costs. Default: "cost". */
    const char *cost_property;
    /* Tiles block where their own collision shapes do. Default: those shapes are ignored. */
    bool shapes;
    /* Nothing blocks but what the members above choose. Every other cell costs 1, even water or an
     * empty one, which suits a terrain for sight. Default: tiles keep their own costs. */
    bool only;
    ISOBAKE_SKIP_PADDING;
} isobake_collision;

typedef struct isobake_path_query {
    /* Set it to sizeof this struct. */
    size_t size;
    /* The map's name. Required. */
    const char *map;
    /* The start and the goal. */
    isobake_tile from, to;
    /* Remove needless corners. Default: list every tile. */
    bool simplify;
    /* The most tiles that the search may reach, up to ISOBAKE_MAX_NODES. Default: 2^20. */
    int32_t max_nodes;
    /* On Tiled maps: the tile property that holds costs. Default: "cost". */
    const char *cost_property;
    /* On Tiled maps: a layer whose tiles or shapes block. Default: none. */
    const char *collision_layer;
    /* More about what blocks. `cost_property` and `collision_layer` above override its members.
     * Default: nothing more. */
    const isobake_collision *collision;
    /* Directions, heights and so on. Default: as isobake_find_path() searches. */
    const isobake_path_options *options;
    /* On a staggered map, the ends and the path are Tiled's columns and rows. Default: the
     * grid's. */
    bool tiled_cells;
    ISOBAKE_SKIP_PADDING;
} isobake_path_query;

/* As isobake_find_path(), but the daemon searches. If the nodes do not fit the caller's array, it
 * gives ISOBAKE_TOO_LARGE and still writes the rest of `path`. */
ISOBAKE_API isobake_status isobake_get_path(isobake_client *client, const isobake_path_query *query,
                                            isobake_path *path, isobake_ticket *ticket);

/* Creates a flat terrain with the costs that the daemon's paths use, to search or to see by without
 * asking again. It covers `area` of the grid, or with null the whole map. `collision` may be null.
 * Its version starts at the map's revision. The caller owns it, and destroys it. */
ISOBAKE_API isobake_status isobake_get_terrain(isobake_client *client, const char *map,
                                               const isobake_area *area,
                                               const isobake_collision *collision,
                                               isobake_terrain **terrain, isobake_ticket *ticket);

/* Corner (x, y) is the top corner of tile (x, y). */
typedef struct isobake_height_change {
    int32_t x, y;  /* The corner. */
    double height; /* Its new height, in units of the edit's `height_scale`. */
} isobake_height_change;

typedef struct isobake_height_edit {
    /* Set it to sizeof this struct. */
    size_t size;
    /* The map's name. Required. */
    const char *map;
    /* The corners to change. */
    const isobake_height_change *changes;
    /* The length of `changes`. */
    size_t change_count;
    /* World pixels for a unit of these heights. Default: 1. */
    double height_scale;
    /* Fail unless the map is at this revision. Default: any revision. */
    int64_t if_revision;
} isobake_height_edit;

/* Makes all of the changes or none. */
ISOBAKE_API isobake_status isobake_set_heights(isobake_client *client,
                                               const isobake_height_edit *edit, int64_t *revision,
                                               isobake_ticket *ticket);

typedef struct isobake_heights {
    /* The caller sets these. */
    size_t size;          /* Set it to sizeof this struct. */
    isobake_area corners; /* The corners to read. */
    int16_t *pixels;      /* The caller's room for their heights in world pixels, row by row. */

    int64_t revision; /* Written by the call: the revision of the map that was read. */
} isobake_heights;

/* Fills the caller's `heights->pixels`, which must hold `corners.w` * `corners.h` values. */
ISOBAKE_API isobake_status isobake_get_heights(isobake_client *client, const char *map,
                                               isobake_heights *heights, isobake_ticket *ticket);

#ifdef __cplusplus
}
#endif
#endif
