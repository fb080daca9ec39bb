/* What is under a point. Pure functions, for any thread. A point that is not finite hits nothing.
 * For flat ground that has no terrain, see isobake_screen_to_tile(). */
#ifndef ISOBAKE_HIT_H
#define ISOBAKE_HIT_H

#include <isobake/camera.h>
#include <isobake/terrain.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The tile that the daemon paints at the world pixel which holds `world`: its top, its side, or the
 * far wall of a pit. The nearest surface wins. False where nothing is painted. */
ISOBAKE_API bool isobake_hit_world(const isobake_terrain *terrain, isobake_point world,
                                   isobake_tile *tile);

/* The same for the screen pixel which holds `screen`. The daemon's `pick` gives the same tile. */
ISOBAKE_API bool isobake_hit_screen(const isobake_terrain *terrain, const isobake_camera *camera,
                                    isobake_point screen, isobake_tile *tile);

/* The world point that the daemon's picture shows at the centre of that screen pixel. Chunks are
 * drawn on whole pixels, so it may be a screen pixel from what isobake_screen_to_world() gives. */
ISOBAKE_API isobake_point isobake_pixel_to_world(const isobake_camera *camera,
                                                 isobake_point screen);

/* Whether a world point lies on the diamond of a level tile that is `elevation` pixels up. */
ISOBAKE_API bool isobake_point_in_tile(isobake_grid grid, isobake_point world, isobake_tile tile,
                                       double elevation);

/* Whether a point lies in any polygon, by the even-odd rule. Left and top edges are inside, and
 * right and bottom edges are not, so a point on the border between two polygons is in exactly
 * one. */
ISOBAKE_API bool isobake_point_in_polygon(isobake_point point, const isobake_point *corners,
                                          size_t count);

#ifdef __cplusplus
}
#endif
#endif
