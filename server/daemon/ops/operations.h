/* The first step of each operation. docs/protocol.md says what they do. */
#pragma once

#include "daemon/rpc/call.h"
#include "util/budget.h"

/* Checks a request's version and rights, and runs the operation that it names. */
call_step operation_dispatch;

call_step op_hello, op_stats, op_describe;
call_step op_put_map, op_load_map, op_drop_map;
call_step op_set_tiles, op_get_tiles, op_set_heights, op_get_heights;
call_step op_pick, op_path;
call_step op_put_sprites, op_move_sprites, op_drop_sprites, op_put_image, op_drop_image;
call_step op_frame, op_render;

enum {
    FRAME_MAX_WAIT_MS = 50000, /* nng sends a request again after a minute */
    FRAME_MAX_BLOCKS = 1 << 17,
    GET_TILES_MAX = BUDGET(22),
    GET_GENERATED_MAX_SIDE = 4096,
    PATH_DEFAULT_NODES = BUDGET(20),
    PUT_MAP_MAX_SIDE = 1 << 20,
};
