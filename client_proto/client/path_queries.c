/* Asking the daemon for a path, or for the costs to search by oneself. */
#include <isobake/queries.h>

#include "base/sized_struct.h"
#include "client/change_request.h"
#include "geometry/outcome.h"
#include "geometry/terrain_internal.h"

#include <stdio.h>

static bool read_failure(const wire_value *body, isobake_path *path, struct fault *fault) {
    struct text reason, message;
    if (!wire_as_text(wire_find(body, "reason"), "reason", &reason, fault) ||
        !wire_as_text(wire_find(body, "message"), "message", &message, fault))
        return false;
    path->outcome = outcome_from_name(reason);
    if (path->outcome == ISOBAKE_FOUND)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "reason says that a path was found");
    snprintf(path->message, sizeof path->message, "%.*s", (int)message.size, message.bytes);
    return true;
}

static bool read_node(struct wire_list nodes, struct wire_list elevations, size_t i,
                      isobake_tile *tile, int32_t *elevation, struct fault *fault) {
    int64_t pixels = 0;
    if (!reply_tile(&nodes.items[i], "a node", tile, fault) ||
        (i < elevations.count &&
         !wire_as_int(&elevations.items[i], "an elevation", INT32_MIN, INT32_MAX, &pixels, fault)))
        return false;
    *elevation = (int32_t)pixels;
    return true;
}

/* It checks them all before it writes any. */
static bool read_nodes(const wire_value *body, isobake_path *path, struct fault *fault) {
    const wire_value *heights = wire_find(body, "elevations");
    struct wire_list nodes, elevations = {0};
    isobake_tile tile;
    int32_t elevation;
    if (!reply_int(body, "cost", 0, INT64_MAX, &path->cost, fault) ||
        !wire_as_list(wire_find(body, "nodes"), "nodes", &nodes, fault) ||
        (heights && !wire_as_list(heights, "elevations", &elevations, fault)))
        return false;
    for (size_t i = 0; i < nodes.count; i++)
        if (!read_node(nodes, elevations, i, &tile, &elevation, fault))
            return false;
    path->count = nodes.count;
    for (size_t i = 0; path->nodes && nodes.count <= path->capacity && i < nodes.count; i++)
        read_node(nodes, elevations, i, &path->nodes[i],
                  path->elevations ? &path->elevations[i] : &elevation, fault);
    return true;
}

static bool read_path(isobake_client *client, struct reply *reply, void *result,
                      struct fault *fault) {
    (void)client;
    isobake_path given = {0};
    int64_t visited, revision;
    if ((result && !sized_read(&given, sizeof given, result, "path", fault)) ||
        !reply_int(reply->body, "visited", 0, INT32_MAX, &visited, fault) ||
        !reply_int(reply->body, "revision", 0, INT64_MAX, &revision, fault))
        return false;
    isobake_path path = {.nodes = given.nodes,
                         .capacity = given.capacity,
                         .elevations = given.elevations,
                         .outcome = ISOBAKE_FOUND,
                         .visited = (size_t)visited,
                         .version = (uint64_t)revision};
    bool reached = true;
    if (!wire_as_bool(wire_find(reply->body, "found"), "found", &path.found, fault) ||
        !wire_optional_bool(reply->body, "reached", &reached, fault) ||
        (!(path.found && reached) && !read_failure(reply->body, &path, fault)) ||
        (path.found && !read_nodes(reply->body, &path, fault)))
        return false;
    if (result)
        sized_write(result, &path, sizeof path);
    return !path.nodes || path.count <= path.capacity ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the path has %zu nodes, and path.capacity is %zu",
                path.count, path.capacity);
}

static bool take_collision(isobake_collision *known, const isobake_collision *given,
                           struct fault *fault) {
    *known = (isobake_collision){0};
    return !given ||
           (sized_read(known, sizeof *known, given, "collision", fault) &&
            request_check_array(known->tiles, known->tile_count, "collision.tiles", fault));
}

static void put_flag(struct wire_writer *out, const char *key, bool is_set) {
    if (is_set)
        wire_put_bool(out, key, true);
}

static void put_collision(struct wire_writer *out, const isobake_collision *collision) {
    request_put_string(out, "cost_property", collision->cost_property);
    request_put_string(out, "collision_layer", collision->layer);
    put_flag(out, "collision_shapes", collision->shapes);
    put_flag(out, "collision_only", collision->only);
    if (!collision->tiles)
        return;
    wire_open_array(out, "collision_tiles");
    for (size_t i = 0; i < collision->tile_count; i++)
        wire_put_int(out, NULL, collision->tiles[i]);
    wire_close(out);
}

static void put_end(struct wire_writer *out, const char *key, isobake_tile tile, bool has_z,
                    int32_t z) {
    wire_open_array(out, key);
    wire_put_int(out, NULL, tile.x);
    wire_put_int(out, NULL, tile.y);
    if (has_z)
        wire_put_int(out, NULL, z);
    wire_close(out);
}

