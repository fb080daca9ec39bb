#include "engine/watch.h"

struct watch {
    struct watch_request request;
    struct watch_result *result;
    uint64_t deadline_ms;
    struct list link; /* in its session */
};

static bool await_change(struct task *task, void *state) {
    const struct watch *watch = state;
    struct map_entry *entry = require_map(task, watch->request.map);
    if (!entry)
        return false;
    bool changed = entry->revision != watch->request.revision ||
                   (int64_t)entry->sprite_changes != watch->request.sprite_revision;
    if (!changed && uv_now(engine_of(task)->runner.loop) < watch->deadline_ms)
        return task_wait(task, &entry->change_waiters, watch->deadline_ms);
    *watch->result =
        (struct watch_result){changed, entry->revision, (int64_t)entry->sprite_changes};
    return true;
}

/* Ends the session's earlier watch with this number. A client cannot withdraw a request, and may
 * have only a few in flight. */
static void end_earlier(struct engine_session *session, int64_t watcher) {
    list_for_each (link, &session->watches) {
        struct watch *earlier = container_of(link, struct watch, link);
        if (!watcher || earlier->request.watcher != watcher)
            continue;
        struct map_entry *entry = map_registry_find(&session->engine->maps, earlier->request.map);
        earlier->deadline_ms = 0;
        if (entry)
            task_wake_all(&entry->change_waiters);
    }
}

static bool begin(struct task *task, void *state) {
    struct watch *watch = state;
    struct watch_request *request = &watch->request;
    const struct map_entry *entry = require_map(task, request->map);
    if (!entry)
        return false;
    if (request->revision == WATCH_FROM_NOW)
        request->revision = entry->revision;
    if (request->sprite_revision == WATCH_FROM_NOW)
        request->sprite_revision = (int64_t)entry->sprite_changes;
    watch->deadline_ms = uv_now(engine_of(task)->runner.loop) + request->wait_ms;
    end_earlier(session_of(task), request->watcher);
    list_append(&session_of(task)->watches, &watch->link);
    return task_add(task, ON_FRAME_THREAD, await_change, watch);
}

static void clean_up(struct task *task, void *state) {
    (void)task;
    list_remove(&((struct watch *)state)->link);
}

bool engine_watch(struct task *task, const struct watch_request *request,
                  struct watch_result *result) {
    struct watch *watch = task_new_state(task, sizeof *watch, clean_up);
    if (!watch)
        return false;
    *watch = (struct watch){*request, .result = result};
    list_init(&watch->link);
    return task_add(task, ON_FRAME_THREAD, begin, watch);
}
