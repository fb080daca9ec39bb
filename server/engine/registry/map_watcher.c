/* Editors save by rename, so it is the folders that are watched and not the files.
 *
 * An event leads, once things are quiet, to a chore that loads the map if its files have changed.
 * The folders are then watched afresh, since the map may use others now. One more chore looks for a
 * change that came before those watches did. With no events, nothing runs. */
#include "engine/registry/map_watcher.h"

#include "engine/tiled/tiled.h"
#include "util/log.h"

#include <malloc.h>
#include <stdlib.h>

enum { QUIET_MS = 100 };

enum suspicion {
    SUSPECT_NOTHING,
    SUSPECT_GAP,    /* the time in which the folders were not watched */
    SUSPECT_FOLDER, /* something else in a folder changed, or the folder itself */
    SUSPECT_FILE,
};

struct folder {
    uv_fs_event_t handle;
    struct folder *next;
    char path[]; /* empty, or with a last slash */
};

struct watch {
    struct list link;
    struct service *service;
    char name[MAX_NAME_BYTES + 1];
    uint64_t load_id; /* of the served map, for as long as it is the one from this file */
    const char *root;
    struct file_list files;
    struct shared_string *sorted; /* the names of layers */
    struct folder *folders;
    uv_timer_t timer;
    enum suspicion suspicion;

    /* While it is busy, the chore owns these and reads `files`. */
    bool busy;
    struct job chore;
    struct map *replaced; /* for the next chore to free, since that may take long */
    struct {
        enum suspicion cause;
        bool tried;
        struct map *map;
        struct sorted_layers sorted_layers;
        struct file_list files;
        struct fault fault;
    } reload;

    char path[];
};

static void free_folder(uv_handle_t *handle) {
    free(container_of(handle, struct folder, handle));
}

static void close_folders(struct folder *folder) {
    for (; folder; folder = folder->next)
        uv_close((uv_handle_t *)&folder->handle, free_folder);
}

static void free_watch(uv_handle_t *timer) {
    struct watch *watch = container_of(timer, struct watch, timer);
    map_unref(watch->replaced);
    file_list_finish(&watch->files);
    shared_string_unref(watch->sorted);
    sorted_layers_finish(&watch->reload.sorted_layers);
    free(watch);
}

static void stop(struct watch *watch) {
    list_remove(&watch->link);
    close_folders(watch->folders);
    uv_close((uv_handle_t *)&watch->timer, free_watch);
}

static bool is_wanted(const struct watch *watch) {
    const struct map_entry *entry = map_registry_find(&watch->service->maps, text_of(watch->name));
    return entry && entry->history.load_id == watch->load_id;
}

static void on_quiet(uv_timer_t *timer);

/* Only the map's own files put the chore off, so that a busy folder cannot starve it. */
static void suspect(struct watch *watch, enum suspicion suspicion) {
    if (suspicion > watch->suspicion)
        watch->suspicion = suspicion;
    if (suspicion == SUSPECT_FILE || !uv_is_active((uv_handle_t *)&watch->timer))
        uv_timer_start(&watch->timer, on_quiet, QUIET_MS, 0);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    (void)events, (void)status;
    struct watch *watch = handle->data;
    const char *folder = container_of(handle, struct folder, handle)->path;
    size_t length = strlen(folder);
    bool listed = false;
    for (size_t i = 0; name && !listed && i < watch->files.count; i++) {
        const char *path = watch->files.items[i].path;
        listed = !strncmp(path, folder, length) && !strcasecmp(path + length, name);
    }
    suspect(watch, listed ? SUSPECT_FILE : SUSPECT_FOLDER);
}

/* Watches the folder that the first `length` bytes of `path` name. Returns libuv's status. */
static int watch_folder(struct watch *watch, const char *path, size_t length) {
    for (const struct folder *known = watch->folders; known; known = known->next)
        if (text_is((struct text){path, length}, known->path))
            return 0;
    struct folder *folder = calloc(1, sizeof *folder + length + 1);
    if (!folder)
        return UV_ENOMEM;
    memcpy(folder->path, path, length);
    uv_fs_event_init(watch->service->loop, &folder->handle);
    folder->handle.data = watch;
    int status = uv_fs_event_start(&folder->handle, on_event, length ? folder->path : ".", 0);
    if (status) {
        close_folders(folder);
        return status;
    }
    folder->next = watch->folders;
    watch->folders = folder;
    return 0;
}

/* A folder that is missing is awaited in the nearest one above it. */
static int watch_folder_of(struct watch *watch, const char *path) {
    for (size_t length = strlen(path);; length--) {
        while (length && path[length - 1] != '/')
            length--;
        int status = watch_folder(watch, path, length);
        if (!length || (status != UV_ENOENT && status != UV_ENOTDIR))
            return status;
    }
}

