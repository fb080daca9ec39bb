#include "engine/export_map.h"

#include "engine/jobs/deferred_free.h"

struct map_export {
    struct export_result *result;
    struct export_options options;
    struct map *map;
};

/* A layer that is sorted only because a request named it would not be when it is loaded again. */
static bool find_named_layers(struct map_export *job, struct fault *fault) {
    struct sorted_layers by_property = {0};
    bool ok = sorted_layers_build(&by_property, job->map, NULL, fault);
    for (size_t i = 0; i < job->map->def->layer_count; i++)
        if (layer_set_has(&by_property.layers, i))
            layer_set_put(&job->options.sorted_layers, i, false);
    sorted_layers_finish(&by_property);
    return ok;
}

static bool write_files(struct task *task, void *state) {
    struct map_export *job = state;
    return find_named_layers(job, &task->fault) &&
           export_map(job->map, &job->options, &job->result->files, &task->fault);
}

static bool begin(struct task *task, void *state) {
    struct map_export *job = state;
    const struct map_entry *entry = require_map(task, job->options.name);
    if (!entry)
        return false;
    job->map = map_ref(entry->map);
    job->options.sorted_layers = entry->sorted_layers.layers;
    job->result->revision = entry->revision;
    return task_add(task, ON_BACKGROUND, write_files, job);
}

static void finish_files(void *files) {
    exported_files_finish(files);
}

static void clean_up(struct task *task, void *state) {
    struct map_export *job = state;
    deferred_finish(engine_of(task)->runner.background, finish_files, &job->result->files,
                    sizeof job->result->files);
    map_unref(job->map);
}

size_t engine_export_limit(const struct engine *engine) {
    /* For a moment the files are held twice: as they are, and in the reply. */
    size_t room = engine->options.max_reply_bytes / 2;
    return room < EXPORT_MAX_BYTES ? room : EXPORT_MAX_BYTES;
}

bool engine_export_map(struct task *task, const struct export_request *request,
                       struct export_result *result) {
    struct map_export *job = task_new_state(task, sizeof *job, clean_up);
    if (!job)
        return false;
    *result = (struct export_result){0};
    *job =
        (struct map_export){result, .options = {request->map, request->is_json,
                                                .max_bytes = engine_export_limit(engine_of(task))}};
    return task_add(task, ON_FRAME_THREAD, begin, job);
}
