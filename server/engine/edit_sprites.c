#include "engine/edit_sprites.h"

/* Each is about a millisecond's work. */
enum { CHECKS_AT_ONCE = 2048, COPIES_AT_ONCE = 4096, SCANS_AT_ONCE = 1 << 17 };

enum { SHRINK_FROM_CAPACITY = 4096, SHRINK_RATIO = 8 };

struct sprite_edit;

/* What differs between the kinds of change. `check` and `write` may run on any thread. */
struct sprite_edit_kind {
    bool (*check_is_long)(const struct sprite_edit *edit); /* null if it never is */
    /* Checks the request against `base`, and works out the edit's `cost`. */
    bool (*check)(struct task *task, struct sprite_edit *edit);
    /* False without memory, and then the set is as it was. */
    bool (*write)(const struct sprite_edit *edit, struct sprite_set *set);
};

struct sprite_edit {
    const struct sprite_edit_kind *kind;
    const void *request;
    const struct map_target *target;
    size_t *count;

    struct sprite_set *base; /* the map's set, as the request was checked against it */
    struct map_def *def;
    struct sprite_set *copy; /* null while the change fits in place */
    bool holds_lock;
    struct sprite_batch batch;
    struct sprite_edit_cost {
        size_t writes, added_sprites, added_bytes;
        bool clears; /* it starts from a set without sprites */
    } cost;
};

/* Lets go of all that depends on the set that the request was checked against. */
static void release_base(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    struct map_registry *maps = &engine_of(task)->maps;
    sprite_batch_clear(&edit->batch);
    map_registry_release_sprites(maps, edit->base);
    map_registry_release_sprites(maps, edit->copy);
    map_def_unref(edit->def);
    if (edit->holds_lock)
        map_registry_unlock(maps, task);
    edit->base = edit->copy = NULL;
    edit->def = NULL;
    edit->holds_lock = false;
}

static task_step take_base;

static bool start_over(struct task *task, struct sprite_edit *edit) {
    release_base(task, edit);
    return task_add(task, ON_FRAME_THREAD, take_base, edit);
}

static bool is_current(const struct sprite_edit *edit, const struct map_entry *entry) {
    return entry->sprites == edit->base && entry->map->def == edit->def;
}

static bool commit(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    struct map_registry *maps = &engine_of(task)->maps;
    struct map_entry *entry = require_map(task, edit->target->name);
    if (!entry || !is_current(edit, entry))
        return entry && start_over(task, edit);

    struct sprite_set *set = edit->copy ? edit->copy : edit->base;
    size_t bytes = sprite_set_bytes(set) + (edit->copy ? 0 : edit->cost.added_bytes);
    if ((edit->cost.added_sprites || edit->cost.added_bytes) &&
        !map_registry_has_sprite_room(maps, entry, bytes, &task->fault))
        return false;
    if (!edit->copy && !edit->kind->write(edit, set))
        return fail_no_memory(&task->fault);
    map_registry_put_sprites(maps, entry, set);
    *edit->count = set->count;
    return true;
}

static bool write_copy(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    edit->copy = sprite_set_copy(edit->base, !edit->cost.clears, edit->cost.added_sprites,
                                 edit->def, &task->fault);
    return edit->copy && (edit->kind->write(edit, edit->copy) || fail_no_memory(&task->fault));
}

static bool write_large_copy(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    if (!write_copy(task, edit))
        return false;
    box_index_build(edit->copy->index);
    sprite_batch_clear(&edit->batch); /* which would be slow on the frame thread */
    return true;
}

static bool needs_copy(const struct sprite_edit *edit) {
    const struct sprite_set *set = edit->base;
    return !sprite_set_has_room(set, edit->cost.added_sprites) || edit->cost.clears ||
           edit->cost.writes > SPRITE_WRITES_AT_ONCE ||
           (set->capacity > SHRINK_FROM_CAPACITY &&
            (set->count + edit->cost.added_sprites) * SHRINK_RATIO < set->capacity);
}

static bool add_locked_step(struct task *task, struct sprite_edit *edit, struct map_entry *entry,
                            task_step *step) {
    entry->lock_holders[LOCK_SPRITES] = task;
    edit->holds_lock = true;
    return task_add(task, ON_BACKGROUND, step, edit);
}

static bool await_turn(struct task *task, void *state) {
    (void)state;
    return task_try_turn(task) || task_await_turn(task);
}

/* Others may change the sprites while it waits, so the request is checked again afterwards. */
static bool start_over_in_turn(struct task *task, struct sprite_edit *edit) {
    return task_add(task, ON_FRAME_THREAD, await_turn, NULL) && start_over(task, edit);
}

static bool write_change(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    struct map_entry *entry = require_map(task, edit->target->name);
    if (!entry || !is_current(edit, entry))
        return entry && start_over(task, edit);
    if (!needs_copy(edit))
        return commit(task, edit);
    if ((edit->base ? edit->base->used : 0) + edit->cost.writes <= COPIES_AT_ONCE)
        return write_copy(task, edit) && commit(task, edit);
    if (!task_try_turn(task))
        return start_over_in_turn(task, edit);
    return add_locked_step(task, edit, entry, write_large_copy) &&
           task_add(task, ON_FRAME_THREAD, commit, edit);
}

static bool check_request(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    edit->cost = (struct sprite_edit_cost){0};
    return edit->kind->check(task, edit);
}

