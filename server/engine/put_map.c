#include "engine/put_map.h"

#include "engine/registry/map_watcher.h"
#include "engine/registry/sprite_handover.h"

struct put_map {
    const struct put_map_request *request;
    int64_t *revision;
    size_t least_bytes;
    struct map_spec spec;
    struct built_map built;
};

static bool may_put(const struct map_registry *maps, const struct map_target *target, size_t bytes,
                    struct fault *fault) {
    return map_registry_has_room(maps, target->name, bytes, fault) &&
           map_target_check(target, map_registry_find(maps, target->name), fault);
}

bool engine_may_put_map(const struct engine *engine, const struct map_target *target,
                        struct fault *fault) {
    return may_put(&engine->maps, target, 0, fault);
}

/* Any thread, since it reads only what is fixed while the engine runs. */
static bool build(struct put_map *put, const struct engine *engine, struct fault *fault) {
    put->spec = put->request->spec;
    put->spec.blocks = engine->blocks;
    put->spec.shared_art = engine->maps.shared_art;
    put->spec.max_bytes = engine->options.max_map_bytes;
    put->spec.lists_files = engine->options.watch;
    put->spec.worldgen.without_verdicts |= engine->options.without_verdicts;
    return map_build(&put->built, &put->spec, fault);
}

static const struct map_entry *install(struct put_map *put, struct engine *engine,
                                       struct fault *fault) {
    const struct map_target *target = &put->request->target;
    if (!engine_may_put_map(engine, target, fault))
        return NULL;
    const struct map_entry *entry =
        map_registry_put(&engine->maps, target->name, &put->built, fault);
    if (entry && put->built.files.count)
        map_watcher_start(&engine->watchers, &engine->maps, entry, &put->spec, &put->built.files,
                          engine->options.watch_quiet_ms);
    return entry;
}

const struct map_entry *engine_put_map_now(struct engine *engine,
                                           const struct put_map_request *request,
                                           struct fault *fault) {
    struct put_map put = {.request = request};
    const struct map_entry *entry =
        build(&put, engine, fault) ? install(&put, engine, fault) : NULL;
    built_map_finish(&put.built);
    return entry;
}

static bool estimate(struct task *task, void *state) {
    struct put_map *put = state;
    (void)task;
    put->least_bytes = map_spec_least_bytes(&put->request->spec);
    return true;
}

static bool check_estimate(struct task *task, void *state) {
    const struct put_map *put = state;
    return may_put(&engine_of(task)->maps, &put->request->target, put->least_bytes, &task->fault);
}

static bool build_step(struct task *task, void *put) {
    return build(put, engine_of(task), &task->fault);
}

static bool install_step(struct task *task, void *state) {
    struct put_map *put = state;
    const struct map_entry *entry = install(put, engine_of(task), &task->fault);
    if (entry)
        *put->revision = entry->revision;
    return entry != NULL;
}

static void clean_up(struct task *task, void *state) {
    map_registry_release_built(&engine_of(task)->maps, &((struct put_map *)state)->built);
}

bool engine_put_map(struct task *task, const struct put_map_request *request, int64_t *revision) {
    struct put_map *put = task_new_state(task, sizeof *put, clean_up);
    if (!put)
        return false;
    *put = (struct put_map){.request = request, .revision = revision};
    return task_add(task, ON_BACKGROUND, estimate, put) &&
           task_add(task, ON_FRAME_THREAD, check_estimate, put) &&
           task_add(task, ON_BACKGROUND, build_step, put) &&
           sprite_handover_add(task, &engine_of(task)->maps, request->target.name, &put->built) &&
           task_add(task, ON_FRAME_THREAD, install_step, put);
}

bool engine_drop_map(struct engine *engine, const struct map_target *target, struct fault *fault) {
    struct map_entry *entry = map_registry_find(&engine->maps, target->name);
    if (!entry)
        return true;
    if (!map_target_check(target, entry, fault))
        return false;
    map_registry_drop(&engine->maps, entry);
    return true;
}
