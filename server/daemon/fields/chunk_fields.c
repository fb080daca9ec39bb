#include "daemon/fields/chunk_fields.h"

#include "engine/map/content_hash.h"

#include <math.h>

bool decode_have(struct call *call, struct stamp_set *have) {
    struct task *task = &call->task;
    const wire_value *field = wire_find(call->request, "have");
    struct wire_list list = {0};
    if (field && !wire_as_list(field, "have", &list, &task->fault))
        return false;
    if (list.count > STAMP_SET_MAX)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "have names more than %d stamps",
                    STAMP_SET_MAX);
    if (!stamp_set_init(have, list.count, task))
        return false;
    for (const wire_value *item = list.items; list.count--; item++) {
        int64_t stamp;
        if (item->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
            stamp = item->via.i64;
        else if (!wire_as_int(item, "each stamp in have", 0, MAX_SAFE_INTEGER, &stamp,
                              &task->fault))
            return false;
        stamp_set_add(have, (uint64_t)stamp);
    }
    return true;
}

bool decode_wait(const wire_value *request, uint64_t *wait_ms, struct fault *fault) {
    double asked = (double)*wait_ms;
    if (!wire_optional_finite(request, "wait_ms", &asked, fault))
        return false;
    if (asked < 0)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "wait_ms must be 0 or more");
    *wait_ms = (uint64_t)ceil(fmin(asked, FRAME_MAX_WAIT_MS));
    return true;
}

/* A client that will wait longer than by default means to have the exact picture. */
bool decode_stand_ins(struct call *call, uint64_t wait_ms, enum stand_ins *stand_ins) {
    const wire_value *body = call->request;
    struct fault *fault = &call->task.fault;
    bool allowed = wait_ms <= FRAME_WAIT_MS, asked = false;
    if (!wire_optional_bool(body, "stand_ins", &asked, fault))
        return false;
    if (wire_find(body, "stand_ins"))
        *stand_ins = asked ? STAND_INS_AT_ONCE : STAND_INS_NEVER;
    else
        *stand_ins = allowed ? STAND_INS_AT_DEADLINE : STAND_INS_NEVER;
    return true;
}

struct block_list {
    struct wire_writer *reply;
    size_t count;
};

static bool encode_block(int32_t bx, int32_t by, void *context) {
    struct block_list *list = context;
    wire_put_pair(list->reply, NULL, bx, by);
    return ++list->count <= FRAME_MAX_BLOCKS;
}

bool encode_blocks(struct call *call, const struct view *view, const struct draw_params *shown) {
    struct block_list list = {&call->reply, 0};
    wire_open_array(&call->reply, "blocks");
    find_blocks_in_box(view->map, shown, viewport_world(&view->viewport), encode_block, &list);
    wire_close(&call->reply);
    return list.count <= FRAME_MAX_BLOCKS ||
           FAIL(&call->task.fault, ISOBAKE_TOO_LARGE, "blocks: the view holds more than %d",
                FRAME_MAX_BLOCKS);
}
