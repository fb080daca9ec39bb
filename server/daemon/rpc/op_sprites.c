/* Adding, moving and removing sprites. */
#include "daemon/ops/operations.h"

#include "daemon/rpc/sprite_change.h"

static bool run_on_list(struct call *call, const char *key, const struct sprite_editor *editor) {
    struct sprite_change *change = sprite_change_begin(call, editor);
    if (!change || !wire_as_list(wire_find(call->request, key), key, &change->list, &call->fault))
        return false;
    change->reads = change->list.count;
    return sprite_change_run(call);
}

static bool read_puts(struct call *call, struct sprite_change *change) {
    if (!sprite_batch_read_puts(&change->batch, change->list, &change->target, &call->fault))
        return false;
    change->writes = change->batch.count;
    change->added_bytes = change->batch.added_bytes;
    return true;
}

static bool read_moves(struct call *call, struct sprite_change *change) {
    change->writes = change->list.count;
    return sprite_batch_read_moves(&change->batch, change->list, &change->target, &call->fault);
}

static bool write_batch(const struct sprite_change *change, struct sprite_set *set) {
    sprite_batch_apply(&change->batch, set, change->target.def);
    return true;
}

bool op_put_sprites(struct call *call) {
    static const struct sprite_editor editor = {read_puts, write_batch};
    return run_on_list(call, "sprites", &editor);
}

bool op_move_sprites(struct call *call) {
    static const struct sprite_editor editor = {read_moves, write_batch};
    return run_on_list(call, "moves", &editor);
}

static bool read_drops(struct call *call, struct sprite_change *change) {
    struct sprite_id id;
    for (size_t i = 0; i < change->list.count; i++) {
        if (!sprite_id_read(&change->list.items[i], &id, &call->fault)) {
            fault_prefix(&call->fault, "ids[%zu]", i);
            return false;
        }
    }
    change->writes = change->list.count;
    return true;
}

static bool write_drops(const struct sprite_change *change, struct sprite_set *set) {
    struct sprite_id id;
    struct fault fault;
    for (size_t i = 0; i < change->list.count; i++)
        if (sprite_id_read(&change->list.items[i], &id, &fault))
            sprite_set_drop(set, id);
    return true;
}

bool op_drop_sprites(struct call *call) {
    static const struct sprite_editor editor = {read_drops, write_drops};
    bool all = false;
    if (!wire_optional_bool(call->request, "all", &all, &call->fault))
        return false;
    if (!all)
        return run_on_list(call, "ids", &editor);
    struct sprite_change *change = sprite_change_begin(call, &editor);
    if (!change)
        return false;
    change->clears = true;
    return sprite_change_run(call);
}
