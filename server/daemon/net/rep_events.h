/* A queue of events from nng's threads to the frame thread. Posting never allocates. */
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
    struct list batch; /* the events that `read` is going through */

    pthread_mutex_t lock; /* guards the fields below */
    bool open;
    struct list posted;
};

void rep_event_init(struct rep_event *event, enum rep_event_kind kind);

void rep_events_init(struct rep_events *events, void (*read)(struct rep_events *events));
bool rep_events_open(struct rep_events *events, uv_loop_t *loop);

/* May be called on any thread. */
void rep_events_post(struct rep_events *events, struct rep_event *event);

/* Returns null at the end of the batch. Events posted meanwhile wait for the loop's next turn. */
struct rep_event *rep_events_next(struct rep_events *events);

/* Calls `read` for the events that are left. */
void rep_events_close(struct rep_events *events);
void rep_events_finish(struct rep_events *events);
