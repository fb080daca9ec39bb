/* Editors save by rename, so it is the folders that are watched and not the files.
 *
 * Once events have stopped for a moment, a task loads the map if its files have changed. The
 * folders are then watched afresh, since the map may use others now. One more task looks for a
 * change that came before those watches did. With no events, nothing runs. */
#include "engine/registry/map_watcher.h"

#include "engine/registry/sprite_handover.h"
#include "util/log.h"

#include <stdlib.h>
#include <strings.h>

/* Why the files should be looked at, from the weakest reason to the strongest. */
enum trigger {
    TRIGGER_NONE,
    TRIGGER_GAP,    /* the folders were not watched for a moment */
    TRIGGER_FOLDER, /* something else in a folder changed, or the folder itself */
    TRIGGER_FILE,
};

struct watched_folder {
    uv_fs_event_t handle;
    struct watched_folder *next;
    char path[]; /* empty, or with a last slash */
};

struct map_watcher {
    struct list link;
    struct map_registry *maps;
    char name[MAX_NAME_BYTES + 1];
    uint64_t load_id; /* of the served map, for as long as it is the one from this file */
    struct map_spec spec;
    struct arena strings;          /* holds the strings of `spec` */
    struct file_list files;        /* of the latest load */
    struct file_list served_files; /* of the served map, if the latest load failed */
    struct fault error;            /* why that load failed, or all zero */
    struct watched_folder *folders;
    uv_timer_t timer;
    unsigned quiet_ms;
    enum trigger trigger;

    /* While it is busy, the task owns `reload` and reads the lists of files. */
    bool busy;
    struct task_group group;
    struct task task;
    struct reload {
        enum trigger trigger;
        bool started, tried;
        struct built_map built;
    } reload;
};

static void free_folder(uv_handle_t *handle) {
    free(container_of(handle, struct watched_folder, handle));
}

static void close_folders(struct watched_folder *folder) {
    for (; folder; folder = folder->next)
        uv_close((uv_handle_t *)&folder->handle, free_folder);
}

static void watcher_destroy(struct map_watcher *watcher) {
    if (!watcher)
        return;
    file_list_finish(&watcher->served_files);
    file_list_finish(&watcher->files);
    arena_finish(&watcher->strings);
    task_finish(&watcher->task);
    free(watcher);
}

static void on_timer_closed(uv_handle_t *timer) {
    watcher_destroy(container_of(timer, struct map_watcher, timer));
}

static void stop(struct map_watcher *watcher) {
    list_remove(&watcher->link);
    close_folders(watcher->folders);
    uv_close((uv_handle_t *)&watcher->timer, on_timer_closed);
}

static bool is_wanted(const struct map_watcher *watcher) {
    const struct map_entry *entry = map_registry_find(watcher->maps, text_of(watcher->name));
    return entry && entry->history.load_id == watcher->load_id;
}

static void on_quiet(uv_timer_t *timer);

/* Only the map's own files put the reload off, so that a busy folder cannot starve it. */
static void schedule(struct map_watcher *watcher, enum trigger trigger) {
    if (trigger > watcher->trigger)
        watcher->trigger = trigger;
    if (trigger == TRIGGER_FILE || !uv_is_active((uv_handle_t *)&watcher->timer))
        uv_timer_start(&watcher->timer, on_quiet, watcher->quiet_ms, 0);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
    (void)events, (void)status;
    struct map_watcher *watcher = handle->data;
    const char *folder = container_of(handle, struct watched_folder, handle)->path;
    size_t length = strlen(folder);
    bool listed = false;
    for (size_t i = 0; name && !listed && i < watcher->files.count; i++) {
        const char *path = watcher->files.items[i].path;
        listed = !strncmp(path, folder, length) && !strcasecmp(path + length, name);
    }
    schedule(watcher, listed ? TRIGGER_FILE : TRIGGER_FOLDER);
}

/* Watches the folder that the first `length` bytes of `path` name. Returns libuv's status. */
static int watch_folder(struct map_watcher *watcher, const char *path, size_t length) {
    for (const struct watched_folder *known = watcher->folders; known; known = known->next)
        if (text_is((struct text){path, length}, known->path))
            return 0;
    struct watched_folder *folder = calloc(1, sizeof *folder + length + 1);
    if (!folder)
        return UV_ENOMEM;
    memcpy(folder->path, path, length);
    uv_fs_event_init(watcher->timer.loop, &folder->handle);
    folder->handle.data = watcher;
    int status = uv_fs_event_start(&folder->handle, on_event, length ? folder->path : ".", 0);
    if (status) {
        close_folders(folder);
        return status;
    }
    folder->next = watcher->folders;
    watcher->folders = folder;
    return 0;
}

/* A folder that is missing is awaited in the nearest one above it. */
static int watch_folder_of(struct map_watcher *watcher, const char *path) {
    for (size_t length = strlen(path);; length--) {
        while (length && path[length - 1] != '/')
            length--;
        int status = watch_folder(watcher, path, length);
        if (!length || (status != UV_ENOENT && status != UV_ENOTDIR))
            return status;
    }
}

static void watch_folders(struct map_watcher *watcher) {
    struct watched_folder *old = watcher->folders;
    int failure = 0;
    watcher->folders = NULL;
    for (size_t i = 0; i < watcher->files.count; i++) {
        int status = watch_folder_of(watcher, watcher->files.items[i].path);
        failure = status ? status : failure;
    }
    close_folders(old);
    if (failure)
        log_warning("map '%s': cannot watch all of its files: %s", watcher->name,
                    uv_strerror(failure));
    /* No event would come from a folder that is not watched, so it is tried again. */
    schedule(watcher, failure == UV_ENOMEM ? TRIGGER_FOLDER : TRIGGER_GAP);
}

