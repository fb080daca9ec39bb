/* Asking the daemon about the ground of a map that it serves. The rules of client.h hold here. */
#ifndef ISOBAKE_QUERIES_H
#define ISOBAKE_QUERIES_H

#include <isobake/client.h>
#include <isobake/path.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct isobake_picked {
    size_t size;
    bool has_tile;
    isobake_tile tile;
    int64_t revision;

    bool has_sprite;
    int64_t sprite_number; /* its id, if `sprite_name` is empty */
    char sprite_name[256];
    char layer[256];      /* the sorted layer that it is of, or empty */
    uint32_t sprite_tile; /* the tile that it shows, or 0 */
    ISOBAKE_SKIP_PADDING;
} isobake_picked;

/* What the view shows at the pixel which holds `screen`. */
ISOBAKE_API isobake_status isobake_pick(isobake_client *client, const isobake_view *view,
                                        isobake_point screen, isobake_picked *picked,
                                        isobake_ticket *ticket);

typedef struct isobake_path_query {
    size_t size;
    const char *map;
    isobake_tile from, to;
    bool simplify;
    int32_t max_nodes;           /* the most tiles that the search may reach; 2^20 */
    const char *cost_property;   /* Tiled maps: the tile property that holds costs; "cost" */
    const char *collision_layer; /* Tiled maps: a layer whose every tile blocks */
} isobake_path_query;

/* As isobake_find_path(), on a thread of the daemon's. Here too, nodes that do not fit give
 * ISOBAKE_TOO_LARGE, with the rest of `path` written. */
ISOBAKE_API isobake_status isobake_get_path(isobake_client *client, const isobake_path_query *query,
                                            isobake_path *path, isobake_ticket *ticket);

/* Corner (x, y) is the top corner of tile (x, y). */
typedef struct isobake_height_change {
    int32_t x, y;
    double height;
} isobake_height_change;

typedef struct isobake_height_edit {
    size_t size;
    const char *map;
    const isobake_height_change *changes;
    size_t change_count;
    double height_scale; /* world pixels for a unit of these heights; 1 */
    int64_t if_revision;
} isobake_height_edit;

/* Makes all of the changes or none. */
ISOBAKE_API isobake_status isobake_set_heights(isobake_client *client,
                                               const isobake_height_edit *edit, int64_t *revision,
                                               isobake_ticket *ticket);

typedef struct isobake_heights {
    /* The caller sets these. */
    size_t size;
    isobake_area corners;
    int16_t *pixels; /* room for `corners.w` by `corners.h` heights, row by row */

    int64_t revision;
} isobake_heights;

ISOBAKE_API isobake_status isobake_get_heights(isobake_client *client, const char *map,
                                               isobake_heights *heights, isobake_ticket *ticket);

#ifdef __cplusplus
}
#endif
#endif
