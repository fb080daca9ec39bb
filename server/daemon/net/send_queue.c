#include "daemon/net/send_queue.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { REUSED_COPY_BYTES = 16 << 10 };

size_t parts_size(const struct net_part *parts, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += parts[i].size;
    return size;
}

bool send_queue_add(struct send_queue *unsent, const struct net_part *parts, size_t count) {
    if (!ARRAY_RESERVE(unsent->parts, unsent->capacity, unsent->count + count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (parts[i].size)
            unsent->parts[unsent->count++] = parts[i];
    return true;
}

static void drop_copies(struct send_queue *unsent) {
    free(unsent->copies);
    unsent->copies = NULL;
    unsent->copies_capacity = 0;
}

bool send_queue_keep(struct send_queue *unsent) {
    size_t needed = 0;
    for (size_t i = unsent->first; i < unsent->count; i++)
        needed += unsent->parts[i].blob ? 0 : unsent->parts[i].size;
    if (needed > unsent->copies_capacity) {
        drop_copies(unsent);
        size_t capacity = needed < REUSED_COPY_BYTES / 2 ? 2 * needed : needed;
        unsent->copies = malloc(capacity);
        if (!unsent->copies)
            return false;
        unsent->copies_capacity = capacity;
    }

    size_t used = 0;
    for (size_t i = unsent->first; i < unsent->count; i++) {
        struct net_part *part = &unsent->parts[i];
        if (part->blob) {
            blob_ref(part->blob);
        } else {
            part->bytes = memcpy(unsent->copies + used, part->bytes, part->size);
            used += part->size;
        }
    }
    unsent->kept = true;
    return true;
}

static void drop_first(struct send_queue *unsent) {
    struct blob *blob = unsent->parts[unsent->first++].blob;
    if (unsent->kept)
        blob_unref(blob);
}

void send_queue_advance(struct send_queue *unsent, size_t sent) {
    while (sent) {
        struct net_part *part = &unsent->parts[unsent->first];
        if (sent < part->size) {
            part->bytes = (const uint8_t *)part->bytes + sent;
            part->size -= sent;
            return;
        }
        sent -= part->size;
        drop_first(unsent);
    }
}

void send_queue_clear(struct send_queue *unsent) {
    while (!send_queue_is_sent(unsent))
        drop_first(unsent);
    unsent->first = unsent->count = 0;
    unsent->kept = false;
    if (unsent->copies_capacity > REUSED_COPY_BYTES)
        drop_copies(unsent);
}

void send_queue_finish(struct send_queue *unsent) {
    send_queue_clear(unsent);
    drop_copies(unsent);
    free(unsent->parts);
}
