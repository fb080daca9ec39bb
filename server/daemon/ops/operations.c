#include "daemon/ops/operations.h"

#include "base/array.h"

enum effect { READS, CHANGES };

static const struct operation {
    const char *name;
    call_step *run;
    enum effect effect;
} operations[] = {
    {"frame", op_frame, READS},
    {"render", op_render, READS},
    {"pick", op_pick, READS},
    {"path", op_path, READS},
    {"hello", op_hello, READS},
    {"stats", op_stats, READS},
    {"describe", op_describe, READS},
    {"get_tiles", op_get_tiles, READS},
    {"set_tiles", op_set_tiles, CHANGES},
    {"get_heights", op_get_heights, READS},
    {"set_heights", op_set_heights, CHANGES},
    {"put_map", op_put_map, CHANGES},
    {"load_map", op_load_map, CHANGES},
    {"drop_map", op_drop_map, CHANGES},
    {"put_sprites", op_put_sprites, CHANGES},
    {"move_sprites", op_move_sprites, CHANGES},
    {"drop_sprites", op_drop_sprites, CHANGES},
    {"put_image", op_put_image, CHANGES},
    {"drop_image", op_drop_image, CHANGES},
};

static bool check_version(struct call *call) {
    int64_t version;
    return wire_optional_int(call->request, "v", PROTOCOL_VERSION, PROTOCOL_VERSION, &version,
                             &call->fault) ||
           FAIL(&call->fault, ISOBAKE_BAD_REQUEST, "v must be %d, the protocol version spoken here",
                PROTOCOL_VERSION);
}

bool operation_dispatch(struct call *call) {
    struct text name;
    if (!check_version(call) ||
        !wire_as_text(wire_find(call->request, "op"), "op", &name, &call->fault))
        return false;
    for (const struct operation *op = operations; op < operations + COUNT_OF(operations); op++) {
        if (!text_is(name, op->name))
            continue;
        if (op->effect == CHANGES && call->service->options.read_only)
            return FAIL(&call->fault, ISOBAKE_READ_ONLY, "%s is refused: the daemon is read-only",
                        op->name);
        return op->run(call);
    }
    return FAIL(&call->fault, ISOBAKE_UNKNOWN_OP, "there is no op '%.*s'", TEXT_ARG(name));
}
