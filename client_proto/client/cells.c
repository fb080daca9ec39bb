/* Reading and filling rectangles of cells. */
#include <isobake/map_edit.h>

#include "base/sized_struct.h"
#include "client/change_request.h"

static bool read_tiles(isobake_client *client, struct reply *reply, void *result,
                       struct fault *fault) {
    (void)client;
    isobake_tiles tiles;
    struct wire_list list;
    int64_t tile;
    if (!sized_read(&tiles, sizeof tiles, result, "tiles", fault) ||
        !reply_int(reply->body, "revision", 0, INT64_MAX, &tiles.revision, fault) ||
        !wire_as_list(wire_find(reply->body, "tiles"), "tiles", &list, fault))
        return false;
    if ((int64_t)list.count != (int64_t)tiles.cells.w * tiles.cells.h)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "tiles is not of the size that was asked for");
    for (size_t i = 0; i < list.count; i++)
        if (!wire_as_int(&list.items[i], "a tile", 0, UINT32_MAX, &tile, fault))
            return false;
    for (size_t i = 0; tiles.tiles && i < list.count; i++) {
        wire_as_int(&list.items[i], "a tile", 0, UINT32_MAX, &tile, fault);
        tiles.tiles[i] = (uint32_t)tile;
    }
    sized_write(result, &tiles, sizeof tiles);
    return true;
}

isobake_status isobake_get_tiles(isobake_client *client, const char *map, isobake_tiles *tiles,
                                 isobake_ticket *ticket) {
    isobake_tiles known;
    if (!sized_read(&known, sizeof known, tiles, "tiles", &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "get_tiles");
    request_put_string(out, "map", map);
    request_put_string(out, "layer", known.layer);
    request_put_area(out, known.cells);
    request_put_flag(out, "tiled_cells", known.tiled_cells);
    if (known.by_index)
        wire_put_int(out, "layer_index", known.layer_index);
    return request_submit(client, (struct request_options){.read = read_tiles, .result = tiles},
                          ticket);
}

static void put_fill(struct wire_writer *out, isobake_fill fill) {
    if (!fill.cells.w && !fill.cells.h)
        fill.cells.w = fill.cells.h = 1;
    wire_open_map(out, NULL);
    request_put_area(out, fill.cells);
    wire_put_int(out, "tile", fill.tile);
    request_put_string(out, "layer", fill.layer);
    wire_close(out);
}

isobake_status isobake_fill_tiles(isobake_client *client, const isobake_fill_edit *edit,
                                  int64_t *revision, isobake_ticket *ticket) {
    isobake_fill_edit known;
    struct fault *fault = &client->fault;
    if (!sized_read(&known, sizeof known, edit, "edit", fault) ||
        !request_check_array(known.fills, known.fill_count, "edit.fills", fault))
        return fault->status;
    struct wire_writer *out = request_begin(client, "set_tiles");
    request_put_string(out, "map", known.map);
    request_put_flag(out, "tiled_cells", known.tiled_cells);
    if (known.by_index)
        wire_put_int(out, "layer_index", known.layer_index);
    wire_open_array(out, "tiles");
    for (size_t i = 0; i < known.fill_count; i++)
        put_fill(out, known.fills[i]);
    wire_close(out);
    return request_submit_change(client, known.if_revision, revision, ticket);
}
