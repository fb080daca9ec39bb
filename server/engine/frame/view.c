#include "engine/frame/view.h"

#include "geometry/zoom.h"

#include <math.h>

enum { DEFAULT_W = 390, DEFAULT_H = 844 };

/* A camera that went wrong for a frame shows the origin, which is kinder than an error. */
static bool read_coordinate(const wire_value *value, const char *name, double *out,
                            struct fault *fault) {
    *out = 0;
    if (value && !wire_as_double(value, name, out, fault))
        return false;
    *out = isfinite(*out) ? *out : 0;
    return true;
}

static bool read_camera(const wire_value *camera, struct view *view, double *zoom,
                        struct fault *fault) {
    isobake_point position;
    double elevation, asked = 1;
    const wire_value *zoom_field = wire_find(camera, "zoom");
    if ((camera && !wire_expect_map(camera, "camera", fault)) ||
        !read_coordinate(wire_find(camera, "x"), "camera.x", &position.x, fault) ||
        !read_coordinate(wire_find(camera, "y"), "camera.y", &position.y, fault) ||
        !read_coordinate(wire_find(camera, "z"), "camera.z", &elevation, fault) ||
        (zoom_field && !wire_as_finite(zoom_field, "camera.zoom", &asked, fault)))
        return false;
    if (asked <= 0)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "camera.zoom must be above 0");
    *zoom = zoom_clamped(asked);
    view->zoom_clamped = *zoom != asked;
    view->centre = isobake_grid_to_world(view->map->def->grid, position, elevation);
    return true;
}

static bool check_side(double number, const char *name, struct fault *fault) {
    if (number > MAX_VIEWPORT_SIDE)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s is %.0f, and the limit is %d", name, number,
                    MAX_VIEWPORT_SIDE);
    return number == floor(number) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a whole number", name);
}

static bool read_size(const wire_value *viewport, struct view *view, struct fault *fault) {
    const wire_value *width = wire_find(viewport, "w"), *height = wire_find(viewport, "h");
    double w = DEFAULT_W, h = DEFAULT_H;
    if ((viewport && !wire_expect_map(viewport, "viewport", fault)) ||
        (width && !wire_as_double(width, "viewport.w", &w, fault)) ||
        (height && !wire_as_double(height, "viewport.h", &h, fault)))
        return false;
    if (w <= 0 || h <= 0)
        w = h = 0;
    if (!check_side(w, "viewport.w", fault) || !check_side(h, "viewport.h", fault))
        return false;
    view->w = (int32_t)w;
    view->h = (int32_t)h;
    return true;
}

static bool switch_layers(const wire_value *request, const char *key, bool shown, struct view *view,
                          struct fault *fault) {
    const wire_value *field = wire_find(request, key);
    struct wire_list names = {0};
    if (field && !wire_as_list(field, key, &names, fault))
        return false;
    if (names.count > MAP_MAX_LAYERS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s names more than %d layers", key, MAP_MAX_LAYERS);
    for (size_t i = 0; i < names.count; i++) {
        struct text name;
        if (!wire_as_text(&names.items[i], key, &name, fault))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a list of layers' names", key);
        if (!draw_params_show(&view->params, view->map->def, name, shown))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s: the map has no layer '%.*s'", key,
                        TEXT_ARG(name));
    }
    return true;
}

static bool read_outlook(const wire_value *request, struct view *view, struct fault *fault) {
    double time_ms = 0;
    view->shows_sprites = true;
    if (!wire_optional_bool(request, "sprites", &view->shows_sprites, fault) ||
        !wire_optional_finite(request, "time_ms", &time_ms, fault))
        return false;
    if (fabs(time_ms) > (double)MAX_SAFE_INTEGER)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "time_ms must be within 2^53 of 0");
    view->params.time_ms = (int64_t)floor(time_ms);
    return switch_layers(request, "show", true, view, fault) &&
           switch_layers(request, "hide", false, view, fault);
}

bool view_from_request(const wire_value *request, const struct map_entry *entry, struct view *view,
                       struct fault *fault) {
    view->map = entry->map;
    view->map_id = entry->id;
    view->revision = entry->revision;
    view->params = entry->params;
    double zoom;
    if (!read_camera(wire_find(request, "camera"), view, &zoom, fault) ||
        !read_size(wire_find(request, "viewport"), view, fault) ||
        !read_outlook(request, view, fault))
        return false;
    view->viewport = viewport_around(view->centre, zoom, view->w, view->h);
    return true;
}

void view_to_reply(const struct view *view, struct wire_writer *reply) {
    wire_put_int(reply, "revision", view->revision);
    wire_put_double(reply, "zoom", view->viewport.zoom);
    if (view->zoom_clamped)
        wire_put_bool(reply, "clamped", true);
    wire_put_int(reply, "tile_width", view->map->def->grid.tile_w);
    wire_put_int(reply, "tile_height", view->map->def->grid.tile_h);
}
