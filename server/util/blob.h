/* Reference-counted bytes that a reply can borrow instead of copying. Frame thread only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Memory that blobs may lie in, and that its owner will want back. */
struct blob_lender {
    struct blob *(*lend)(struct blob_lender *lender, size_t size); /* null if it has no room */
    size_t count;   /* of its blobs that have not been released */
    bool is_closed; /* the owner wants it back: its blobs must not be changed or kept */
};

struct blob {
    uint8_t *bytes;
    size_t size;
    unsigned references;
    void (*release)(struct blob *blob); /* called when the last reference goes */
    struct blob_lender *lender;         /* usually null */
};

static inline struct blob *blob_ref(struct blob *blob) {
    blob->references++;
    return blob;
}

static inline void blob_unref(struct blob *blob) {
    if (blob && --blob->references == 0)
        blob->release(blob);
}
