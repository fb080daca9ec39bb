/* `put_objects`, and `drop_objects`. */
#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/object_fields.h"
#include "engine/edit_map.h"

struct objects_op {
    struct wire_list list;
    struct object_write model;
    struct object_writes writes;
    struct edit_objects_request request;
    int64_t revision;
};

static bool decode_writes(struct task *task, void *state) {
    struct objects_op *op = state;
    bool ok = decode_object_writes(task, op->list, &op->model, &op->writes);
    op->request.writes = op->writes.items;
    op->request.count = op->writes.count;
    return ok;
}

static bool decode_ids(struct task *task, void *state) {
    struct objects_op *op = state;
    uint32_t *ids = task_new_array(task, op->list.count, sizeof *ids);
    for (size_t i = 0; ids && i < op->list.count; i++) {
        int64_t id;
        if (!wire_as_int(&op->list.items[i], "each of ids", 1, INT32_MAX, &id, &task->fault))
            return false;
        ids[i] = (uint32_t)id;
    }
    op->request.dropped_ids = ids;
    op->request.count = op->list.count;
    return ids != NULL;
}

static void clean_up(struct task *task, void *state) {
    object_writes_finish(task, &((struct objects_op *)state)->writes);
}

static bool edit_objects(struct call *call, const char *key, task_step *decode) {
    struct task *task = &call->task;
    struct objects_op *op = task_new_state(task, sizeof *op, clean_up);
    return op && wire_as_list(wire_find(call->request, key), key, &op->list, &task->fault) &&
           decode_existing_target(call, &op->request.target) &&
           (decode == decode_ids || decode_optional_text(call, "layer", &op->model.layer)) &&
           task_add(task, ON_BACKGROUND, decode, op) &&
           engine_edit_objects(task, &op->request, &op->revision) &&
           task_add(task, ON_FRAME_THREAD, encode_revision, &op->revision);
}

bool op_put_objects(struct call *call) {
    return edit_objects(call, "objects", decode_writes);
}

bool op_drop_objects(struct call *call) {
    return edit_objects(call, "ids", decode_ids);
}
