#include "daemon/ops/operations.h"

#include "daemon/fields/effect_fields.h"
#include "daemon/fields/map_fields.h"
#include "daemon/fields/pixel_fields.h"
#include "daemon/fields/sprite_fields.h"
#include "daemon/fields/view_fields.h"
#include "engine/render.h"

struct render_op {
    struct render_request request;
    struct render_result result;
};

static bool decode_style(struct call *call, struct render_request *request) {
    struct fault *fault = &call->task.fault;
    const wire_value *background = wire_find(call->request, "background");
    struct text filter = text_of("smooth");
    if (!decode_optional_text(call, "filter", &filter) ||
        (background && !wire_as_color(background, "background", &request->background, fault)))
        return false;
    request->nearest = text_is(filter, "nearest");
    return request->nearest || text_is(filter, "smooth") ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "filter is '%.*s', not smooth or nearest",
                TEXT_ARG(filter));
}

static bool decode_since(const wire_value *field, struct render_request *request,
                         struct fault *fault) {
    int64_t since = 0;
    bool ok = !field || wire_as_int(field, "since", 0, MAX_SAFE_INTEGER, &since, fault);
    request->only_changes = field != NULL;
    request->since = (uint64_t)since;
    return ok;
}

static bool decode_request(struct call *call, struct render_request *request) {
    struct fault *fault = &call->task.fault;
    const struct map_entry *entry = decode_view(call, &request->view);
    request->lend_memory = lease_shm; /* so a raw picture is painted where the client reads it */
    return entry && decode_encoding(call->request, &request->encoding, fault) && decode_shm(call) &&
           decode_view_moves(call, entry, &request->moves) && decode_style(call, request) &&
           decode_effects(call, entry, &request->view) &&
           decode_since(wire_find(call->request, "since"), request, fault) &&
           wire_optional_bool(call->request, "fresh", &request->fresh, fault);
}

static void encode_patches(struct wire_writer *reply, const struct render_result *result) {
    wire_put_int(reply, "stamp", (int64_t)result->stamp);
    wire_open_array(reply, "patches");
    for (size_t i = 0; i < result->patch_count; i++) {
        struct box box = result->patches[i].box;
        wire_open_map(reply, NULL);
        wire_put_int(reply, "x", box.x0);
        wire_put_int(reply, "y", box.y0);
        wire_put_int(reply, "w", box.x1 - box.x0);
        wire_put_int(reply, "h", box.y1 - box.y0);
        encode_count(reply, "size", result->patches[i].size);
        wire_close(reply);
    }
    wire_close(reply);
}

static bool encode_result(struct task *task, void *state) {
    const struct render_op *op = state;
    const struct render_result *result = &op->result;
    struct call *call = call_of(task);
    encode_view(&call->reply, result->view);
    wire_put_int(&call->reply, "w", result->view->w);
    wire_put_int(&call->reply, "h", result->view->h);
    encode_format(call, op->request.encoding.format);
    encode_left_out(&call->reply, &op->request.view);
    if (op->request.only_changes)
        encode_patches(&call->reply, result);
    if (!result->size)
        wire_put_bin(&call->reply, "pixels", "", 0);
    else if (result->blob)
        encode_pixels(call, result->blob);
    else
        encode_leased_pixels(call, result->bytes, result->size);
    return true;
}

bool op_render(struct call *call) {
    struct task *task = &call->task;
    struct render_op *op = task_new_state(task, sizeof *op, NULL);
    return op && decode_request(call, &op->request) &&
           engine_render(task, &op->request, &op->result) &&
           task_add(task, ON_FRAME_THREAD, encode_result, op);
}
