#include "engine/registry/sprite_handover.h"

struct handover {
    struct map_registry *maps;
    struct text name;
    struct built_map *built;
    bool holds_lock;
};

static bool copy_sprites(struct task *task, void *state) {
    struct built_map *built = ((struct handover *)state)->built;
    built->sprites = sprite_set_copy(built->former_sprites, true, 0, built->map->def, &task->fault);
    if (built->sprites)
        box_index_build(built->sprites->index);
    return built->sprites != NULL;
}

static bool take_sprites(struct task *task, void *state) {
    struct handover *handover = state;
    struct built_map *built = handover->built;
    struct map_entry *entry = built->map ? map_registry_find(handover->maps, handover->name) : NULL;
    const struct sprite_set *set = entry ? entry->sprites : NULL;
    if (!set || !set->tile_count || set->used <= SPRITE_COPIES_AT_ONCE ||
        !map_entry_keeps_sprites(entry, built->map->def))
        return true;
    if (entry->lock_holders[LOCK_SPRITES])
        return map_registry_await_unlock(handover->maps, task);
    if (!task_try_turn(task))
        return task_await_turn(task);
    entry->lock_holders[LOCK_SPRITES] = task;
    handover->holds_lock = true;
    built->former_sprites = sprite_set_ref(entry->sprites);
    return task_add(task, ON_BACKGROUND, copy_sprites, handover);
}

static void unlock(struct task *task, void *state) {
    const struct handover *handover = state;
    if (handover->holds_lock)
        map_registry_unlock(handover->maps, task);
}

bool sprite_handover_add(struct task *task, struct map_registry *maps, struct text name,
                         struct built_map *built) {
    struct handover *handover = task_new_state(task, sizeof *handover, unlock);
    if (!handover)
        return false;
    *handover = (struct handover){maps, name, built, false};
    return task_add(task, ON_FRAME_THREAD, take_sprites, handover);
}
