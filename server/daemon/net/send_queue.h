/* The parts of a reply that remain to be sent. Its memory is reused from reply to reply. */
#pragma once

#include "daemon/net/net.h"

/* Zero it to start. */
struct parcel {
    struct net_part *parts;
    size_t first, count, capacity; /* those before `first` have been sent */
    bool kept;
    uint8_t *copies;
    size_t copies_capacity;
};

size_t parts_size(const struct net_part *parts, size_t count);

/* Notes where the bytes are, and no more. */
bool parcel_add(struct parcel *parcel, const struct net_part *parts, size_t count);

/* Makes what remains outlive the caller's memory, by borrowing blobs and copying the rest. */
bool parcel_keep(struct parcel *parcel);

void parcel_advance(struct parcel *parcel, size_t sent);

static inline bool parcel_is_sent(const struct parcel *parcel) {
    return parcel->first == parcel->count;
}

void parcel_clear(struct parcel *parcel);
void parcel_finish(struct parcel *parcel);
