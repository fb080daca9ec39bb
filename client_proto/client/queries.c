/* The operations on a map's ground: picking and heights. */
#include <isobake/queries.h>

#include "base/sized_struct.h"
#include "client/change_request.h"
#include "client/view_effects.h"
#include "client/view_fields.h"

#include <stdio.h>

static void copy_string(const wire_value *value, char *out, size_t size) {
    if (value && value->type == MSGPACK_OBJECT_STR)
        snprintf(out, size, "%.*s", (int)value->via.str.size, value->via.str.ptr);
}

static bool read_picked_sprite(const wire_value *body, isobake_picked *picked,
                               struct fault *fault) {
    const wire_value *id = wire_find(body, "sprite");
    int64_t tile = 0;
    picked->has_sprite = id != NULL;
    copy_string(id, picked->sprite_name, sizeof picked->sprite_name);
    copy_string(wire_find(body, "layer"), picked->layer, sizeof picked->layer);
    if (!wire_optional_int(body, "sprite_tile", 0, UINT32_MAX, &tile, fault))
        return false;
    picked->sprite_tile = (uint32_t)tile;
    return *picked->sprite_name ||
           wire_optional_int(body, "sprite", INT64_MIN, INT64_MAX, &picked->sprite_number, fault);
}

static bool read_picked_art(const wire_value *art, isobake_picked *picked, struct fault *fault) {
    int64_t tile = 0, object = 0;
    picked->has_art = art != NULL;
    copy_string(wire_find(art, "layer"), picked->art_layer, sizeof picked->art_layer);
    if ((art && !reply_tile(wire_find(art, "cell"), "cell", &picked->art_cell, fault)) ||
        !wire_optional_int(art, "tile", 0, UINT32_MAX, &tile, fault) ||
        !wire_optional_int(wire_find(art, "object"), "id", 0, UINT32_MAX, &object, fault))
        return false;
    picked->art_tile = (uint32_t)tile;
    picked->art_object = (uint32_t)object;
    return true;
}

static bool read_picked(isobake_client *client, struct reply *reply, void *result,
                        struct fault *fault) {
    (void)client;
    const wire_value *tile = wire_find(reply->body, "tile");
    isobake_picked picked = {.has_tile = tile != NULL};
    if ((tile && !reply_tile(tile, "tile", &picked.tile, fault)) ||
        !read_picked_sprite(reply->body, &picked, fault) ||
        !read_picked_art(wire_find(reply->body, "art"), &picked, fault) ||
        !reply_int(reply->body, "revision", 0, INT64_MAX, &picked.revision, fault))
        return false;
    if (result)
        sized_write(result, &picked, sizeof picked);
    return true;
}

isobake_status isobake_pick(isobake_client *client, const isobake_view *view, isobake_point screen,
                            isobake_picked *picked, isobake_ticket *ticket) {
    isobake_view known;
    if (!view_copy_with_defaults(&known, view, &client->fault) ||
        (picked && !sized_check(picked, "picked", &client->fault)))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "pick");
    view_put(out, &known);
    view_put_presence(out, &known);
    wire_put_double(out, "x", screen.x);
    wire_put_double(out, "y", screen.y);
    return request_submit(client, (struct request_options){.read = read_picked, .result = picked},
                          ticket);
}

isobake_status isobake_set_heights(isobake_client *client, const isobake_height_edit *edit,
                                   int64_t *revision, isobake_ticket *ticket) {
    isobake_height_edit known;
    struct fault *fault = &client->fault;
    if (!sized_read(&known, sizeof known, edit, "edit", fault) ||
        !request_check_array(known.changes, known.change_count, "edit.changes", fault))
        return fault->status;
    struct wire_writer *out = request_begin(client, "set_heights");
    request_put_string(out, "map", known.map);
    wire_open_array(out, "heights");
    for (size_t i = 0; i < known.change_count; i++) {
        wire_open_array(out, NULL);
        wire_put_int(out, NULL, known.changes[i].x);
        wire_put_int(out, NULL, known.changes[i].y);
        wire_put_double(out, NULL, known.changes[i].height);
        wire_close(out);
    }
    wire_close(out);
    if (known.height_scale != 0)
        wire_put_double(out, "height_scale", known.height_scale);
    return request_submit_change(client, known.if_revision, revision, ticket);
}

static bool read_heights(isobake_client *client, struct reply *reply, void *result,
                         struct fault *fault) {
    (void)client;
    isobake_heights heights;
    struct wire_list list;
    int64_t height;
    if (!sized_read(&heights, sizeof heights, result, "heights", fault) ||
        !reply_int(reply->body, "revision", 0, INT64_MAX, &heights.revision, fault) ||
        !wire_as_list(wire_find(reply->body, "heights"), "heights", &list, fault))
        return false;
    if ((int64_t)list.count != (int64_t)heights.corners.w * heights.corners.h)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "heights is not of the size that was asked for");
    for (size_t i = 0; i < list.count; i++)
        if (!wire_as_int(&list.items[i], "a height", INT16_MIN, INT16_MAX, &height, fault))
            return false;
    for (size_t i = 0; heights.pixels && i < list.count; i++) {
        wire_as_int(&list.items[i], "a height", INT16_MIN, INT16_MAX, &height, fault);
        heights.pixels[i] = (int16_t)height;
    }
    sized_write(result, &heights, sizeof heights);
    return true;
}

isobake_status isobake_get_heights(isobake_client *client, const char *map,
                                   isobake_heights *heights, isobake_ticket *ticket) {
    isobake_heights known;
    if (!sized_read(&known, sizeof known, heights, "heights", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "get_heights");
    request_put_string(out, "map", map);
    wire_put_int(out, "x", known.corners.x);
    wire_put_int(out, "y", known.corners.y);
    wire_put_int(out, "w", known.corners.w);
    wire_put_int(out, "h", known.corners.h);
    return request_submit(client, (struct request_options){.read = read_heights, .result = heights},
                          ticket);
}
