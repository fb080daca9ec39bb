/* `hello` and `describe`. */
#include <isobake/map_data.h>

#include "base/array.h"
#include "base/sized_struct.h"
#include "client/property_fields.h"
#include "client/request.h"

static void fill_daemon_info(struct result *result, const wire_value *body, void *root) {
    isobake_daemon_info *info = root;
    info->version = result_string(result, body, "version");
    info->read_only = result_bool_or(result, body, "read_only", false);
    struct wire_list list = result_list(result, body, "maps");
    const char **names = result_allocate(result, list.count, sizeof(const char *));
    for (size_t i = 0; names && i < list.count; i++)
        names[i] = result_as_string(result, &list.items[i], "a map's name");
    info->maps = names;
    info->map_count = list.count;
}

static bool read_hello(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    (void)client;
    return result_build(reply, sizeof(isobake_daemon_info), fill_daemon_info, result, fault);
}

isobake_status isobake_hello(isobake_client *client, const isobake_daemon_info **info,
                             isobake_ticket *ticket) {
    request_begin(client, "hello");
    return request_submit(client, (struct request_options){.read = read_hello, .result = info},
                          ticket);
}

static isobake_rect rect_in(struct result *result, const wire_value *map) {
    isobake_rect rect;
    rect.x = result_optional_number(result, map, "x");
    rect.y = result_optional_number(result, map, "y");
    rect.w = result_optional_number(result, map, "w");
    rect.h = result_optional_number(result, map, "h");
    return rect;
}

static isobake_area area_in(struct result *result, const wire_value *map) {
    isobake_area area = {0};
    if (map) {
        area.x = (int32_t)result_int(result, map, "x", INT32_MIN, INT32_MAX);
        area.y = (int32_t)result_int(result, map, "y", INT32_MIN, INT32_MAX);
        area.w = (int32_t)result_int(result, map, "w", 0, INT32_MAX);
        area.h = (int32_t)result_int(result, map, "h", 0, INT32_MAX);
    }
    return area;
}

/* It allocates nothing. */
static isobake_map_info info_in(struct result *result, const wire_value *body) {
    isobake_map_info info = {0};
    info.grid.tile_w = (int32_t)result_int(result, body, "tile_width", 1, INT32_MAX);
    info.grid.tile_h = (int32_t)result_int(result, body, "tile_height", 1, INT32_MAX);
    info.revision = result_int(result, body, "revision", 0, INT64_MAX);
    info.endless = result_bool_or(result, body, "endless", false);
    info.bounds = rect_in(result, wire_find(body, "bounds"));
    info.tile_bounds = area_in(result, wire_find(body, "tile_bounds"));
    return info;
}

static bool read_info(isobake_client *client, struct reply *reply, void *result,
                      struct fault *fault) {
    (void)client;
    struct result reading = {.fault = fault};
    isobake_map_info info = info_in(&reading, reply->body);
    if (result && !reading.failed)
        sized_write(result, &info, sizeof info);
    return !reading.failed;
}

isobake_status isobake_describe(isobake_client *client, const char *map, isobake_map_info *info,
                                isobake_ticket *ticket) {
    if (info && !sized_check(info, "info", &client->fault))
        return client->fault.status;
    request_put_string(request_begin(client, "describe"), "map", map);
    return request_submit(client, (struct request_options){.read = read_info, .result = info},
                          ticket);
}

static void fill_layers(struct result *result, struct wire_list list,
                        isobake_map_details *details) {
    static const char *const kinds[ISOBAKE_OTHER_LAYER] = {"tiles", "objects", "image", "group"};
    isobake_layer *layers = result_allocate(result, list.count, sizeof *layers);
    for (size_t i = 0; layers && i < list.count; i++) {
        const wire_value *map = &list.items[i];
        isobake_layer *layer = &layers[i];
        layer->next = i + 1 < list.count ? layer + 1 : NULL;
        /* A group comes before its layers, so parents never form a circle. */
        if (wire_find(map, "parent"))
            layer->parent = &layers[result_int(result, map, "parent", 0, (int64_t)i - 1)];
        layer->name = result_string(result, map, "name");
        layer->class_name = result_string_or(result, map, "class", "");
        layer->kind =
            (isobake_layer_kind)result_choice(result, map, "kind", kinds, COUNT_OF(kinds));
        layer->visible = result_bool_or(result, map, "visible", true);
        layer->own_visible = result_bool_or(result, map, "own_visible", layer->visible);
        layer->sorted = result_bool_or(result, map, "sorted", false);
        layer->properties = result_properties(result, map);
    }
    details->layers = layers;
    details->layer_count = list.count;
}

