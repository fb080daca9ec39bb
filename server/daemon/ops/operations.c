#include "daemon/ops/operations.h"

const struct operation operations[] = {
    {"frame", op_frame, OP_READS},
    {"render", op_render, OP_READS},
    {"pick", op_pick, OP_READS},
    {"path", op_path, OP_READS},
    {"hello", op_hello, OP_READS},
    {"stats", op_stats, OP_READS},
    {"describe", op_describe, OP_READS},
    {"get_tiles", op_get_tiles, OP_READS},
    {"set_tiles", op_set_tiles, OP_CHANGES},
    {"get_heights", op_get_heights, OP_READS},
    {"set_heights", op_set_heights, OP_CHANGES},
    {"put_map", op_put_map, OP_CHANGES},
    {"load_map", op_load_map, OP_CHANGES},
    {"drop_map", op_drop_map, OP_CHANGES},
    {"put_sprites", op_put_sprites, OP_CHANGES},
    {"move_sprites", op_move_sprites, OP_CHANGES},
    {"drop_sprites", op_drop_sprites, OP_CHANGES},
    {"put_image", op_put_image, OP_CHANGES},
    {"drop_image", op_drop_image, OP_CHANGES},
    {0},
};
