#include <isobake/camera.h>

#include "geometry/grid.h"
#include "geometry/zoom.h"

#include <stdbool.h>

_Static_assert(sizeof(isobake_camera) == 192, "programs hold cameras in their own memory");

/* Beyond every map, and small enough that no sum or product of coordinates overflows. */
#define WORLD_LIMIT 0x1p52

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static bool is_point(isobake_point point) {
    return fabs(point.x) <= WORLD_LIMIT && fabs(point.y) <= WORLD_LIMIT;
}

static bool is_rect(isobake_rect rect) {
    return is_point((isobake_point){rect.x, rect.y}) && is_point((isobake_point){rect.w, rect.h}) &&
           rect.w >= 0 && rect.h >= 0;
}

/* The overlap asked for is no more than either span, so the range never turns inside out, and a
 * small map is not thrown from one edge to the other. */
static double keep_in_view(double center, double seen, double start, double span, double share) {
    double slack = seen / 2 - share * fmin(seen, span);
    return clamp(center, start - slack, start + span + slack);
}

static isobake_status settle(isobake_camera *camera, isobake_point center, double zoom) {
    isobake_rect bounds = camera->bounds_;
    zoom = clamp(zoom, camera->min_zoom_, camera->max_zoom_);
    if (bounds.w > 0 && bounds.h > 0) {
        double share = camera->share_;
        center.x = keep_in_view(center.x, camera->width_ / zoom, bounds.x, bounds.w, share);
        center.y = keep_in_view(center.y, camera->height_ / zoom, bounds.y, bounds.h, share);
    }
    camera->center_ = (isobake_point){clamp(center.x, -WORLD_LIMIT, WORLD_LIMIT),
                                      clamp(center.y, -WORLD_LIMIT, WORLD_LIMIT)};
    camera->zoom_ = zoom;
    return ISOBAKE_OK;
}

static isobake_status apply_limits(isobake_camera *camera) {
    return settle(camera, camera->center_, camera->zoom_);
}

isobake_camera isobake_camera_make(isobake_grid grid, int32_t width, int32_t height) {
    return (isobake_camera){.grid_ = grid_or_default(grid),
                            .width_ = width > 0 ? width : 0,
                            .height_ = height > 0 ? height : 0,
                            .zoom_ = 1,
                            .min_zoom_ = MIN_ZOOM,
                            .max_zoom_ = MAX_ZOOM,
                            .share_ = 0.5};
}

isobake_rect isobake_map_bounds(isobake_grid grid, int32_t columns, int32_t rows, double height) {
    double left = isobake_grid_to_world(grid, (isobake_point){0, rows}, 0).x;
    double right = isobake_grid_to_world(grid, (isobake_point){columns, 0}, 0).x;
    double bottom = isobake_grid_to_world(grid, (isobake_point){columns, rows}, 0).y;
    return (isobake_rect){left, -height, right - left, bottom + height};
}

isobake_status isobake_camera_pan(isobake_camera *camera, double dx, double dy) {
    return isobake_camera_center_on_world(camera,
                                          (isobake_point){camera->center_.x + dx / camera->zoom_,
                                                          camera->center_.y + dy / camera->zoom_});
}

isobake_status isobake_camera_center_on_world(isobake_camera *camera, isobake_point world) {
    if (!isfinite(world.x) || !isfinite(world.y))
        return ISOBAKE_BAD_REQUEST;
    return settle(camera, world, camera->zoom_);
}

isobake_status isobake_camera_center_on_tile(isobake_camera *camera, isobake_tile tile) {
    isobake_point middle = {tile.x + 0.5, tile.y + 0.5};
    return isobake_camera_center_on_world(camera, isobake_grid_to_world(camera->grid_, middle, 0));
}

isobake_status isobake_camera_zoom_at(isobake_camera *camera, isobake_point screen, double zoom) {
    if (!is_point(screen) || !isfinite(zoom) || zoom <= 0)
        return ISOBAKE_BAD_REQUEST;
    zoom = clamp(zoom, camera->min_zoom_, camera->max_zoom_);
    double closer = 1 / camera->zoom_ - 1 / zoom;
    isobake_point center = {camera->center_.x + (screen.x - camera->width_ / 2.0) * closer,
                            camera->center_.y + (screen.y - camera->height_ / 2.0) * closer};
    return settle(camera, center, zoom);
}

isobake_status isobake_camera_fit(isobake_camera *camera, isobake_rect world, double margin) {
    if (!is_rect(world) || !isfinite(margin) || margin < 0)
        return ISOBAKE_BAD_REQUEST;
    double across = world.w > 0 ? (camera->width_ - 2 * margin) / world.w : INFINITY;
    double down = world.h > 0 ? (camera->height_ - 2 * margin) / world.h : INFINITY;
    isobake_point middle = {world.x + world.w / 2, world.y + world.h / 2};
    return settle(camera, middle, fmin(across, down));
}

