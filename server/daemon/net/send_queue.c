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

bool parcel_add(struct parcel *parcel, const struct net_part *parts, size_t count) {
    if (!ARRAY_RESERVE(parcel->parts, parcel->capacity, parcel->count + count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (parts[i].size)
            parcel->parts[parcel->count++] = parts[i];
    return true;
}

static void drop_copies(struct parcel *parcel) {
    free(parcel->copies);
    parcel->copies = NULL;
    parcel->copies_capacity = 0;
}

bool parcel_keep(struct parcel *parcel) {
    size_t needed = 0;
    for (size_t i = parcel->first; i < parcel->count; i++)
        needed += parcel->parts[i].blob ? 0 : parcel->parts[i].size;
    if (needed > parcel->copies_capacity) {
        drop_copies(parcel);
        size_t capacity = needed < REUSED_COPY_BYTES / 2 ? 2 * needed : needed;
        parcel->copies = malloc(capacity);
        if (!parcel->copies)
            return false;
        parcel->copies_capacity = capacity;
    }

    size_t used = 0;
    for (size_t i = parcel->first; i < parcel->count; i++) {
        struct net_part *part = &parcel->parts[i];
        if (part->blob) {
            blob_ref(part->blob);
        } else {
            part->bytes = memcpy(parcel->copies + used, part->bytes, part->size);
            used += part->size;
        }
    }
    parcel->kept = true;
    return true;
}

static void drop_first(struct parcel *parcel) {
    struct blob *blob = parcel->parts[parcel->first++].blob;
    if (parcel->kept)
        blob_unref(blob);
}

void parcel_advance(struct parcel *parcel, size_t sent) {
    while (sent) {
        struct net_part *part = &parcel->parts[parcel->first];
        if (sent < part->size) {
            part->bytes = (const uint8_t *)part->bytes + sent;
            part->size -= sent;
            return;
        }
        sent -= part->size;
        drop_first(parcel);
    }
}

void parcel_clear(struct parcel *parcel) {
    while (!parcel_is_sent(parcel))
        drop_first(parcel);
    parcel->first = parcel->count = 0;
    parcel->kept = false;
    if (parcel->copies_capacity > REUSED_COPY_BYTES)
        drop_copies(parcel);
}

void parcel_finish(struct parcel *parcel) {
    parcel_clear(parcel);
    drop_copies(parcel);
    free(parcel->parts);
}
