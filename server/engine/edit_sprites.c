#include "engine/edit_sprites.h"

/* Each is about a millisecond's work. */
enum { CHECKS_AT_ONCE = 2048, LOOSENINGS_AT_ONCE = 2048, SCANS_AT_ONCE = 1 << 17 };

/* Copying takes time in proportion to the whole set, so a batch that changes less than one sprite
 * in IN_PLACE_SHARE is applied in place. */
enum { IN_PLACE_SHARE = 8 };

enum { SHRINK_FROM_CAPACITY = 4096, SHRINK_RATIO = 8 };

struct sprite_edit;

/* What differs between the kinds of change. `check` and `write` may run on any thread. */
struct sprite_edit_kind {
    bool (*check_is_long)(const struct sprite_edit *edit); /* null means never */
    /* Checks the request against `base`, and works out the edit's `cost`. */
    bool (*check)(struct task *task, struct sprite_edit *edit);
    /* False without memory, and then the set is as it was. */
    bool (*write)(const struct sprite_edit *edit, struct sprite_set *set);
    bool allows_no_map; /* if set, an unknown map is no error and nothing is done */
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
    size_t loosened;                   /* how many of the batch loosen_some() has done */
    struct sprite_image *shared_image; /* a reference to the one that the request names, or null */
    struct sprite_edit_cost {
        size_t writes, added_sprites, added_bytes;
        bool clears;          /* it starts from a set without sprites */
        bool changes_nothing; /* so it is not made, and wakes no watcher */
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
    sprite_image_unref(edit->shared_image);
    if (edit->holds_lock)
        map_registry_unlock(maps, task);
    edit->base = edit->copy = NULL;
    edit->def = NULL;
    edit->shared_image = NULL;
    edit->holds_lock = false;
    edit->loosened = 0;
}

static task_step take_base;

static bool start_over(struct task *task, struct sprite_edit *edit) {
    release_base(task, edit);
    return task_add(task, ON_FRAME_THREAD, take_base, edit);
}

/* What a step returns when its map is gone. */
static bool end_without_map(struct task *task, struct sprite_edit *edit) {
    release_base(task, edit);
    return edit->kind->allows_no_map;
}

static bool is_current(const struct sprite_edit *edit, const struct map_entry *entry) {
    return entry->sprites == edit->base && entry->map->def == edit->def;
}

static bool succeed(struct task *task, struct sprite_edit *edit, const struct sprite_set *set) {
    if (edit->count)
        *edit->count = sprite_set_count(set);
    release_base(task, edit); /* the task may go on to other maps */
    return true;
}

static bool commit(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    struct map_registry *maps = &engine_of(task)->maps;
    struct map_entry *entry = require_map(task, edit->target->name);
    if (!entry || !is_current(edit, entry))
        return entry ? start_over(task, edit) : end_without_map(task, edit);

    struct sprite_set *set = edit->copy ? edit->copy : edit->base;
    size_t bytes = sprite_set_bytes(set) + (edit->copy ? 0 : edit->cost.added_bytes);
    if ((edit->cost.added_sprites || edit->cost.added_bytes) &&
        !map_registry_has_sprite_room(maps, entry, bytes, &task->fault))
        return false;
    if (!edit->copy && !edit->kind->write(edit, set))
        return fail_no_memory(&task->fault);
    map_registry_put_sprites(maps, entry, set);
    return succeed(task, edit, set);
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
    sprite_batch_clear(&edit->batch); /* this would be slow on the frame thread */
    return true;
}

static bool needs_copy(const struct sprite_edit *edit) {
    const struct sprite_set *set = edit->base;
    return !sprite_set_has_room(set, edit->cost.added_sprites) || edit->cost.clears ||
           (edit->cost.writes > SPRITE_WRITES_AT_ONCE &&
            edit->cost.writes > set->count / IN_PLACE_SHARE) ||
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

/* Most of the cost of moving a sprite that was at rest is in the index. That part shows in no
 * frame, so it is done in slices, between other requests. */
static void loosen_some(struct sprite_edit *edit) {
    struct sprite_set *set = edit->base;
    for (int i = 0; i < LOOSENINGS_AT_ONCE && edit->loosened < edit->batch.count; i++) {
        const struct sprite *held =
            sprite_set_find(set, sprite_id(&edit->batch.sprites[edit->loosened++]));
        if (held)
            box_index_loosen(set->index, (uint32_t)(held - set->sprites));
    }
}

static bool write_change(struct task *task, void *state) {
    struct sprite_edit *edit = state;
    struct map_entry *entry = require_map(task, edit->target->name);
    if (!entry || !is_current(edit, entry))
        return entry ? start_over(task, edit) : end_without_map(task, edit);
    if (edit->cost.changes_nothing)
        return succeed(task, edit, edit->base);
    if (!needs_copy(edit) && edit->batch.count > SPRITE_WRITES_AT_ONCE &&
        edit->loosened < edit->batch.count) {
        loosen_some(edit);
        return task_yield(task);
    }
    if (!needs_copy(edit))
        return commit(task, edit);
    if ((edit->base ? edit->base->used : 0) + edit->cost.writes <= SPRITE_COPIES_AT_ONCE)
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
        return end_without_map(task, edit);
    if (entry->lock_holders[LOCK_SPRITES])
        return map_registry_await_unlock(&engine_of(task)->maps, task);
    if (!edit->kind->allows_no_map && !map_target_check(edit->target, entry, &task->fault))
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
    edit->cost.changes_nothing = !sprite_batch_changes(batch, edit->base);
    return true;
}

static bool write_updates(const struct sprite_edit *edit, struct sprite_set *set) {
    sprite_batch_apply(&edit->batch, set, edit->def);
    return true;
}

bool engine_put_sprites(struct task *task, const struct put_sprites_request *request,
                        size_t *count) {
    static const struct sprite_edit_kind kind = {updates_are_long, check_updates,
                                                 .write = write_updates};
    return add_edit(task, &kind, request, &request->target, count);
}

static bool check_drops(struct task *task, struct sprite_edit *edit) {
    const struct drop_sprites_request *request = edit->request;
    (void)task;
    edit->cost.writes = request->count;
    edit->cost.clears = request->all;
    size_t unknown = 0;
    while (unknown < request->count && unknown < CHECKS_AT_ONCE &&
           !sprite_set_find(edit->base, request->ids[unknown]))
        unknown++;
    edit->cost.changes_nothing =
        request->all ? !sprite_set_count(edit->base) : unknown == request->count;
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
    static const struct sprite_edit_kind kind = {NULL, check_drops, .write = write_drops};
    return add_edit(task, &kind, request, &request->target, count);
}

static bool has_same_image(const struct sprite_set *set, const struct image_request *request) {
    const struct sprite_image *held = sprite_set_image(set, request->name);
    return held && !held->is_shared && held->hash == request->image->hash;
}

static bool check_new_image(struct task *task, struct sprite_edit *edit) {
    const struct image_request *request = edit->request;
    const struct sprite_set *set = edit->base;
    const struct sprite_image *former = sprite_set_image(set, request->name);
    size_t bytes = sprite_image_bytes(request->image);
    size_t freed = former && !former->is_shared ? sprite_image_bytes(former) : 0;
    if (set && !former && set->image_count >= SPRITE_MAX_IMAGES)
        return FAIL(&task->fault, ISOBAKE_TOO_LARGE, "the map holds its limit of %d images",
                    SPRITE_MAX_IMAGES);
    edit->cost.added_bytes = bytes > freed ? bytes - freed : 0;
    edit->cost.writes = former ? sprite_set_count(set) : 0;
    edit->cost.changes_nothing = has_same_image(set, request);
    return true;
}

static bool write_new_image(const struct sprite_edit *edit, struct sprite_set *set) {
    const struct image_request *request = edit->request;
    return sprite_set_put_image(set, request->image, edit->def);
}

static bool find_shared_image(struct task *task, struct sprite_edit *edit) {
    const struct image_request *request = edit->request;
    const struct sprite_image *held = sprite_set_image(edit->base, request->name);
    const struct sprite_image *shared =
        sprite_set_image(engine_of(task)->maps.shared_images, request->name);
    edit->shared_image = shared ? sprite_image_ref((struct sprite_image *)shared) : NULL;
    edit->cost.writes = held ? sprite_set_count(edit->base) : 0;
    edit->cost.changes_nothing = held == shared || (held && !held->is_shared);
    return true;
}

/* A dropped image stays for a sprite that began to show it since the drop was checked. */
static bool write_shared_image(const struct sprite_edit *edit, struct sprite_set *set) {
    const struct image_request *request = edit->request;
    const struct sprite_image *held = sprite_set_image(set, request->name);
    if (edit->shared_image)
        return sprite_set_put_image(set, edit->shared_image, edit->def);
    if (!sprite_set_find_user(set, held))
        sprite_set_drop_image(set, request->name);
    return true;
}

/* Brings a map's use of the named shared image up to date: adds, replaces or removes it. */
static const struct sprite_edit_kind follow_shared_image = {
    NULL, find_shared_image, write_shared_image, .allows_no_map = true};

static bool add_edit_of_each_map(struct task *task, const struct sprite_edit_kind *kind,
                                 const struct image_request *request) {
    list_for_each (link, &engine_of(task)->maps.maps) {
        const struct map_entry *entry = container_of(link, struct map_entry, link);
        size_t size = strlen(entry->name);
        struct map_target *target = task_new_state(task, sizeof *target + size, NULL);
        if (!target)
            return false;
        target->name = (struct text){memcpy(target + 1, entry->name, size), size};
        if (!add_edit(task, kind, request, target, NULL))
            return false;
    }
    return true;
}

static bool change_shared_image(struct task *task, void *state) {
    const struct image_request *request = state;
    return map_registry_share_image(&engine_of(task)->maps, request->name, request->image,
                                    &task->fault) &&
           add_edit_of_each_map(task, &follow_shared_image, request);
}

bool engine_put_image(struct task *task, const struct image_request *request, size_t *count) {
    static const struct sprite_edit_kind kind = {NULL, check_new_image, .write = write_new_image};
    return request->is_shared
               ? task_add(task, ON_FRAME_THREAD, change_shared_image, (void *)request)
               : add_edit(task, &kind, request, &request->target, count);
}

static bool scan_is_long(const struct sprite_edit *edit) {
    return sprite_set_count(edit->base) > SCANS_AT_ONCE;
}

/* Dropping a map's own image never drops a shared one of that name, nor the reverse. */
static const struct sprite_image *image_to_drop(const struct sprite_set *set,
                                                const struct image_request *request) {
    const struct sprite_image *image = sprite_set_image(set, request->name);
    return image && image->is_shared == request->is_shared ? image : NULL;
}

static bool check_image_unused(struct task *task, struct sprite_edit *edit) {
    const struct image_request *request = edit->request;
    const struct sprite_image *image = image_to_drop(edit->base, request);
    const struct sprite *user = image ? sprite_set_find_user(edit->base, image) : NULL;
    /* A shared image goes only once every map has passed the check. */
    edit->cost.changes_nothing = !image || request->is_shared;
    if (!user)
        return true;
    fault_set(&task->fault, ISOBAKE_BAD_REQUEST, "it still shows image '%.*s'",
              TEXT_ARG(request->name));
    sprite_blame(sprite_id(user), &task->fault);
    if (request->is_shared)
        fault_prefix(&task->fault, "map '%.*s'", TEXT_ARG(edit->target->name));
    return false;
}

static bool write_image_drop(const struct sprite_edit *edit, struct sprite_set *set) {
    const struct image_request *request = edit->request;
    sprite_set_drop_image(set, request->name);
    return true;
}

bool engine_drop_image(struct task *task, const struct image_request *request, size_t *count) {
    static const struct sprite_edit_kind own = {scan_is_long, check_image_unused,
                                                .write = write_image_drop};
    static const struct sprite_edit_kind shared = {scan_is_long, check_image_unused,
                                                   write_image_drop, .allows_no_map = true};
    if (request->is_shared)
        return add_edit_of_each_map(task, &shared, request) &&
               task_add(task, ON_FRAME_THREAD, change_shared_image, (void *)request);
    return add_edit(task, &own, request, &request->target, count) &&
           add_edit(task, &follow_shared_image, request, &request->target, NULL);
}
