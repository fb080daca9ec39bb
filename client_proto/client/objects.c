/* The operations on a map's objects, and on what its tiles carry. */
#include "base/sized_struct.h"
#include "client/change_request.h"
#include "client/object_fields.h"
#include "client/property_fields.h"

static void fill_objects(struct result *result, const wire_value *body, void *root) {
    isobake_objects *objects = root;
    struct wire_list list = result_list(result, body, "objects");
    objects->first = result_objects(result, list);
    objects->count = list.count;
    objects->revision = result_int(result, body, "revision", 0, INT64_MAX);
}

static bool read_objects(isobake_client *client, struct reply *reply, void *result,
                         struct fault *fault) {
    (void)client;
    return result_build(reply, sizeof(isobake_objects), fill_objects, result, fault);
}

isobake_status isobake_get_objects(isobake_client *client, const isobake_object_query *query,
                                   const isobake_objects **objects, isobake_ticket *ticket) {
    isobake_object_query known;
    if (!sized_read(&known, sizeof known, query, "query", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "get_objects");
    request_put_string(out, "map", known.map);
    request_put_string(out, "layer", known.layer);
    request_put_string(out, "class", known.class_name);
    request_put_string(out, "name", known.name);
    if (known.w != 0 || known.d != 0) {
        wire_put_double(out, "x", known.x);
        wire_put_double(out, "y", known.y);
        wire_put_double(out, "w", known.w);
        wire_put_double(out, "d", known.d);
    }
    request_put_flag(out, "tiled_cells", known.tiled_cells);
    return request_submit(client, (struct request_options){.read = read_objects, .result = objects},
                          ticket);
}

isobake_status isobake_put_objects(isobake_client *client, const isobake_object_edit *edit,
                                   int64_t *revision, isobake_ticket *ticket) {
    isobake_object_edit known;
    if (!sized_read(&known, sizeof known, edit, "edit", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "put_objects");
    request_put_string(out, "map", known.map);
    if (!put_objects(out, CHANGED_OBJECTS, known.objects, known.object_count, &client->fault))
        return client->fault.status;
    return request_submit_change(client, known.if_revision, revision, ticket);
}

isobake_status isobake_drop_objects(isobake_client *client, const char *map, const int64_t *ids,
                                    size_t count, int64_t *revision, isobake_ticket *ticket) {
    if (!request_check_array(ids, count, "ids", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "drop_objects");
    request_put_string(out, "map", map);
    wire_open_array(out, "ids");
    for (size_t i = 0; i < count; i++)
        wire_put_int(out, NULL, ids[i]);
    wire_close(out);
    return request_submit_change(client, 0, revision, ticket);
}

static void fill_tile_info(struct result *result, const wire_value *map, void *member) {
    isobake_tile_info *info = member;
    info->tile = (uint32_t)result_int(result, map, "tile", 0, UINT32_MAX);
    info->cost = (int32_t)result_optional_int(result, map, "cost", 0, INT32_MAX);
    info->class_name = result_string_or(result, map, "class", "");
    info->properties = result_properties(result, map);
    info->shapes = result_objects(result, result_optional_list(result, map, "shapes"));
}

static void fill_tile_infos(struct result *result, const wire_value *body, void *root) {
    isobake_tile_infos *infos = root;
    struct wire_list list = result_list(result, body, "tiles");
    infos->first = result_linked_list(result, list, sizeof(isobake_tile_info), fill_tile_info);
    infos->count = list.count;
    infos->revision = result_int(result, body, "revision", 0, INT64_MAX);
}

static bool read_tile_infos(isobake_client *client, struct reply *reply, void *result,
                            struct fault *fault) {
    (void)client;
    return result_build(reply, sizeof(isobake_tile_infos), fill_tile_infos, result, fault);
}

isobake_status isobake_describe_tiles(isobake_client *client, const char *map,
                                      const uint32_t *tiles, size_t count,
                                      const isobake_tile_infos **infos, isobake_ticket *ticket) {
    if (!request_check_array(tiles, count, "tiles", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "describe_tiles");
    request_put_string(out, "map", map);
    wire_open_array(out, "tiles");
    for (size_t i = 0; i < count; i++)
        wire_put_int(out, NULL, tiles[i]);
    wire_close(out);
    return request_submit(
        client, (struct request_options){.read = read_tile_infos, .result = infos}, ticket);
}

static void fill_thumbnail(struct result *result, const wire_value *map, void *member) {
    isobake_thumbnail *thumbnail = member;
    const wire_value *image = wire_find(map, "image");
    thumbnail->tile = (uint32_t)result_int(result, map, "tile", 0, UINT32_MAX);
    if (image)
        thumbnail->png = result_as_bytes(result, image, "image");
}

static void fill_thumbnails(struct result *result, const wire_value *body, void *root) {
    isobake_thumbnails *thumbnails = root;
    struct wire_list list = result_list(result, body, "tiles");
    thumbnails->first = result_linked_list(result, list, sizeof(isobake_thumbnail), fill_thumbnail);
    thumbnails->count = list.count;
    thumbnails->next_tile = (uint32_t)result_optional_int(result, body, "next", 0, UINT32_MAX);
}

static bool read_thumbnails(isobake_client *client, struct reply *reply, void *result,
                            struct fault *fault) {
    (void)client;
    return result_build(reply, sizeof(isobake_thumbnails), fill_thumbnails, result, fault);
}

isobake_status isobake_get_thumbnails(isobake_client *client, const char *map, uint32_t first,
                                      size_t count, const isobake_thumbnails **thumbnails,
                                      isobake_ticket *ticket) {
    struct wire_writer *out = request_begin(client, "get_thumbnails");
    request_put_string(out, "map", map);
    wire_put_int(out, "first", first);
    wire_put_int(out, "count", (int64_t)count);
    return request_submit(
        client, (struct request_options){.read = read_thumbnails, .result = thumbnails}, ticket);
}
