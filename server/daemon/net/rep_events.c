#include "daemon/net/rep_events.h"

void rep_event_init(struct rep_event *event, enum rep_event_kind kind) {
    list_init(&event->link);
    event->kind = kind;
}

void rep_events_init(struct rep_events *events, void (*read)(struct rep_events *events)) {
    *events = (struct rep_events){.read = read, .lock = PTHREAD_MUTEX_INITIALIZER};
    list_init(&events->batch);
    list_init(&events->posted);
}

static void read_posted(struct rep_events *events) {
    pthread_mutex_lock(&events->lock);
    list_for_each (link, &events->posted) {
        list_remove(link);
        list_append(&events->batch, link);
    }
    pthread_mutex_unlock(&events->lock);
    events->read(events);
}

static void on_wake(uv_async_t *wake) {
    read_posted(container_of(wake, struct rep_events, wake));
}

static void set_open(struct rep_events *events, bool open) {
    pthread_mutex_lock(&events->lock);
    events->open = open;
    pthread_mutex_unlock(&events->lock);
}

bool rep_events_open(struct rep_events *events, uv_loop_t *loop) {
    if (uv_async_init(loop, &events->wake, on_wake) != 0)
        return false;
    set_open(events, true);
    uv_async_send(&events->wake);
    return true;
}

void rep_events_post(struct rep_events *events, struct rep_event *event) {
    pthread_mutex_lock(&events->lock);
    if (events->open && list_is_empty(&events->posted))
        uv_async_send(&events->wake);
    list_append(&events->posted, &event->link);
    pthread_mutex_unlock(&events->lock);
}

struct rep_event *rep_events_next(struct rep_events *events) {
    if (list_is_empty(&events->batch))
        return NULL;
    struct list *first = events->batch.next;
    list_remove(first);
    return container_of(first, struct rep_event, link);
}

void rep_events_close(struct rep_events *events) {
    set_open(events, false);
    uv_close((uv_handle_t *)&events->wake, NULL);
    read_posted(events);
}

void rep_events_finish(struct rep_events *events) {
    pthread_mutex_destroy(&events->lock);
}
