/* Notes from nng's threads to the frame thread, in order. Posting never allocates. */
#pragma once

#include "base/list.h"

#include <pthread.h>
#include <uv.h>

struct rep_event {
    struct list link;
    enum rep_event_kind { REP_EVENT_JOINED, REP_EVENT_LEFT, REP_EVENT_REQUEST } kind;
};

struct rep_events {
    void (*read)(struct rep_events *events); /* calls rep_events_next() until it gives null */
    uv_async_t wake;
    struct list batch; /* what is being read */

    pthread_mutex_t lock; /* over what follows */
    bool open;
    struct list posted;
};

void rep_event_init(struct rep_event *event, enum rep_event_kind kind);

void rep_events_init(struct rep_events *events, void (*read)(struct rep_events *events));
bool rep_events_open(struct rep_events *events, uv_loop_t *loop);

/* Any thread. */
void rep_events_post(struct rep_events *events, struct rep_event *event);

/* Notes that are posted during a reading wait for the loop's next turn. */
struct rep_event *rep_events_next(struct rep_events *events);

/* Reads what is left. */
void rep_events_close(struct rep_events *events);
void rep_events_finish(struct rep_events *events);
