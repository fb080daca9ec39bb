#include "daemon/rpc/sprite_change.h"

/* Each is about a millisecond's work. */
enum { READS_AT_ONCE = 2048, COPIES_AT_ONCE = 4096, SCANS_AT_ONCE = 1 << 17 };

enum { SHRINK_FROM_CAPACITY = 4096, SHRINK_RATIO = 8 };

static void let_others_in(struct call *call) {
    list_for_each (link, &call->service->maps.maps) {
        struct map_entry *entry = container_of(link, struct map_entry, link);
        if (entry->sprite_editor == call)
            entry->sprite_editor = NULL;
    }
    call_unpark_all(call->service);
}

/* Lets go of all that depends on the set that the change was read against. */
static bool forget_reading(struct call *call) {
    struct sprite_change *change = call->state;
    sprite_batch_finish(&change->batch);
    sprite_set_unref(change->base);
    sprite_set_unref(change->copy);
    map_def_unref(change->target.def);
    change->base = change->copy = NULL;
    change->target.def = NULL;
    change->writes = change->added_bytes = 0;
    return true;
}

static void finish_change(struct call *call) {
    forget_reading(call);
    sprite_image_unref(((struct sprite_change *)call->state)->image);
    let_others_in(call);
}

struct sprite_change *sprite_change_begin(struct call *call, const struct sprite_editor *editor) {
    struct sprite_change *change = call_make_state(call, sizeof *change, finish_change);
    if (change)
        change->editor = editor;
    return change;
}

static bool read_change(struct call *call) {
    struct sprite_change *change = call->state;
    return change->editor->read(call, change);
}

static bool write_copy(struct call *call) {
    struct sprite_change *change = call->state;
    change->copy = sprite_set_copy(change->base, !change->clears, change->batch.added,
                                   change->target.def, &call->fault);
    if (!change->copy)
        return false;
    return change->editor->write(change, change->copy) || fail_no_memory(&call->fault);
}

static bool write_and_index_copy(struct call *call) {
    if (!write_copy(call))
        return false;
    box_index_build(((struct sprite_change *)call->state)->copy->index);
    return true;
}

static bool is_current(const struct sprite_change *change, const struct map_entry *entry) {
    return entry->sprites == change->base && entry->map->def == change->target.def;
}

static bool commit(struct call *call, struct map_entry *entry) {
    struct sprite_change *change = call->state;
    struct map_registry *maps = &call->service->maps;
    struct sprite_set *set = change->copy ? change->copy : change->base;
    size_t bytes = sprite_set_bytes(set) + (change->copy ? 0 : change->added_bytes);
    if ((change->batch.added || change->added_bytes) &&
        !map_registry_has_sprite_room(maps, entry, bytes, &call->fault))
        return false;
    if (!change->copy && !change->editor->write(change, set))
        return fail_no_memory(&call->fault);
    map_registry_put_sprites(maps, entry, set);
    wire_put_int(&call->reply, "count", (int64_t)set->count);
    return true;
}

/* Freeing a large set takes long too. If no thread can be had for that, it is done here. */
static bool commit_and_dispose(struct call *call) {
    struct sprite_change *change = call->state;
    struct map_entry *entry = call_map(call);
    if (!entry || !is_current(change, entry))
        return entry && sprite_change_run(call);
    if (!commit(call, entry))
        return false;
    let_others_in(call);
    call_chore(call, forget_reading, NULL);
    return true;
}

static bool needs_copy(const struct sprite_change *change) {
    const struct sprite_set *set = change->base;
    return !sprite_set_has_room(set, change->batch.added) || change->clears ||
           change->writes > SPRITE_WRITES_AT_ONCE ||
           (set->capacity > SHRINK_FROM_CAPACITY &&
            (set->count + change->batch.added) * SHRINK_RATIO < set->capacity);
}

/* A chore for which other changes wait. */
static bool work_alone(struct call *call, struct map_entry *entry, call_step *work,
                       call_step *then) {
    if (!call_take_turn(call))
        return call_await_turn(call, sprite_change_run);
    entry->sprite_editor = call;
    return call_chore(call, work, then);
}

static bool write_change(struct call *call) {
    struct sprite_change *change = call->state;
    struct map_entry *entry = call_map(call);
    if (!entry || !is_current(change, entry))
        return entry && sprite_change_run(call);
    if (!needs_copy(change))
        return commit(call, entry);
    if ((change->base ? change->base->used : 0) + change->writes <= COPIES_AT_ONCE)
        return write_copy(call) && commit(call, entry);
    return work_alone(call, entry, write_and_index_copy, commit_and_dispose);
}

bool sprite_change_run(struct call *call) {
    struct sprite_change *change = call->state;
    if (change->target.def) { /* an earlier try had to wait, or the map was replaced under it */
        forget_reading(call);
        let_others_in(call);
    }
    struct map_entry *entry = call_map(call);
    if (!entry)
        return false;
    if (entry->sprite_editor)
        return call_park(call, sprite_change_run);
    if (!call_check_revision(call, entry))
        return false;
    change->base = sprite_set_ref(entry->sprites);
    change->target = (struct sprite_target){change->base, map_def_ref(entry->map->def),
                                            call->service->options.max_sprites};
    if (change->reads <= READS_AT_ONCE && !sprites_need_art(change->list, entry->map->def) &&
        (!change->scans || sprite_set_count(change->base) <= SCANS_AT_ONCE))
        return read_change(call) && write_change(call);
    return work_alone(call, entry, read_change, write_change);
}
