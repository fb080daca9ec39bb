#include "daemon/net/inbox.h"

void note_init(struct note *note, enum note_kind kind) {
    list_init(&note->link);
    note->kind = kind;
}

void inbox_init(struct inbox *inbox, void (*read)(struct inbox *inbox)) {
    *inbox = (struct inbox){.read = read, .lock = PTHREAD_MUTEX_INITIALIZER};
    list_init(&inbox->batch);
    list_init(&inbox->posted);
}

static void read_posted(struct inbox *inbox) {
    pthread_mutex_lock(&inbox->lock);
    list_for_each (link, &inbox->posted) {
        list_remove(link);
        list_append(&inbox->batch, link);
    }
    pthread_mutex_unlock(&inbox->lock);
    inbox->read(inbox);
}

static void on_wake(uv_async_t *wake) {
    read_posted(container_of(wake, struct inbox, wake));
}

static void set_open(struct inbox *inbox, bool open) {
    pthread_mutex_lock(&inbox->lock);
    inbox->open = open;
    pthread_mutex_unlock(&inbox->lock);
}

bool inbox_open(struct inbox *inbox, uv_loop_t *loop) {
    if (uv_async_init(loop, &inbox->wake, on_wake) != 0)
        return false;
    set_open(inbox, true);
    uv_async_send(&inbox->wake);
    return true;
}

void inbox_post(struct inbox *inbox, struct note *note) {
    pthread_mutex_lock(&inbox->lock);
    if (inbox->open && list_is_empty(&inbox->posted))
        uv_async_send(&inbox->wake);
    list_append(&inbox->posted, &note->link);
    pthread_mutex_unlock(&inbox->lock);
}

struct note *inbox_next(struct inbox *inbox) {
    if (list_is_empty(&inbox->batch))
        return NULL;
    struct list *first = inbox->batch.next;
    list_remove(first);
    return container_of(first, struct note, link);
}

void inbox_close(struct inbox *inbox) {
    set_open(inbox, false);
    uv_close((uv_handle_t *)&inbox->wake, NULL);
    read_posted(inbox);
}

void inbox_finish(struct inbox *inbox) {
    pthread_mutex_destroy(&inbox->lock);
}
