#include "daemon/ops/operations.h"

#include "daemon/fields/map_fields.h"
#include "daemon/fields/object_fields.h"
#include "engine/read_objects.h"

struct get_objects_op {
    struct find_objects_request request;
    struct find_objects_result result;
};

/* Its depth is `d`, as an object's is, or `h`, as in `get_tiles`. */
static bool decode_area(const wire_value *fields, struct find_objects_request *request,
                        struct fault *fault) {
    isobake_rect *area = &request->area;
    *area = (isobake_rect){.w = 1, .h = 1};
    request->has_area = wire_find(fields, "x") || wire_find(fields, "y") ||
                        wire_find(fields, "w") || wire_find(fields, "h") || wire_find(fields, "d");
    if (!request->has_area)
        return true;
    if (!wire_as_finite(wire_find(fields, "x"), "x", &area->x, fault) ||
        !wire_as_finite(wire_find(fields, "y"), "y", &area->y, fault) ||
        !wire_optional_finite(fields, "w", &area->w, fault) ||
        !wire_optional_finite(fields, "h", &area->h, fault) ||
        !wire_optional_finite(fields, "d", &area->h, fault))
        return false;
    return (area->w > 0 && area->h > 0) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "w and d must be above 0");
}

static bool encode_objects(struct task *task, void *state) {
    const struct get_objects_op *op = state;
    const struct find_objects_result *result = &op->result;
    const struct map_def *def = result->map->def;
    struct wire_writer *reply = &call_of(task)->reply;
    wire_put_int(reply, "revision", result->revision);
    wire_open_array(reply, "objects");
    for (size_t i = 0; i < result->count; i++) {
        struct layer_object found = result->objects[i];
        struct grid_shape placed = shape_on_layer(def, found.layer, &found.object->shape);
        wire_open_map(reply, NULL);
        encode_object(reply, def, found.object, &placed);
        wire_put_string(reply, "layer", found.layer->name);
        bool tiled_cells = op->request.area_in_editor_cells;
        if (tiled_cells || found.object->shape.kind == SHAPE_TILE) {
            isobake_tile cell = object_cell(def, found.object, &placed, tiled_cells);
            wire_put_pair(reply, "cell", cell.x, cell.y);
        }
        wire_close(reply);
        if (!check_reply_size(reply, &task->fault))
            return false;
    }
    wire_close(reply);
    return true;
}

bool op_get_objects(struct call *call) {
    struct task *task = &call->task;
    struct get_objects_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_map(call, &op->request.map) &&
           decode_optional_text(call, "layer", &op->request.layer) &&
           decode_optional_text(call, "class", &op->request.class_name) &&
           decode_optional_text(call, "name", &op->request.name) &&
           decode_tiled_cells(call, &op->request.area_in_editor_cells) &&
           decode_area(call->request, &op->request, &task->fault) &&
           engine_find_objects(task, &op->request, &op->result) &&
           task_add(task, ON_SAME_THREAD, encode_objects, op);
}
