#include "engine/frame/view.h"

#include "geometry/zoom.h"

/* A camera that went wrong for a frame shows the origin, which is kinder than an error. */
static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

static bool check_side(double pixels, const char *name, struct fault *fault) {
    if (pixels > MAX_VIEWPORT_SIDE)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "%s is %.0f, and the limit is %d", name, pixels,
                    MAX_VIEWPORT_SIDE);
    return pixels == floor(pixels) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "%s must be a whole number", name);
}

static bool set_size(struct view *view, double w, double h, struct fault *fault) {
    if (w <= 0 || h <= 0)
        w = h = 0;
    if (!check_side(w, "viewport.w", fault) || !check_side(h, "viewport.h", fault))
        return false;
    view->w = (int32_t)w;
    view->h = (int32_t)h;
    return true;
}

static bool set_time(struct view *view, double time_ms, struct fault *fault) {
    if (!(fabs(time_ms) <= (double)MAX_SAFE_INTEGER))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "time_ms must be within 2^53 of 0");
    view->params.time_ms = (int64_t)floor(time_ms);
    return true;
}

static bool show_layers(struct view *view, struct text_list names, bool shown,
                        struct fault *fault) {
    for (size_t i = 0; i < names.count; i++)
        if (!draw_params_show(&view->params, view->map->def, names.items[i], shown))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s: the map has no layer '%.*s'",
                        shown ? "show" : "hide", TEXT_ARG(names.items[i]));
    return true;
}

bool view_resolve(struct view *view, const struct view_request *request,
                  const struct map_entry *entry, struct fault *fault) {
    if (!(request->zoom > 0))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "camera.zoom must be above 0");
    double zoom = zoom_clamped(request->zoom);
    isobake_point position = {finite_or_zero(request->position.x),
                              finite_or_zero(request->position.y)};
    *view = (struct view){.map = entry->map,
                          .map_id = entry->id,
                          .revision = entry->revision,
                          .params = entry->params,
                          .centre = isobake_grid_to_world(entry->map->def->grid, position,
                                                          finite_or_zero(request->elevation)),
                          .zoom_clamped = zoom != request->zoom,
                          .shows_sprites = !request->without_sprites,
                          .has_sorted_layers =
                              !request->without_sprites && entry->sorted_layers.layer_count,
                          .is_painted = request->is_painted,
                          .effects = &request->effects};
    if (request->layers)
        view->params.layers = *request->layers;
    if (!set_size(view, request->w, request->h, fault) ||
        !set_time(view, request->time_ms, fault) ||
        !show_layers(view, request->show, true, fault) ||
        !show_layers(view, request->hide, false, fault) ||
        !view_effects_resolve(view->effects, entry->map->def,
                              view->shows_sprites ? &entry->sorted_layers.layers : NULL,
                              &view->params, fault))
        return false;
    view->viewport = viewport_around(view->centre, zoom, view->w, view->h);
    return true;
}
