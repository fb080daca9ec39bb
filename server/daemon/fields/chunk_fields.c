#include "daemon/fields/chunk_fields.h"

#include "base/array.h"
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

bool decode_stand_ins(const wire_value *request, enum stand_ins *stand_ins, struct fault *fault) {
    static const char *const names[] = {[STAND_INS_NEVER] = "never",
                                        [STAND_INS_AT_DEADLINE] = "at_deadline",
                                        [STAND_INS_AT_ONCE] = "at_once"};
    const wire_value *value = wire_find(request, "stand_ins");
    struct text name;
    if (!value)
        return true;
    if (!wire_as_text(value, "stand_ins", &name, fault))
        return false;
    for (*stand_ins = 0; *stand_ins < COUNT_OF(names); ++*stand_ins)
        if (text_is(name, names[*stand_ins]))
            return true;
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "stand_ins is '%.*s', not never, at_deadline or at_once", TEXT_ARG(name));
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
