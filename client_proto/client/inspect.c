/* `pick`, with all of its reply. */
#include <isobake/map_data.h>

#include "client/change_request.h"
#include "client/property_fields.h"
#include "client/view_fields.h"

static const isobake_picked_art *art_in(struct result *result, const wire_value *map) {
    isobake_picked_art *art = map ? result_allocate(result, 1, sizeof *art) : NULL;
    if (!art)
        return NULL;
    art->layer = result_string(result, map, "layer");
    art->cell = result_as_tile(result, wire_find(map, "cell"), "cell");
    art->tile = (uint32_t)result_int(result, map, "tile", 0, UINT32_MAX);
    art->class_name = result_string_or(result, map, "class", "");
    art->properties = result_properties(result, map);
    return art;
}

static const isobake_picked_sprite *sprite_in(struct result *result, const wire_value *body) {
    const wire_value *id = wire_find(body, "sprite"), *cell = wire_find(body, "sprite_cell");
    const wire_value *object = wire_find(body, "object");
    isobake_picked_sprite *sprite = id ? result_allocate(result, 1, sizeof *sprite) : NULL;
    if (!sprite)
        return NULL;
    if (id->type == MSGPACK_OBJECT_STR)
        sprite->name = result_as_string(result, id, "sprite");
    else
        sprite->number = result_as_int(result, id, "sprite", INT64_MIN, INT64_MAX);
    sprite->layer = result_string_or(result, body, "layer", NULL);
    sprite->tile = (uint32_t)result_optional_int(result, body, "sprite_tile", 0, UINT32_MAX);
    sprite->has_cell = cell != NULL;
    if (cell)
        sprite->cell = result_as_tile(result, cell, "sprite_cell");
    sprite->object_id = result_optional_int(result, object, "id", 0, INT64_MAX);
    sprite->object_name = result_string_or(result, object, "name", "");
    sprite->properties = result_properties(result, body);
    return sprite;
}

static void fill_inspection(struct result *result, const wire_value *body, void *root) {
    isobake_inspection *inspection = root;
    const wire_value *tile = wire_find(body, "tile");
    inspection->revision = result_int(result, body, "revision", 0, INT64_MAX);
    inspection->has_tile = tile != NULL;
    if (tile)
        inspection->tile = result_as_tile(result, tile, "tile");
    inspection->art = art_in(result, wire_find(body, "art"));
    inspection->sprite = sprite_in(result, body);

    struct wire_list list = result_optional_list(result, body, "objects");
    int64_t *ids = result_allocate(result, list.count, sizeof *ids);
    for (size_t i = 0; ids && i < list.count; i++)
        ids[i] = result_as_int(result, &list.items[i], "an object's id", 0, INT64_MAX);
    inspection->objects = ids;
    inspection->object_count = list.count;
}

static bool read_inspection(isobake_client *client, struct reply *reply, void *result,
                            struct fault *fault) {
    (void)client;
    return result_build(reply, sizeof(isobake_inspection), fill_inspection, result, fault);
}

isobake_status isobake_inspect(isobake_client *client, const isobake_view *view,
                               isobake_point screen, uint32_t flags,
                               const isobake_inspection **inspection, isobake_ticket *ticket) {
    isobake_view known;
    if (!view_copy_with_defaults(&known, view, &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "pick");
    view_put(out, &known);
    wire_put_double(out, "x", screen.x);
    wire_put_double(out, "y", screen.y);
    request_put_flag(out, "tiled_cells", flags & ISOBAKE_TILED_CELLS);
    return request_submit(
        client, (struct request_options){.read = read_inspection, .result = inspection}, ticket);
}
