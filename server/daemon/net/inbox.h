/* Notes from nng's threads to the frame thread, in order. Posting never allocates. */
#pragma once

#include "base/list.h"

#include <pthread.h>
#include <uv.h>

struct note {
    struct list link;
    enum note_kind { NOTE_JOINED, NOTE_LEFT, NOTE_EXCHANGE } kind;
};

struct inbox {
    void (*read)(struct inbox *inbox); /* calls inbox_next() until it gives null */
    uv_async_t wake;
    struct list batch; /* what is being read */

    pthread_mutex_t lock; /* over what follows */
    bool open;
    struct list posted;
};

void note_init(struct note *note, enum note_kind kind);

void inbox_init(struct inbox *inbox, void (*read)(struct inbox *inbox));
bool inbox_open(struct inbox *inbox, uv_loop_t *loop);

/* Any thread. */
void inbox_post(struct inbox *inbox, struct note *note);

/* Notes that are posted during a reading wait for the loop's next turn. */
struct note *inbox_next(struct inbox *inbox);

/* Reads what is left. */
void inbox_close(struct inbox *inbox);
void inbox_finish(struct inbox *inbox);
