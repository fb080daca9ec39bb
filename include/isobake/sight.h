/* What can be seen from a tile, and what has been seen before. None of it does I/O.
 *
 * A tile of cost 0 blocks sight, as it blocks a path. So where water or glass can be seen across,
 * give sight a terrain of its own. Heights play no part. Sight goes from centre to centre, and is
 * symmetric: of two open tiles, each sees the other or neither does. */
#ifndef ISOBAKE_SIGHT_H
#define ISOBAKE_SIGHT_H

#include <isobake/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ISOBAKE_MAX_SIGHT 1024               /* a radius, in tiles */
#define ISOBAKE_MAX_EXPLORED_TILES (1 << 26) /* of one isobake_explored */

/* Whether no tile between the two blocks the line that joins them. The two themselves may block. It
 * takes time in proportion to the distance. */
ISOBAKE_API bool isobake_line_of_sight(const isobake_terrain *terrain, isobake_tile from,
                                       isobake_tile to);

/* Fills `visible`, a square of 2 * radius + 1 bytes each way with `eye` in its middle, row by row:
 * 1 for a tile in sight, and 0 for any other. In sight are the open tiles that have a line of sight
 * to `eye`, and the blocked tiles of which any part shows, within radius + 0.5 tiles.
 * ISOBAKE_BAD_REQUEST for a negative radius, and ISOBAKE_TOO_LARGE beyond ISOBAKE_MAX_SIGHT. */
ISOBAKE_API isobake_status isobake_field_of_view(const isobake_terrain *terrain, isobake_tile eye,
                                                 int32_t radius, uint8_t *visible);

/* Fog of war */

/* The values of a fog's cells. They never change. */
typedef enum isobake_visibility {
    ISOBAKE_UNSEEN = 0,     /* black */
    ISOBAKE_REMEMBERED = 1, /* dim, and without actors */
    ISOBAKE_IN_SIGHT = 2,
} isobake_visibility;

/* The fog of a view. Tiles outside it are unseen. */
typedef struct isobake_fog {
    int32_t x, y;         /* Its first tile. */
    int32_t w, h;         /* Its numbers of columns and rows. */
    const uint8_t *cells; /* An isobake_visibility for each tile, row by row. */
} isobake_fog;

/* What one player sees and has seen. Only create and load allocate. Any number of threads may read
 * one that none is changing. */
typedef struct isobake_explored isobake_explored;

/* `columns` by `rows` unseen tiles from `origin`, at a byte each. The caller owns it, and destroys
 * it. ISOBAKE_BAD_REQUEST if it is empty or leaves the grid; ISOBAKE_TOO_LARGE; ISOBAKE_NO_MEMORY.
 */
ISOBAKE_API isobake_status isobake_explored_create(isobake_tile origin, int32_t columns,
                                                   int32_t rows, isobake_explored **explored);

/* Accepts null. */
ISOBAKE_API void isobake_explored_destroy(isobake_explored *explored);

/* Turns what is in sight into what is remembered. Call it once a turn, before the calls of
 * isobake_explored_look(). */
ISOBAKE_API void isobake_explored_fade(isobake_explored *explored);

/* Adds a field of view to what is in sight, so call it for each of a player's eyes. It fails as
 * isobake_field_of_view() does. */
ISOBAKE_API isobake_status isobake_explored_look(isobake_explored *explored,
                                                 const isobake_terrain *terrain, isobake_tile eye,
                                                 int32_t radius);

/* Sets the tiles from `first` to `last`, both included, as when the player finds a map of the area.
 * Those outside are left out. ISOBAKE_BAD_REQUEST for an unknown visibility. */
ISOBAKE_API isobake_status isobake_explored_set(isobake_explored *explored, isobake_tile first,
                                                isobake_tile last, isobake_visibility visibility);

ISOBAKE_API isobake_visibility isobake_explored_at(const isobake_explored *explored,
                                                   isobake_tile tile);

/* The fog to give a view. It belongs to `explored`, and follows its changes. */
ISOBAKE_API const isobake_fog *isobake_explored_fog(const isobake_explored *explored);

/* Saves it to `bytes`, unless that is null, and sets `*size` to the length. The saved form is the
 * same on every machine and loads in every later release. ISOBAKE_TOO_LARGE, with nothing written
 * but `*size`, if the length is more than `capacity`. */
ISOBAKE_API isobake_status isobake_explored_save(const isobake_explored *explored, void *bytes,
                                                 size_t capacity, size_t *size);

/* Creates one from its saved form. ISOBAKE_BAD_REQUEST if the bytes are cut short, damaged, or in a
 * later release's format; ISOBAKE_NO_MEMORY. */
ISOBAKE_API isobake_status isobake_explored_load(const void *bytes, size_t size,
                                                 isobake_explored **explored);

#ifdef __cplusplus
}
#endif
#endif
