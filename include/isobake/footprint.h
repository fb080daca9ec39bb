/* What stands on the map: buildings, pinned labels and sounds, and walls.
 *
 * Pure functions, for any thread. Where an argument is not valid or not finite, those that return
 * a status give ISOBAKE_BAD_REQUEST and write nothing, and the others give false. */
#ifndef ISOBAKE_FOOTPRINT_H
#define ISOBAKE_FOOTPRINT_H

#include <isobake/camera.h>
#include <isobake/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Footprints */

/* Covers [x, x + w) by [y, y + d) of the grid. */
typedef struct isobake_footprint {
    double x, y; /* The back corner, in tiles. */
    double w, d; /* The sides along x and y, in tiles. Either may be 0. */
} isobake_footprint;

/* Whether no side is negative and the whole footprint lies within the grid's billion tiles each
 * way. */
ISOBAKE_API bool isobake_footprint_is_valid(isobake_footprint footprint);

/* The tiles that a footprint covers, from `first` to `last`, both included. A side of 0 covers one
 * tile. */
ISOBAKE_API isobake_status isobake_footprint_tiles(isobake_footprint footprint, isobake_tile *first,
                                                   isobake_tile *last);

/* Footprints that only touch do not collide. */
ISOBAKE_API bool isobake_footprints_collide(isobake_footprint a, isobake_footprint b);

/* The ground under a footprint. */
typedef struct isobake_site {
    double lowest;  /* The lowest ground, in world pixels. */
    double highest; /* The highest ground, in world pixels. A building stands at this height. */
    bool level;     /* `lowest` equals `highest`. */
    bool open;      /* No tile is blocked, empty or off the terrain. */
} isobake_site;

#define ISOBAKE_MAX_SITE_TILES (1 << 20) /* more give ISOBAKE_TOO_LARGE */

/* Measures the ground under a footprint. */
ISOBAKE_API isobake_status isobake_footprint_site(const isobake_terrain *terrain,
                                                  isobake_footprint footprint, isobake_site *site);

/* Boxes */

typedef struct isobake_box {
    isobake_footprint footprint; /* Where it stands. */
    double base;                 /* The elevation of its floor, in world pixels. */
    double height;               /* World pixels from its floor to its roof; not negative. */
} isobake_box;

/* A box's outline in world pixels, clockwise from the top: the roof's back and right corners, the
 * floor's right, front and left corners, and the roof's left corner. */
ISOBAKE_API isobake_status isobake_box_silhouette(isobake_grid grid, isobake_box box,
                                                  isobake_point world[6]);

/* The same outline on the screen, and the smallest rectangle around that. */
ISOBAKE_API isobake_status isobake_box_screen_silhouette(const isobake_camera *camera,
                                                         isobake_box box, isobake_point screen[6]);
ISOBAKE_API isobake_status isobake_box_screen_bounds(const isobake_camera *camera, isobake_box box,
                                                     isobake_rect *screen);

/* Pins */

/* A label or a sound that is fixed to the map. */
typedef struct isobake_pin {
    isobake_point position; /* On the grid, in tiles. */
    double elevation;       /* In world pixels. */
} isobake_pin;

/* Where a box's label goes: the middle of its roof. */
ISOBAKE_API isobake_status isobake_box_label(isobake_box box, isobake_pin *pin);

/* Where a camera sees a pin. */
typedef struct isobake_sighting {
    isobake_point screen; /* In screen pixels. */
    double pan;           /* Stereo balance: -1 at the left edge or beyond, 1 at the right. */
    bool in_view;         /* It is on the screen, or within the margin around it. */
} isobake_sighting;

/* Places a pin on the screen. `margin` is in screen pixels. */
ISOBAKE_API isobake_status isobake_pin_sight(const isobake_camera *camera, isobake_pin pin,
                                             double margin, isobake_sighting *sighting);

/* Walls */

/* Whether a wall without thickness between two grid positions runs along the line of sight, so that
 * it is less than one world pixel wide. */
ISOBAKE_API bool isobake_wall_is_edge_on(isobake_grid grid, isobake_point from, isobake_point to);

#ifdef __cplusplus
}
#endif
#endif
