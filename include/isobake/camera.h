/* A camera over an isometric map. It does no I/O and allocates nothing.
 *
 * A camera is a plain value: keep it anywhere and copy it freely. Any thread may use one that no
 * other thread is changing. A change with an argument that is out of range or not finite gives
 * ISOBAKE_BAD_REQUEST and changes nothing. Every other change ends within the camera's limits. */
#ifndef ISOBAKE_CAMERA_H
#define ISOBAKE_CAMERA_H

#include <isobake/grid.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The members are private. Its size never changes. */
typedef struct isobake_camera {
    isobake_grid grid_;
    int32_t width_, height_;
    isobake_point center_;
    double zoom_, min_zoom_, max_zoom_, share_;
    isobake_rect bounds_;
    double reserved_[12];
} isobake_camera;

/* A camera at zoom 1 on the grid's origin, with no bounds. `width` and `height` are the viewport's,
 * in screen pixels, and a negative one counts as 0. */
ISOBAKE_API isobake_camera isobake_camera_make(isobake_grid grid, int32_t width, int32_t height);

/* The world rectangle of a map of `columns` by `rows` tiles whose art stands `height` px tall. */
ISOBAKE_API isobake_rect isobake_map_bounds(isobake_grid grid, int32_t columns, int32_t rows,
                                            double height);

/* Moving */

/* Moves the camera right and down by screen pixels. To drag the map, negate the pointer's move. */
ISOBAKE_API isobake_status isobake_camera_pan(isobake_camera *camera, double dx, double dy);

ISOBAKE_API isobake_status isobake_camera_center_on_world(isobake_camera *camera,
                                                          isobake_point world);
ISOBAKE_API isobake_status isobake_camera_center_on_tile(isobake_camera *camera, isobake_tile tile);

/* Sets the zoom. What is at `screen` stays there, unless the bounds forbid it. */
ISOBAKE_API isobake_status isobake_camera_zoom_at(isobake_camera *camera, isobake_point screen,
                                                  double zoom);

/* Centres `world` and zooms until it fills the viewport, less `margin` screen pixels a side. */
ISOBAKE_API isobake_status isobake_camera_fit(isobake_camera *camera, isobake_rect world,
                                              double margin);

/* Sets the viewport's size in screen pixels, and keeps the centre and the zoom. */
ISOBAKE_API isobake_status isobake_camera_resize(isobake_camera *camera, int32_t width,
                                                 int32_t height);

/* Limits */

/* `min` and `max` lie from 1/64 to 8. Default: that whole range. */
ISOBAKE_API isobake_status isobake_camera_set_zoom_limits(isobake_camera *camera, double min,
                                                          double max);

/* The world rectangle that must stay in view. One without area means no bounds. */
ISOBAKE_API isobake_status isobake_camera_set_bounds(isobake_camera *camera, isobake_rect world);

/* How much of the bounds must stay in view along each axis: a share, from 0 to 1, of the bounds or
 * of the viewport, whichever is smaller. At 1 a large map fills the screen and a small one is seen
 * whole. At the default, 0.5, the screen's centre reaches every corner of a large map. */
ISOBAKE_API isobake_status isobake_camera_set_visible_share(isobake_camera *camera, double share);

/* Reading */

ISOBAKE_API isobake_grid isobake_camera_grid(const isobake_camera *camera);
ISOBAKE_API isobake_rect isobake_camera_viewport(const isobake_camera *camera); /* at (0, 0) */
ISOBAKE_API isobake_point isobake_camera_center(const isobake_camera *camera);  /* in the world */
ISOBAKE_API double isobake_camera_zoom(const isobake_camera *camera);
ISOBAKE_API double isobake_camera_min_zoom(const isobake_camera *camera);
ISOBAKE_API double isobake_camera_max_zoom(const isobake_camera *camera);
ISOBAKE_API isobake_rect isobake_camera_bounds(const isobake_camera *camera);
ISOBAKE_API double isobake_camera_visible_share(const isobake_camera *camera);

ISOBAKE_API isobake_rect isobake_camera_visible_world(const isobake_camera *camera);

/* The tiles from `first` to `last`, both included, cover all flat ground that is in view. */
ISOBAKE_API void isobake_camera_visible_tiles(const isobake_camera *camera, isobake_tile *first,
                                              isobake_tile *last);

/* Converting */

/* A camera moves by fractions of a pixel, but the map is drawn on whole ones. This returns a copy
 * that is moved by at most half a pixel, so that its conversions agree exactly with the daemon's
 * pictures. */
ISOBAKE_API isobake_camera isobake_camera_snapped(const isobake_camera *camera);

ISOBAKE_API isobake_point isobake_world_to_screen(const isobake_camera *camera,
                                                  isobake_point world);
ISOBAKE_API isobake_point isobake_screen_to_world(const isobake_camera *camera,
                                                  isobake_point screen);

/* `elevation` is in world pixels above the ground. */
ISOBAKE_API isobake_point isobake_grid_to_screen(const isobake_camera *camera,
                                                 isobake_point position, double elevation);
ISOBAKE_API isobake_point isobake_screen_to_grid(const isobake_camera *camera, isobake_point screen,
                                                 double elevation);

/* The tile of flat ground under a point. It saturates at the grid's limits, and NaN gives 0. */
ISOBAKE_API isobake_tile isobake_screen_to_tile(const isobake_camera *camera, isobake_point screen);

#ifdef __cplusplus
}
#endif
#endif
