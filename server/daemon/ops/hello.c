#include "daemon/ops/operations.h"

#include "daemon/fields/chunk_fields.h"
#include "daemon/fields/effect_fields.h"
#include "daemon/fields/map_document.h"
#include "daemon/fields/map_fields.h"
#include "daemon/fields/path_fields.h"
#include "daemon/fields/property_fields.h"
#include "engine/edit_map.h"
#include "engine/edit_sprites.h"
#include "engine/export_map.h"
#include "engine/map/object_edit.h"
#include "engine/read_costs.h"
#include "engine/read_map.h"
#include "engine/scenery.h"
#include "engine/thumbnails.h"
#include "geometry/fades.h"

#include <isobake/light.h>
#include <isobake/path.h>

static void encode_request_limits(struct wire_writer *reply, const struct service *service) {
    encode_count(reply, "request_bytes", PROTOCOL_MAX_REQUEST_BYTES);
    encode_count(reply, "nesting", PROTOCOL_MAX_DEPTH);
    encode_count(reply, "values", PROTOCOL_MAX_VALUES);
    encode_count(reply, "keys", PROTOCOL_MAX_KEYS);
    encode_count(reply, "read_cells", READ_MAX_VALUES);
    encode_count(reply, "cost_cells", READ_MAX_COSTS);
    encode_count(reply, "edit_cells", EDIT_MAX_CELLS);
    encode_count(reply, "path_nodes", ISOBAKE_MAX_NODES);
    encode_count(reply, "collision_tiles", MAX_COLLISION_TILES);
    encode_count(reply, "thumbnails", THUMBNAILS_MAX);
    encode_count(reply, "data_bytes", MAX_DATA_REPLY_BYTES);
    encode_count(reply, "export_bytes", engine_export_limit(&service->engine));
}

static void encode_view_limits(struct wire_writer *reply) {
    encode_count(reply, "viewport", MAX_VIEWPORT_SIDE);
    wire_put_double(reply, "min_zoom", MIN_ZOOM);
    wire_put_double(reply, "max_zoom", MAX_ZOOM);
    encode_count(reply, "have", STAMP_SET_MAX);
    encode_count(reply, "wait_ms", FRAME_MAX_WAIT_MS);
    encode_count(reply, "frame_blocks", FRAME_MAX_BLOCKS);
    encode_count(reply, "frame_moves", SPRITE_WRITES_AT_ONCE);
    encode_count(reply, "frame_sprites", VIEW_MAX_SPRITES);
    encode_count(reply, "frame_sorted", VIEW_MAX_SORTED);
    encode_count(reply, "actors", VIEW_MAX_ACTORS);
    encode_count(reply, "lights", ISOBAKE_MAX_LIGHTS);
    encode_count(reply, "tints", ISOBAKE_MAX_TINTS);
    encode_count(reply, "tinted_layers", DRAW_MAX_TINTS);
    encode_count(reply, "tinted_cells", MAX_TINTED_GROUND_CELLS);
    encode_count(reply, "revealed", ISOBAKE_MAX_REVEALED);
    encode_count(reply, "scenery_held", SCENERY_MAX_HELD);
    encode_count(reply, "scenery_tiles", SCENERY_MAX_TILES);
    encode_count(reply, "scenery_blocks", SCENERY_MAX_BLOCKS);
}

static void encode_map_limits(struct wire_writer *reply, const struct engine_options *options) {
    encode_count(reply, "maps", options->max_maps);
    encode_count(reply, "map_bytes", options->max_map_bytes);
    encode_count(reply, "map_cells", MAP_MAX_CELLS);
    encode_count(reply, "layers", MAP_MAX_LAYERS);
    encode_count(reply, "map_tilesets", MAX_TILESETS_OF_MAP);
    encode_count(reply, "shared_tilesets", MAX_SHARED_TILESETS);
    encode_count(reply, "objects", MAP_MAX_OBJECTS);
    encode_count(reply, "object_points", OBJECT_MAX_POINTS);
    encode_count(reply, "properties", MAX_PROPERTIES);
    encode_count(reply, "property_nesting", MAX_PROPERTY_DEPTH);
    encode_count(reply, "sprites", options->max_sprites);
    encode_count(reply, "sprite_side", SPRITE_MAX_SIDE);
    encode_count(reply, "sprite_height", SPRITE_MAX_HEIGHT);
    encode_count(reply, "images", SPRITE_MAX_IMAGES);
    encode_count(reply, "image_side", SPRITE_MAX_IMAGE_SIDE);
}

static void encode_limits(struct wire_writer *reply, const struct service *service) {
    const struct engine_options *options = &service->engine.options;
    wire_open_map(reply, "limits");
    encode_request_limits(reply, service);
    encode_view_limits(reply);
    encode_map_limits(reply, options);
    encode_count(reply, "clients", service->options.max_clients);
    encode_count(reply, "queued_bakes", ENGINE_MAX_BAKE_JOBS);
    encode_count(reply, "queued_chores", ENGINE_MAX_BACKGROUND_JOBS);
    encode_count(reply, "unread_replies", NET_MAX_IN_FLIGHT);
    encode_count(reply, "unread_bytes", MAX_UNREAD_BYTES);
    encode_count(reply, "reply_bytes", options->max_reply_bytes);
    encode_count(reply, "cache_bytes", options->cache_bytes);
    encode_count(reply, "block_bytes", options->block_bytes);
    wire_close(reply);
}

bool op_hello(struct call *call) {
    const struct service *service = call->service;
    struct wire_writer *reply = &call->reply;
    wire_put_string(reply, "version", ISOBAKE_VERSION);
    wire_put_int(reply, "protocol", PROTOCOL_VERSION);
    wire_put_bool(reply, "read_only", service->options.read_only);
    wire_open_array(reply, "maps");
    list_for_each (link, &service->engine.maps.maps)
        wire_put_string(reply, NULL, container_of(link, struct map_entry, link)->name);
    wire_close(reply);
    encode_limits(reply, service);
    return true;
}
