#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "engine/edit_sprites.h"

struct drop_sprites_op {
    struct wire_list list;
    struct drop_sprites_request request;
    size_t count;
};

static bool decode_ids(struct task *task, void *state) {
    struct drop_sprites_op *op = state;
    struct sprite_id *ids = task_new_array(task, op->list.count, sizeof *ids);
    for (size_t i = 0; ids && i < op->list.count; i++) {
        if (!decode_sprite_id(&op->list.items[i], &ids[i], &task->fault)) {
            fault_prefix(&task->fault, "ids[%zu]", i);
            return false;
        }
    }
    op->request.ids = ids;
    op->request.count = op->list.count;
    return ids != NULL;
}

bool op_drop_sprites(struct call *call) {
    struct task *task = &call->task;
    struct drop_sprites_op *op = task_new_state(task, sizeof *op, NULL);
    wire_accept(call->request, "ids");
    return op && wire_optional_bool(call->request, "all", &op->request.all, &task->fault) &&
           (op->request.all ||
            wire_as_list(wire_find(call->request, "ids"), "ids", &op->list, &task->fault)) &&
           decode_existing_target(call, &op->request.target) &&
           task_add(task, thread_for_list(op->list.count), decode_ids, op) &&
           engine_drop_sprites(task, &op->request, &op->count) &&
           task_add(task, ON_FRAME_THREAD, encode_sprite_count, &op->count);
}
