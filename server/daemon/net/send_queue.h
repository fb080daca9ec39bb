/* The parts of a reply that remain to be sent. Its memory is reused from reply to reply. */
#pragma once

#include "daemon/net/net.h"

/* Zero it to start. */
struct send_queue {
    struct net_part *parts;
    size_t first, count, capacity; /* those before `first` have been sent */
    bool kept;                     /* send_queue_keep() has been called */
    uint8_t *copies;
    size_t copies_capacity;
};

size_t parts_size(const struct net_part *parts, size_t count);

/* Appends the parts without copying their bytes. */
bool send_queue_add(struct send_queue *unsent, const struct net_part *parts, size_t count);

/* Makes what remains outlive the caller's memory, by borrowing blobs and copying the rest. */
bool send_queue_keep(struct send_queue *unsent);

void send_queue_advance(struct send_queue *unsent, size_t sent);

static inline bool send_queue_is_sent(const struct send_queue *unsent) {
    return unsent->first == unsent->count;
}

void send_queue_clear(struct send_queue *unsent);
void send_queue_finish(struct send_queue *unsent);