static bool load_if_changed(struct task *task, void *state) {
    struct map_watcher *watcher = state;
    struct reload *reload = &watcher->reload;
    reload->started = true;
    reload->tried = reload->trigger == TRIGGER_FILE || file_list_is_stale(&watcher->files);
    struct map_spec spec = watcher->spec;
    spec.served_files = watcher->served_files.count ? &watcher->served_files : &watcher->files;
    return !reload->tried || map_build(&reload->built, &spec, &task->fault);
}

static bool begin_reload(struct task *task, void *state) {
    struct map_watcher *watcher = state;
    return task_add(task, ON_BACKGROUND, load_if_changed, watcher) &&
           sprite_handover_add(task, watcher->maps, text_of(watcher->name), &watcher->reload.built);
}

static void install(struct map_watcher *watcher) {
    struct task *task = &watcher->task;
    struct built_map *built = &watcher->reload.built;
    const struct map_entry *entry =
        task->failed ? NULL
                     : map_registry_put(watcher->maps, text_of(watcher->name), built, &task->fault);
    watcher->error = entry ? (struct fault){0} : task->fault;
    if (entry) {
        file_list_finish(&watcher->served_files);
        watcher->load_id = entry->history.load_id;
        log_info("map '%s' was reloaded", watcher->name);
    } else {
        log_warning("map '%s' stays as it was: %s", watcher->name, task->fault.message);
    }

    /* Without memory the new list may lack files. The old one serves until the next event. */
    if (task->failed && task->fault.status == ISOBAKE_NO_MEMORY)
        return;
    if (!entry && !watcher->served_files.count)
        watcher->served_files = watcher->files;
    else
        file_list_finish(&watcher->files);
    watcher->files = built->files;
    built->files = (struct file_list){0};
    watch_folders(watcher);
}

static void on_reload_ended(struct task *task) {
    struct map_watcher *watcher = container_of(task, struct map_watcher, task);
    struct reload *reload = &watcher->reload;
    watcher->busy = false;
    if (watcher->trigger)
        schedule(watcher, watcher->trigger);

    if (!is_wanted(watcher))
        stop(watcher);
    else if (!reload->started)
        schedule(watcher, reload->trigger);
    else if (reload->tried)
        install(watcher);
    else if (reload->trigger != TRIGGER_GAP)
        watch_folders(watcher);
    map_registry_release_built(watcher->maps, &reload->built);
    task_reset(task, 0);
}

static void on_quiet(uv_timer_t *timer) {
    struct map_watcher *watcher = container_of(timer, struct map_watcher, timer);
    if (watcher->busy)
        return;
    if (!is_wanted(watcher)) {
        stop(watcher);
        return;
    }
    watcher->reload = (struct reload){.trigger = watcher->trigger};
    watcher->trigger = TRIGGER_NONE;
    watcher->busy = true;
    task_start(&watcher->task, &watcher->group, begin_reload, watcher, on_reload_ended);
}

static const char *keep_text(struct arena *arena, struct text text) {
    char *copy = arena_allocate(arena, text.size + 1);
    if (copy) {
        memcpy(copy, text.bytes, text.size);
        copy[text.size] = '\0';
    }
    return copy;
}

static bool keep_spec(struct map_watcher *watcher, const struct map_spec *spec) {
    struct text *names = arena_allocate(&watcher->strings, spec->sorted.count * sizeof *names);
    bool ok = names != NULL;
    for (size_t i = 0; ok && i < spec->sorted.count; i++) {
        struct text name = spec->sorted.items[i];
        names[i] = (struct text){keep_text(&watcher->strings, name), name.size};
        ok = names[i].bytes != NULL;
    }
    watcher->spec = *spec;
    watcher->spec.path = keep_text(&watcher->strings, text_of(spec->path));
    watcher->spec.sorted.items = names;
    /* A reload must not fail because a designer has renamed a sorted layer. */
    watcher->spec.sorted_layers_needed = false;
    return ok && watcher->spec.path;
}

void map_watcher_start(struct list *watchers, struct map_registry *maps,
                       const struct map_entry *entry, const struct map_spec *spec,
                       struct file_list *files, unsigned quiet_ms) {
    list_for_each (link, watchers) {
        struct map_watcher *other = container_of(link, struct map_watcher, link);
        if (!other->busy && !is_wanted(other))
            stop(other);
    }

    struct map_watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher || !keep_spec(watcher, spec)) {
        log_warning("map '%s': cannot watch its files: out of memory", entry->name);
        watcher_destroy(watcher);
        return;
    }
    watcher->maps = maps;
    watcher->quiet_ms = quiet_ms;
    watcher->load_id = entry->history.load_id;
    watcher->files = *files;
    *files = (struct file_list){0};
    memcpy(watcher->name, entry->name, sizeof watcher->name);
    task_group_init(&watcher->group, maps->runner);
    list_append(watchers, &watcher->link);
    uv_timer_init(maps->runner->loop, &watcher->timer);
    watch_folders(watcher);
}

const char *map_watcher_error(const struct list *watchers, const struct map_entry *entry) {
    for (const struct list *link = watchers->next; link != watchers; link = link->next) {
        const struct map_watcher *watcher = container_of(link, struct map_watcher, link);
        if (watcher->load_id == entry->history.load_id && watcher->error.status)
            return watcher->error.message;
    }
    return NULL;
}

void map_watcher_stop_all(struct list *watchers) {
    list_for_each (link, watchers)
        stop(container_of(link, struct map_watcher, link));
}
