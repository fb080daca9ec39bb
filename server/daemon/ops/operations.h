/* The operations of the protocol, each in the file of its name or of a close relative:
 * `move_sprites` is in put_sprites.c. docs/protocol.md says what they do.
 *
 * An operation decodes its request into one of the engine's structs, and adds the engine's steps
 * and then a step of its own that encodes the result. */
#pragma once

#include "daemon/rpc/call.h"

extern const struct operation operations[];

typedef bool op_function(struct call *call);

op_function op_hello, op_stats, op_describe;
op_function op_put_map, op_load_map, op_drop_map;
op_function op_set_tiles, op_get_tiles, op_set_heights, op_get_heights;
op_function op_get_objects, op_put_objects, op_drop_objects, op_describe_tiles;
op_function op_put_tileset, op_drop_tileset, op_export_map;
op_function op_get_thumbnails;
op_function op_pick, op_path, op_get_costs;
op_function op_put_sprites, op_move_sprites, op_drop_sprites, op_put_image, op_drop_image;
op_function op_frame, op_render, op_scenery, op_watch;
