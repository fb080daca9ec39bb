#include "daemon/ops/operations.h"

#include "daemon/fields/sprite_fields.h"
#include "engine/edit_sprites.h"

struct drop_image_op {
    struct image_request request;
    size_t count;
};

bool op_drop_image(struct call *call) {
    struct task *task = &call->task;
    struct drop_image_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_image_target(call, &op->request) &&
           engine_drop_image(task, &op->request, &op->count) &&
           task_add(task, ON_FRAME_THREAD, encode_sprite_count, &op->count);
}