static void put_pixels(struct wire_writer *out, const char *key, int32_t pixels) {
    if (pixels)
        wire_put_int(out, key, pixels == ISOBAKE_ZERO_PIXELS ? 0 : pixels);
}

static void put_options(struct wire_writer *out, const isobake_path_options *options) {
    wire_put_bool(out, "simplify", options->simplify);
    put_flag(out, "nearest", options->nearest);
    put_flag(out, "heights", options->heights);
    if (options->four_directions)
        wire_put_bool(out, "diagonal", false);
    if (options->max_ratio != 0)
        wire_put_double(out, "max_ratio", options->max_ratio);
    if (!options->heights)
        return;
    put_pixels(out, "max_step", options->max_step);
    put_pixels(out, "max_drop", options->max_drop);
    put_pixels(out, "headroom", options->headroom);
}

isobake_status isobake_get_path(isobake_client *client, const isobake_path_query *query,
                                isobake_path *path, isobake_ticket *ticket) {
    struct fault *fault = &client->fault;
    isobake_path_query known;
    isobake_path_options options = {0};
    isobake_collision collision;
    if (!sized_read(&known, sizeof known, query, "query", fault) ||
        (known.options && !sized_read(&options, sizeof options, known.options, "options", fault)) ||
        !take_collision(&collision, known.collision, fault) ||
        (path && !sized_check(path, "path", fault)))
        return fault->status;
    options.simplify |= known.simplify;
    collision.cost_property = known.cost_property ? known.cost_property : collision.cost_property;
    collision.layer = known.collision_layer ? known.collision_layer : collision.layer;

    struct wire_writer *out = request_begin(client, "path");
    request_put_string(out, "map", known.map);
    put_end(out, "from", known.from, options.heights && options.has_from_z, options.from_z);
    put_end(out, "to", known.to, options.heights && options.has_to_z, options.to_z);
    put_flag(out, "tiled_cells", known.tiled_cells);
    if (known.max_nodes)
        wire_put_int(out, "max_nodes", known.max_nodes);
    put_options(out, &options);
    put_collision(out, &collision);
    return request_submit(
        client, (struct request_options){.read = read_path, .result = path, .may_not_fit = true},
        ticket);
}

static bool read_terrain(isobake_client *client, struct reply *reply, void *result,
                         struct fault *fault) {
    (void)client;
    const wire_value *body = reply->body;
    isobake_grid grid;
    isobake_area area;
    int64_t revision;
    struct text costs;
    if (!reply_int(body, "revision", 0, INT64_MAX, &revision, fault) ||
        !reply_int32(body, "tile_width", 1, INT32_MAX, &grid.tile_w, fault) ||
        !reply_int32(body, "tile_height", 1, INT32_MAX, &grid.tile_h, fault) ||
        !reply_int32(body, "x", -GRID_LIMIT, GRID_LIMIT, &area.x, fault) ||
        !reply_int32(body, "y", -GRID_LIMIT, GRID_LIMIT, &area.y, fault) ||
        !reply_int32(body, "w", 1, GRID_LIMIT + 1 - area.x, &area.w, fault) ||
        !reply_int32(body, "h", 1, GRID_LIMIT + 1 - area.y, &area.h, fault) ||
        !wire_as_bin(wire_find(body, "costs"), "costs", &costs, fault))
        return false;
    if ((int64_t)costs.size != 2 * (int64_t)area.w * area.h)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "costs is not of w by h cells");
    isobake_terrain *terrain;
    struct box tiles = box_moved((struct box){0, 0, area.w, area.h}, area.x, area.y);
    isobake_status status = terrain_create_over(grid, tiles, &terrain);
    if (status != ISOBAKE_OK)
        return FAIL(fault, status, "a terrain of %d by %d tiles cannot be made", area.w, area.h);
    const uint8_t *bytes = (const uint8_t *)costs.bytes;
    for (int32_t y = area.y; y < tiles.y1; y++)
        for (int32_t x = area.x; x < tiles.x1; x++, bytes += 2)
            isobake_terrain_set_ground(
                terrain, (isobake_tile){x, y},
                (isobake_ground){.tile = 1, .cost = bytes[0] | bytes[1] << 8});
    terrain->version = (uint64_t)revision;
    if (result)
        *(isobake_terrain **)result = terrain;
    else
        isobake_terrain_destroy(terrain);
    return true;
}

isobake_status isobake_get_terrain(isobake_client *client, const char *map,
                                   const isobake_area *area, const isobake_collision *collision,
                                   isobake_terrain **terrain, isobake_ticket *ticket) {
    isobake_collision known;
    if (terrain)
        *terrain = NULL;
    if (!take_collision(&known, collision, &client->fault))
        return client->fault.status;
    struct wire_writer *out = request_begin(client, "get_costs");
    request_put_string(out, "map", map);
    if (area) {
        wire_put_int(out, "x", area->x);
        wire_put_int(out, "y", area->y);
        wire_put_int(out, "w", area->w);
        wire_put_int(out, "h", area->h);
    }
    put_collision(out, &known);
    return request_submit(client, (struct request_options){.read = read_terrain, .result = terrain},
                          ticket);
}