static void watch_folders(struct watch *watch) {
    struct folder *old = watch->folders;
    int failure = 0;
    watch->folders = NULL;
    for (size_t i = 0; i < watch->files.count; i++) {
        int status = watch_folder_of(watch, watch->files.items[i].path);
        failure = status ? status : failure;
    }
    close_folders(old);
    if (failure)
        log_warning("map '%s': cannot watch all of its files: %s", watch->name,
                    uv_strerror(failure));
}

static void reload(struct job *chore, struct worker *worker) {
    (void)worker;
    struct watch *watch = container_of(chore, struct watch, chore);
    if (watch->replaced) {
        map_unref(watch->replaced);
        watch->replaced = NULL;
        malloc_trim(0);
    }
    watch->reload.tried = watch->reload.cause == SUSPECT_FILE || file_list_is_stale(&watch->files);
    if (!watch->reload.tried)
        return;
    struct tiled_options options = {watch->root, &watch->reload.files, tiled_log_warning, NULL};
    struct map *map = tiled_load(watch->path, &options, &watch->reload.fault);
    if (map && sorted_layers_build(&watch->reload.sorted_layers, map->def, watch->sorted,
                                   &watch->reload.fault))
        watch->reload.map = map;
    else
        map_unref(map);
    malloc_trim(0);
}

static void install(struct watch *watch) {
    struct map *map = watch->reload.map;
    if (map)
        watch->replaced =
            map_ref(map_registry_find(&watch->service->maps, text_of(watch->name))->map);
    const struct map_entry *entry =
        map ? map_registry_put_with(&watch->service->maps, text_of(watch->name), map,
                                    &watch->reload.sorted_layers, &watch->reload.fault)
            : NULL;
    if (entry) {
        watch->load_id = entry->history.load_id;
        log_info("map '%s' was reloaded", watch->name);
    } else {
        log_warning("map '%s' stays as it was: %s", watch->name, watch->reload.fault.message);
    }
}

static void conclude(struct watch *watch) {
    if (watch->reload.tried) {
        install(watch);
        /* Without memory the new list may lack files. The old one serves until the next event. */
        if (!watch->reload.map && watch->reload.fault.status == ISOBAKE_NO_MEMORY)
            return;
        file_list_finish(&watch->files);
        watch->files = watch->reload.files;
        watch->reload.files = (struct file_list){0};
    } else if (watch->reload.cause == SUSPECT_GAP) {
        return;
    }
    watch_folders(watch);
    suspect(watch, SUSPECT_GAP);
}

static void on_reloaded(struct job *chore) {
    struct watch *watch = container_of(chore, struct watch, chore);
    watch->busy = false;
    if (watch->suspicion)
        suspect(watch, watch->suspicion);
    if (is_wanted(watch))
        conclude(watch);
    else
        stop(watch);
    map_unref(watch->reload.map);
    sorted_layers_finish(&watch->reload.sorted_layers);
    file_list_finish(&watch->reload.files);
}

static void on_quiet(uv_timer_t *timer) {
    struct watch *watch = container_of(timer, struct watch, timer);
    if (watch->busy)
        return;
    if (!is_wanted(watch)) {
        stop(watch);
        return;
    }
    watch->reload.cause = watch->suspicion;
    watch->reload.map = NULL;
    watch->chore = (struct job){.run = reload, .done = on_reloaded};
    watch->busy = thread_pool_submit(watch->service->chores, &watch->chore, PRIORITY_NOW, 0);
    if (watch->busy)
        watch->suspicion = SUSPECT_NOTHING;
    else
        suspect(watch, watch->suspicion);
}

void watch_start(struct service *service, const struct map_entry *entry, const char *root,
                 const char *path, struct file_list *files) {
    list_for_each (link, &service->watches) {
        struct watch *other = container_of(link, struct watch, link);
        if (!other->busy && !is_wanted(other))
            stop(other);
    }
    struct watch *watch = malloc(sizeof *watch + strlen(path) + 1);
    if (!watch) {
        log_warning("map '%s': cannot watch its files: out of memory", entry->name);
        return;
    }
    *watch = (struct watch){
        .service = service, .load_id = entry->history.load_id, .root = root, .files = *files};
    *files = (struct file_list){0};
    watch->sorted = shared_string_ref(entry->sorted_layers.names);
    memcpy(watch->name, entry->name, sizeof watch->name);
    memcpy(watch->path, path, strlen(path) + 1);
    list_append(&service->watches, &watch->link);
    uv_timer_init(service->loop, &watch->timer);
    watch_folders(watch);
    suspect(watch, SUSPECT_GAP);
}

void watch_stop_all(struct service *service) {
    list_for_each (link, &service->watches)
        stop(container_of(link, struct watch, link));
}