isobake_status isobake_camera_resize(isobake_camera *camera, int32_t width, int32_t height) {
    if (width < 0 || height < 0)
        return ISOBAKE_BAD_REQUEST;
    camera->width_ = width;
    camera->height_ = height;
    return apply_limits(camera);
}

isobake_status isobake_camera_set_zoom_limits(isobake_camera *camera, double min, double max) {
    if (!(MIN_ZOOM <= min && min <= max && max <= MAX_ZOOM))
        return ISOBAKE_BAD_REQUEST;
    camera->min_zoom_ = min;
    camera->max_zoom_ = max;
    return apply_limits(camera);
}

isobake_status isobake_camera_set_bounds(isobake_camera *camera, isobake_rect world) {
    if (!is_rect(world))
        return ISOBAKE_BAD_REQUEST;
    camera->bounds_ = world;
    return apply_limits(camera);
}

isobake_status isobake_camera_set_visible_share(isobake_camera *camera, double share) {
    if (!(share >= 0 && share <= 1))
        return ISOBAKE_BAD_REQUEST;
    camera->share_ = share;
    return apply_limits(camera);
}

isobake_grid isobake_camera_grid(const isobake_camera *camera) {
    return camera->grid_;
}

isobake_rect isobake_camera_viewport(const isobake_camera *camera) {
    return (isobake_rect){0, 0, camera->width_, camera->height_};
}

isobake_point isobake_camera_center(const isobake_camera *camera) {
    return camera->center_;
}

double isobake_camera_zoom(const isobake_camera *camera) {
    return camera->zoom_;
}

double isobake_camera_min_zoom(const isobake_camera *camera) {
    return camera->min_zoom_;
}

double isobake_camera_max_zoom(const isobake_camera *camera) {
    return camera->max_zoom_;
}

isobake_rect isobake_camera_bounds(const isobake_camera *camera) {
    return camera->bounds_;
}

double isobake_camera_visible_share(const isobake_camera *camera) {
    return camera->share_;
}

isobake_rect isobake_camera_visible_world(const isobake_camera *camera) {
    isobake_point corner = isobake_screen_to_world(camera, (isobake_point){0, 0});
    return (isobake_rect){corner.x, corner.y, camera->width_ / camera->zoom_,
                          camera->height_ / camera->zoom_};
}

void isobake_camera_visible_tiles(const isobake_camera *camera, isobake_tile *first,
                                  isobake_tile *last) {
    double w = camera->width_, h = camera->height_;
    first->x = isobake_screen_to_tile(camera, (isobake_point){0, 0}).x;
    first->y = isobake_screen_to_tile(camera, (isobake_point){w, 0}).y;
    last->x = isobake_screen_to_tile(camera, (isobake_point){w, h}).x;
    last->y = isobake_screen_to_tile(camera, (isobake_point){0, h}).y;
}

static double snap(double center, double zoom, double size) {
    return (viewport_origin(center, zoom, size) + size / 2) / zoom;
}

isobake_camera isobake_camera_snapped(const isobake_camera *camera) {
    isobake_camera snapped = *camera;
    snapped.center_ = (isobake_point){snap(camera->center_.x, camera->zoom_, camera->width_),
                                      snap(camera->center_.y, camera->zoom_, camera->height_)};
    return snapped;
}

isobake_point isobake_world_to_screen(const isobake_camera *camera, isobake_point world) {
    return (isobake_point){(world.x - camera->center_.x) * camera->zoom_ + camera->width_ / 2.0,
                           (world.y - camera->center_.y) * camera->zoom_ + camera->height_ / 2.0};
}

isobake_point isobake_screen_to_world(const isobake_camera *camera, isobake_point screen) {
    return (isobake_point){(screen.x - camera->width_ / 2.0) / camera->zoom_ + camera->center_.x,
                           (screen.y - camera->height_ / 2.0) / camera->zoom_ + camera->center_.y};
}

isobake_point isobake_grid_to_screen(const isobake_camera *camera, isobake_point position,
                                     double elevation) {
    return isobake_world_to_screen(camera,
                                   isobake_grid_to_world(camera->grid_, position, elevation));
}

isobake_point isobake_screen_to_grid(const isobake_camera *camera, isobake_point screen,
                                     double elevation) {
    return isobake_world_to_grid(camera->grid_, isobake_screen_to_world(camera, screen), elevation);
}

static int32_t tile_index(double position) {
    return isnan(position) ? 0 : (int32_t)clamp(floor(position), -GRID_LIMIT, GRID_LIMIT);
}

isobake_tile isobake_screen_to_tile(const isobake_camera *camera, isobake_point screen) {
    isobake_point position = isobake_screen_to_grid(camera, screen, 0);
    return (isobake_tile){tile_index(position.x), tile_index(position.y)};
}
