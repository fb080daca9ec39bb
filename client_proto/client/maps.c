/* The operations that make and change maps. */
#include "base/sized_struct.h"
#include "client/change_request.h"
#include "client/view_fields.h"

static uint64_t tile_count(const isobake_map *map) {
    return map->width > 0 && map->height > 0 ? (uint64_t)map->width * map->height : 0;
}

static uint64_t height_bytes(const isobake_map *map) {
    return map->heights && tile_count(map)
               ? ((uint64_t)map->width + 1) * ((uint64_t)map->height + 1) * sizeof *map->heights
               : 0;
}

static void put_heights(struct wire_writer *out, const isobake_map *map) {
    size_t size = height_bytes(map);
    wire_put_bin(out, "heights", map->heights, size);
    /* The wire has the low byte first, whatever this machine has. */
    for (size_t at = 0; !out->failed && at < size; at += sizeof *map->heights) {
        uint16_t height = (uint16_t)map->heights[at / sizeof *map->heights];
        memcpy(out->bytes + out->size - size + at, (uint8_t[]){height & 0xff, height >> 8}, 2);
    }
    if (map->height_scale != 0)
        wire_put_double(out, "height_scale", map->height_scale);
}

isobake_status isobake_put_map(isobake_client *client, const isobake_map *map, int64_t *revision,
                               isobake_ticket *ticket) {
    isobake_map known;
    struct fault *fault = &client->fault;
    if (!sized_read(&known, sizeof known, map, "map", fault) ||
        !request_check_array(known.tiles, tile_count(&known), "map.tiles", fault) ||
        !request_check_array(known.heights, height_bytes(&known), "map.heights", fault) ||
        !request_check_array(known.palette, known.palette_count, "map.palette", fault))
        return fault->status;
    struct wire_writer *out = request_begin(client, "put_map");
    request_put_string(out, "map", known.name);
    wire_put_int(out, "width", known.width);
    wire_put_int(out, "height", known.height);
    wire_put_bin(out, "tiles", known.tiles, tile_count(&known));
    if (known.grid.tile_w > 0)
        wire_put_int(out, "tile_width", known.grid.tile_w);
    if (known.grid.tile_h > 0)
        wire_put_int(out, "tile_height", known.grid.tile_h);
    if (known.heights)
        put_heights(out, &known);
    if (known.palette)
        request_put_palette(out, known.palette, known.palette_count);
    if (known.biome)
        wire_put_int(out, "biome", known.biome);
    return request_submit_change(client, known.if_revision, revision, ticket);
}

isobake_status isobake_load_map(isobake_client *client, const isobake_map_file *map,
                                int64_t *revision, isobake_ticket *ticket) {
    isobake_map_file known;
    if (!sized_read(&known, sizeof known, map, "map", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "load_map");
    request_put_string(out, "map", known.name);
    request_put_string(out, "file", known.file);
    put_layer_names(out, "sorted", known.sorted);
    request_put_flag(out, "allow_missing", known.allow_missing);
    return request_submit_change(client, known.if_revision, revision, ticket);
}

isobake_status isobake_drop_map(isobake_client *client, const char *map, isobake_ticket *ticket) {
    request_put_string(request_begin(client, "drop_map"), "map", map);
    return request_submit_change(client, 0, NULL, ticket);
}

isobake_status isobake_set_tiles(isobake_client *client, const isobake_edit *edit,
                                 int64_t *revision, isobake_ticket *ticket) {
    isobake_edit known;
    struct fault *fault = &client->fault;
    if (!sized_read(&known, sizeof known, edit, "edit", fault) ||
        !request_check_array(known.changes, known.change_count, "edit.changes", fault))
        return fault->status;
    struct wire_writer *out = request_begin(client, "set_tiles");
    request_put_string(out, "map", known.map);
    request_put_string(out, "layer", known.layer);
    wire_open_array(out, "tiles");
    for (size_t i = 0; i < known.change_count; i++) {
        wire_open_array(out, NULL);
        wire_put_int(out, NULL, known.changes[i].x);
        wire_put_int(out, NULL, known.changes[i].y);
        wire_put_int(out, NULL, known.changes[i].tile);
        wire_close(out);
    }
    wire_close(out);
    return request_submit_change(client, known.if_revision, revision, ticket);
}
