#include "engine/frame/view_actors.h"

#include "engine/frame/view_sprites.h"

struct art_job {
    const struct sprite_updates *actors;
    struct map_def *def;
};

static void release_def(struct task *task, void *state) {
    (void)task;
    map_def_unref(((struct art_job *)state)->def);
}

static bool prepare_art(struct task *task, void *state) {
    const struct art_job *job = state;
    return sprite_updates_prepare_art(job->actors, job->def, &task->fault);
}

bool view_actors_prepare(struct task *task, const struct sprite_updates *actors,
                         struct map_def *def) {
    if (!sprite_updates_need_art(actors, def))
        return true;
    struct art_job *job = task_new_state(task, sizeof *job, release_def);
    if (!job)
        return false;
    *job = (struct art_job){actors, map_def_ref(def)};
    return task_add(task, ON_BACKGROUND, prepare_art, job);
}

bool view_list_actors(const struct view *view, const struct map_entry *entry,
                      const struct sprite_updates *actors, struct draw_list *list,
                      struct fault *fault) {
    struct draw_list_view listed = view_for_list(view, VIEW_MAX_SPRITES);
    struct sprite_updates one = *actors;
    one.count = 1;
    for (size_t i = 0; view->shows_sprites && i < actors->count; i++, one.items++) {
        struct sprite actor;
        struct sprite_batch batch = {.sprites = &actor};
        bool ok =
            sprite_batch_fill(&batch, &one, entry->sprites, view->map->def, SIZE_MAX, fault) &&
            (!batch.count || draw_list_add_actor(list, &listed, &actor) || fail_no_memory(fault));
        sprite_batch_clear(&batch);
        if (!ok)
            return false;
    }
    return true;
}