static void fill_palette(struct result *result, struct wire_list list,
                         isobake_map_details *details) {
    isobake_palette_entry *entries = result_allocate(result, list.count, sizeof *entries);
    for (size_t i = 0; entries && i < list.count; i++) {
        const wire_value *map = &list.items[i];
        entries[i].tile = (int32_t)result_int(result, map, "tile", 1, INT32_MAX);
        entries[i].color = result_string_or(result, map, "color", "");
        entries[i].elevation = (int32_t)result_int(result, map, "elevation", INT32_MIN, INT32_MAX);
        int32_t cost = (int32_t)result_int(result, map, "cost", 0, INT32_MAX);
        entries[i].cost = cost ? cost : ISOBAKE_BLOCKED;
    }
    details->palette = entries;
    details->palette_count = list.count;
}

static void fill_warning(struct result *result, const wire_value *map, void *member) {
    isobake_map_warning *warning = member;
    warning->kind = result_string(result, map, "kind");
    warning->message = result_string(result, map, "message");
}

static isobake_stagger stagger_in(struct result *result, const wire_value *body) {
    if (!wire_find(body, "stagger_axis"))
        return ISOBAKE_NOT_STAGGERED;
    bool along_x = !strcmp(result_string(result, body, "stagger_axis"), "x");
    if (!strcmp(result_string(result, body, "stagger_index"), "odd"))
        return along_x ? ISOBAKE_STAGGER_X_ODD : ISOBAKE_STAGGER_Y_ODD;
    return along_x ? ISOBAKE_STAGGER_X_EVEN : ISOBAKE_STAGGER_Y_EVEN;
}

static void fill_details(struct result *result, const wire_value *body, void *root) {
    isobake_map_details *details = root;
    isobake_map_info info = info_in(result, body);
    *details = (isobake_map_details){.revision = info.revision,
                                     .grid = info.grid,
                                     .bounds = info.bounds,
                                     .tile_bounds = info.tile_bounds,
                                     .endless = info.endless};
    details->width = (int32_t)result_int(result, body, "width", 0, INT32_MAX);
    details->height = (int32_t)result_int(result, body, "height", 0, INT32_MAX);
    details->stagger = stagger_in(result, body);
    details->infinite = result_bool_or(result, body, "infinite", false);
    details->animated = result_bool_or(result, body, "animated", false);
    details->load_revision = result_optional_int(result, body, "load_revision", 0, INT64_MAX);
    details->class_name = result_string_or(result, body, "class", "");
    details->background = result_string_or(result, body, "background", "");
    details->properties = result_properties(result, body);
    fill_layers(result, result_list(result, body, "layers"), details);
    fill_palette(result, result_optional_list(result, body, "palette"), details);
    details->sprite_count = result_optional_int(result, body, "sprite_count", 0, INT64_MAX);
    details->next_object_id = result_optional_int(result, body, "next_object_id", 0, INT64_MAX);
    details->warnings = result_linked_list(result, result_optional_list(result, body, "warnings"),
                                           sizeof(isobake_map_warning), fill_warning);
    details->warnings_omitted = result_optional_int(result, body, "warnings_omitted", 0, INT64_MAX);
    details->reload_error = result_string_or(result, body, "reload_error", "");
}

static bool read_details(isobake_client *client, struct reply *reply, void *result,
                         struct fault *fault) {
    (void)client;
    return result_build(reply, sizeof(isobake_map_details), fill_details, result, fault);
}

isobake_status isobake_describe_map(isobake_client *client, const char *map,
                                    const isobake_map_details **details, isobake_ticket *ticket) {
    request_put_string(request_begin(client, "describe"), "map", map);
    return request_submit(client, (struct request_options){.read = read_details, .result = details},
                          ticket);
}
