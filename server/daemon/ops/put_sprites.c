/* `put_sprites`, and `move_sprites`, which takes the same fields for sprites that exist. */
#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "engine/edit_sprites.h"

struct updates_op {
    struct wire_list list;
    struct put_sprites_request request;
    size_t count;
};

static bool update_sprites(struct call *call, bool are_moves) {
    struct task *task = &call->task;
    const char *key = are_moves ? "moves" : "sprites";
    struct updates_op *op = task_new_state(task, sizeof *op, NULL);
    if (!op || !wire_as_list(wire_find(call->request, key), key, &op->list, &task->fault))
        return false;
    const struct map_entry *entry = decode_existing_target(call, &op->request.target);
    if (!entry)
        return false;
    op->request.updates.are_moves = are_moves;
    return add_sprite_decoding(call, op->list, entry, &op->request.updates) &&
           engine_put_sprites(task, &op->request, &op->count) &&
           task_add(task, ON_FRAME_THREAD, encode_sprite_count, &op->count);
}

bool op_put_sprites(struct call *call) {
    return update_sprites(call, false);
}

bool op_move_sprites(struct call *call) {
    return update_sprites(call, true);
}
