/* Counted bytes that a reply can borrow instead of copying. Frame thread only. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct blob {
    uint8_t *bytes;
    size_t size;
    unsigned references;
    void (*release)(struct blob *blob); /* called when the last reference goes */
};

static inline struct blob *blob_ref(struct blob *blob) {
    blob->references++;
    return blob;
}

static inline void blob_unref(struct blob *blob) {
    if (blob && --blob->references == 0)
        blob->release(blob);
}
