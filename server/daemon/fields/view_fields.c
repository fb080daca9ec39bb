#include "daemon/fields/view_fields.h"

#include "daemon/fields/effect_fields.h"
#include "daemon/fields/map_fields.h"

/* `*out` keeps its value if the member is missing. `name` is what a message calls it. */
static bool decode_number(const wire_value *map, const char *key, const char *name, double *out,
                          struct fault *fault) {
    const wire_value *value = wire_find(map, key);
    return !value || wire_as_double(value, name, out, fault);
}

static bool decode_camera(const wire_value *camera, struct view_request *view,
                          struct fault *fault) {
    const wire_value *zoom = wire_find(camera, "zoom");
    return !camera || (wire_expect_map(camera, "camera", fault) &&
                       decode_number(camera, "x", "camera.x", &view->position.x, fault) &&
                       decode_number(camera, "y", "camera.y", &view->position.y, fault) &&
                       decode_number(camera, "z", "camera.z", &view->elevation, fault) &&
                       (!zoom || wire_as_finite(zoom, "camera.zoom", &view->zoom, fault)));
}

static bool decode_viewport(const wire_value *viewport, struct view_request *view,
                            struct fault *fault) {
    return !viewport || (wire_expect_map(viewport, "viewport", fault) &&
                         decode_number(viewport, "w", "viewport.w", &view->w, fault) &&
                         decode_number(viewport, "h", "viewport.h", &view->h, fault));
}

static bool decode_visible_layers(struct call *call, const struct map_def *def,
                                  struct view_request *view) {
    const wire_value *field = wire_find(call->request, "visible_layers");
    struct wire_list list;
    if (!field)
        return true;
    struct layer_set *layers = task_new_state(&call->task, sizeof *layers, NULL);
    if (!layers || !wire_as_list(field, "visible_layers", &list, &call->task.fault))
        return false;
    if (list.count > MAP_MAX_LAYERS)
        return FAIL(&call->task.fault, ISOBAKE_TOO_LARGE,
                    "visible_layers names more than %d layers", MAP_MAX_LAYERS);
    for (size_t i = 0; i < list.count; i++) {
        int64_t index;
        if (!wire_as_int(&list.items[i], "each of visible_layers", 0, (int64_t)def->layer_count - 1,
                         &index, &call->task.fault))
            return false;
        layer_set_put(layers, (size_t)index, true);
    }
    view->layers = layers;
    return true;
}

const struct map_entry *decode_view(struct call *call, struct view_request *view) {
    const wire_value *request = call->request;
    struct fault *fault = &call->task.fault;
    bool sprites = true;
    *view = default_view();
    const struct map_entry *entry = decode_map(call, &view->map);
    bool ok = entry && decode_camera(wire_find(request, "camera"), view, fault) &&
              decode_viewport(wire_find(request, "viewport"), view, fault) &&
              wire_optional_bool(request, "sprites", &sprites, fault) &&
              wire_optional_finite(request, "time_ms", &view->time_ms, fault) &&
              decode_visible_layers(call, entry->map->def, view) &&
              decode_layer_names(call, "show", &view->show) &&
              decode_layer_names(call, "hide", &view->hide) &&
              decode_tints(call, entry, &view->effects);
    view->without_sprites = !sprites;
    return ok ? entry : NULL;
}

void encode_view(struct wire_writer *reply, const struct view *view) {
    wire_put_int(reply, "revision", view->revision);
    wire_put_double(reply, "zoom", view->viewport.zoom);
    if (view->zoom_clamped)
        wire_put_bool(reply, "clamped", true);
    wire_put_int(reply, "tile_width", view->map->def->grid.tile_w);
    wire_put_int(reply, "tile_height", view->map->def->grid.tile_h);
}