static bool take_base(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    struct map_entry *entry = require_map(task, edit->target->name);
    if (!entry)
        return false;
    if (entry->lock_holders[LOCK_SPRITES])
        return map_registry_await_unlock(&engine_of(task)->maps, task);
    if (!map_target_check(edit->target, entry, &task->fault))
        return false;

    edit->base = sprite_set_ref(entry->sprites);
    edit->def = map_def_ref(entry->map->def);
    if (!edit->kind->check_is_long || !edit->kind->check_is_long(edit))
        return check_request(task, edit) && write_change(task, edit);
    if (!task_try_turn(task))
        return start_over_in_turn(task, edit);
    return add_locked_step(task, edit, entry, check_request) &&
           task_add(task, ON_FRAME_THREAD, write_change, edit);
}

static bool add_edit(struct task *task, const struct sprite_edit_kind *kind, const void *request,
                     const struct map_target *target, size_t *count) {
    struct sprite_edit *edit = task_new_state(task, sizeof *edit, release_base);
    if (!edit)
        return false;
    *edit = (struct sprite_edit){kind, request, target, .count = count};
    return task_add(task, ON_FRAME_THREAD, take_base, edit);
}

static const struct sprite_updates *updates_of(const struct sprite_edit *edit) {
    return &((const struct put_sprites_request *)edit->request)->updates;
}

static bool updates_are_long(const struct sprite_edit *edit) {
    return updates_of(edit)->count > CHECKS_AT_ONCE ||
           sprite_updates_need_art(updates_of(edit), edit->def);
}

static bool check_updates(struct task *task, struct sprite_edit *edit) {
    struct sprite_batch *batch = &edit->batch;
    if (!batch->sprites)
        batch->sprites = task_new_array(task, updates_of(edit)->count, sizeof *batch->sprites);
    if (!batch->sprites || !sprite_batch_fill(batch, updates_of(edit), edit->base, edit->def,
                                              engine_of(task)->options.max_sprites, &task->fault))
        return false;
    edit->cost.writes = batch->count;
    edit->cost.added_sprites = batch->added;
    edit->cost.added_bytes = batch->added_bytes;
    return true;
}

static bool write_updates(const struct sprite_edit *edit, struct sprite_set *set) {
    sprite_batch_apply(&edit->batch, set, edit->def);
    return true;
}

bool engine_put_sprites(struct task *task, const struct put_sprites_request *request,
                        size_t *count) {
    static const struct sprite_edit_kind kind = {updates_are_long, check_updates, write_updates};
    return add_edit(task, &kind, request, &request->target, count);
}

static bool check_drops(struct task *task, struct sprite_edit *edit) {
    const struct drop_sprites_request *request = edit->request;
    (void)task;
    edit->cost.writes = request->count;
    edit->cost.clears = request->all;
    return true;
}

static bool write_drops(const struct sprite_edit *edit, struct sprite_set *set) {
    const struct drop_sprites_request *request = edit->request;
    for (size_t i = 0; i < request->count; i++)
        sprite_set_drop(set, request->ids[i]);
    return true;
}

bool engine_drop_sprites(struct task *task, const struct drop_sprites_request *request,
                         size_t *count) {
    static const struct sprite_edit_kind kind = {NULL, check_drops, write_drops};
    return add_edit(task, &kind, request, &request->target, count);
}

static bool has_same_image(const struct sprite_set *set, const struct image_request *request) {
    const struct sprite_image *held = sprite_set_image(set, request->name);
    return held && held->art->hash == request->image->art->hash &&
           held->centred == request->image->centred;
}

static bool check_new_image(struct task *task, struct sprite_edit *edit) {
    const struct image_request *request = edit->request;
    const struct sprite_set *set = edit->base;
    const struct sprite_image *former = sprite_set_image(set, request->name);
    size_t bytes = request->image->art->bytes, freed = former ? former->art->bytes : 0;
    if (set && !former && set->image_count >= SPRITE_MAX_IMAGES)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "the map holds its limit of %d images",
                    SPRITE_MAX_IMAGES);
    edit->cost.added_bytes = bytes > freed ? bytes - freed : 0;
    edit->cost.writes = former && !has_same_image(set, request) ? sprite_set_count(set) : 0;
    return true;
}

static bool write_new_image(const struct sprite_edit *edit, struct sprite_set *set) {
    const struct image_request *request = edit->request;
    return has_same_image(set, request) || sprite_set_put_image(set, request->image, edit->def);
}

bool engine_put_image(struct task *task, const struct image_request *request, size_t *count) {
    static const struct sprite_edit_kind kind = {NULL, check_new_image, write_new_image};
    return add_edit(task, &kind, request, &request->target, count);
}

static bool scan_is_long(const struct sprite_edit *edit) {
    return sprite_set_count(edit->base) > SCANS_AT_ONCE;
}

static bool check_image_unused(struct task *task, struct sprite_edit *edit) {
    const struct image_request *request = edit->request;
    const struct sprite_image *image = sprite_set_image(edit->base, request->name);
    const struct sprite *user = image ? sprite_set_find_user(edit->base, image) : NULL;
    if (!user)
        return true;
    fault_set(&task->fault, ISOBAKE_BAD_REQUEST, "it still shows image '%.*s'",
              TEXT_ARG(request->name));
    return sprite_blame(sprite_id(user), &task->fault);
}

static bool write_image_drop(const struct sprite_edit *edit, struct sprite_set *set) {
    sprite_set_drop_image(set, ((const struct image_request *)edit->request)->name);
    return true;
}

bool engine_drop_image(struct task *task, const struct image_request *request, size_t *count) {
    static const struct sprite_edit_kind kind = {scan_is_long, check_image_unused,
                                                 write_image_drop};
    return add_edit(task, &kind, request, &request->target, count);
}
