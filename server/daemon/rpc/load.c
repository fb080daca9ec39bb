#include "daemon/rpc/load.h"

#include "daemon/ops/operations.h"
#include "daemon/rpc/change.h"
#include "engine/map/demo.h"
#include "engine/registry/map_watcher.h"
#include "engine/tiled/tiled.h"
#include "util/log.h"

#include <limits.h>
#include <malloc.h>
#include <unistd.h>

struct loading {
    const char *root;
    bool watched;
    struct file_list files;
    struct map *map;
    struct shared_string *sorted; /* the names of layers */
    struct sorted_layers sorted_layers;
    char path[PATH_MAX];
};

static bool load_file(struct loading *loading, const char *path, struct fault *fault) {
    struct tiled_options options = {loading->root, loading->watched ? &loading->files : NULL,
                                    tiled_log_warning, NULL};
    loading->map = tiled_load(path, &options, fault);
    malloc_trim(0); /* what parsing took and freed would otherwise stay resident */
    return loading->map != NULL;
}

static void loading_finish(struct loading *loading) {
    map_unref(loading->map);
    shared_string_unref(loading->sorted);
    sorted_layers_finish(&loading->sorted_layers);
    file_list_finish(&loading->files);
}

/* Sorts the layers that the daemon's options name, in whichever maps have them. */
static bool sort_by_default(struct loading *loading, const struct service_options *options,
                            struct fault *fault) {
    for (size_t i = 0; i < options->sorted_count; i++)
        if (!layer_names_add(&loading->sorted, text_of(options->sorted[i]), fault))
            return false;
    return true;
}

static bool build_scenery(struct loading *loading, struct fault *fault) {
    return sorted_layers_build(&loading->sorted_layers, loading->map->def, loading->sorted, fault);
}

static void warn_of_missing_layers(const struct map_entry *entry,
                                   const struct service_options *options) {
    for (size_t i = 0; i < options->sorted_count; i++)
        if (!map_def_has_layer(entry->map->def, text_of(options->sorted[i])))
            log_warning("map '%s' has no layer '%s' to sort", entry->name, options->sorted[i]);
}

static struct text stem_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return (struct text){name, dot && dot != name ? (size_t)(dot - name) : strlen(name)};
}

bool load_at_start(struct service *service, const char *path, struct fault *fault) {
    struct text name = stem_of(path);
    if (map_registry_find(&service->maps, name))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s: another map is already named '%.*s'", path,
                    TEXT_ARG(name));
    struct loading loading = {.watched = service->options.watch};
    if (!strcmp(path, DEMO_MAP_NAME) && access(path, F_OK) != 0)
        loading.map = demo_map_create(fault);
    else
        load_file(&loading, path, fault);
    bool whole = loading.map && sort_by_default(&loading, &service->options, fault) &&
                 build_scenery(&loading, fault);
    const struct map_entry *entry = whole ? map_registry_put_with(&service->maps, name, loading.map,
                                                                  &loading.sorted_layers, fault)
                                          : NULL;
    if (entry)
        warn_of_missing_layers(entry, &service->options);
    if (entry && loading.files.count)
        watch_start(service, entry, NULL, path, &loading.files);
    loading_finish(&loading);
    return entry != NULL;
}

static void finish_request(struct call *call) {
    loading_finish(call->state);
}

static bool sort_as_requested(struct loading *loading, const wire_value *field,
                              struct fault *fault) {
    struct wire_list names = {0};
    if (field && !wire_as_list(field, "sorted", &names, fault))
        return false;
    if (names.count > MAP_MAX_LAYERS)
        return FAIL(fault, ISOBAKE_TOO_LARGE, "sorted names more than %d layers", MAP_MAX_LAYERS);
    for (size_t i = 0; i < names.count; i++) {
        struct text name;
        if (!wire_as_text(&names.items[i], "sorted", &name, fault))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "sorted must be a list of layers' names");
        if (!map_def_has_layer(loading->map->def, name))
            return FAIL(fault, ISOBAKE_BAD_REQUEST, "sorted: the map has no layer '%.*s'",
                        TEXT_ARG(name));
        if (!layer_names_add(&loading->sorted, name, fault))
            return false;
    }
    return true;
}

static bool load_requested(struct call *call) {
    struct loading *loading = call->state;
    return load_file(loading, loading->path, &call->fault) &&
           sort_as_requested(loading, wire_find(call->request, "sorted"), &call->fault) &&
           build_scenery(loading, &call->fault);
}

static bool install_requested(struct call *call) {
    struct loading *loading = call->state;
    const struct map_entry *entry = change_install(call, loading->map, &loading->sorted_layers);
    if (entry && loading->watched)
        watch_start(call->service, entry, loading->root, loading->path, &loading->files);
    return entry != NULL;
}

bool op_load_map(struct call *call) {
    const struct service_options *options = &call->service->options;
    struct text file;
    if (!options->maps_folder)
        return FAIL(&call->fault, ISOBAKE_BAD_REQUEST,
                    "file cannot be loaded: the daemon was started without --maps");
    if (!change_may_replace(call) ||
        !wire_as_text(wire_find(call->request, "file"), "file", &file, &call->fault))
        return false;
    if (!file.size || file.size >= PATH_MAX || memchr(file.bytes, '\0', file.size) ||
        file.bytes[0] == '/')
        return FAIL(&call->fault, ISOBAKE_BAD_REQUEST,
                    "file must be a path inside the --maps folder, relative to it");
    struct loading *loading = call_make_state(call, sizeof *loading, finish_request);
    if (!loading)
        return false;
    loading->root = options->maps_folder;
    loading->watched = options->watch;
    memcpy(loading->path, file.bytes, file.size);
    return (wire_find(call->request, "sorted") ||
            sort_by_default(loading, options, &call->fault)) &&
           call_chore(call, load_requested, install_requested);
}
