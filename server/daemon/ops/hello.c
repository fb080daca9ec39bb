#include "daemon/ops/operations.h"

#include "daemon/fields/chunk_fields.h"
#include "daemon/fields/map_fields.h"
#include "engine/edit_sprites.h"
#include "engine/read_map.h"

#include <isobake/path.h>

static void encode_limits(struct wire_writer *reply, const struct service *service) {
    const struct engine_options *options = &service->engine.options;
    wire_open_map(reply, "limits");
    encode_count(reply, "request_bytes", PROTOCOL_MAX_REQUEST_BYTES);
    encode_count(reply, "nesting", PROTOCOL_MAX_DEPTH);
    encode_count(reply, "values", PROTOCOL_MAX_VALUES);
    encode_count(reply, "keys", PROTOCOL_MAX_KEYS);
    encode_count(reply, "viewport", MAX_VIEWPORT_SIDE);
    wire_put_double(reply, "min_zoom", MIN_ZOOM);
    wire_put_double(reply, "max_zoom", MAX_ZOOM);
    encode_count(reply, "have", STAMP_SET_MAX);
    encode_count(reply, "wait_ms", FRAME_MAX_WAIT_MS);
    encode_count(reply, "frame_blocks", FRAME_MAX_BLOCKS);
    encode_count(reply, "read_cells", READ_MAX_VALUES);
    encode_count(reply, "maps", options->max_maps);
    encode_count(reply, "map_bytes", options->max_map_bytes);
    encode_count(reply, "map_cells", MAP_MAX_CELLS);
    encode_count(reply, "path_nodes", ISOBAKE_MAX_NODES);
    encode_count(reply, "sprites", options->max_sprites);
    encode_count(reply, "sprite_side", SPRITE_MAX_SIDE);
    encode_count(reply, "sprite_height", SPRITE_MAX_HEIGHT);
    encode_count(reply, "images", SPRITE_MAX_IMAGES);
    encode_count(reply, "image_side", SPRITE_MAX_IMAGE_SIDE);
    encode_count(reply, "frame_moves", SPRITE_WRITES_AT_ONCE);
    encode_count(reply, "frame_sprites", VIEW_MAX_SPRITES);
    encode_count(reply, "frame_sorted", VIEW_MAX_SORTED);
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
