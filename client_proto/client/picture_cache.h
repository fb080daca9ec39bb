/* The pictures that a client holds, by stamp. Beyond the budget, the least recently used go.
 *
 * For each frame, call picture_cache_begin(), picture_cache_use() for every stamp that the frame
 * names, picture_cache_add() for the new pictures, and picture_cache_end(). In that order, adding
 * never evicts a picture that the frame needs. */
#pragma once

#include "base/fault.h"
#include "wire/writer.h"

#include <isobake/client.h>

enum { PICTURE_CACHE_MAX_PICTURES = 4096 };

struct cached_picture;

struct picture_cache {
    bool (*upload)(void *context, isobake_picture *picture);
    void (*release)(void *context, isobake_picture *picture);
    void *context;
    size_t budget, bytes;
    uint64_t round;                   /* counts the calls of picture_cache_begin() */
    struct cached_picture **pictures; /* in order of stamps */
    size_t count, capacity;
    struct cached_picture *spare; /* the last one evicted, for the next to reuse */
};

void picture_cache_init(struct picture_cache *cache, const isobake_options *options);
void picture_cache_finish(struct picture_cache *cache);

/* Writes the stamps of all held pictures as an array. */
void picture_cache_put_stamps(const struct picture_cache *cache, struct wire_writer *writer,
                              const char *key);

void picture_cache_begin(struct picture_cache *cache);

/* Marks a picture as needed by this frame. Null if it is not held. */
const isobake_picture *picture_cache_use(struct picture_cache *cache, uint64_t stamp);

/* Uploads or copies a picture that is not held yet. Null on failure. */
const isobake_picture *picture_cache_add(struct picture_cache *cache,
                                         const isobake_picture *picture, struct fault *fault);

/* Evicts down to the budget, sparing the pictures that this frame needs. */
void picture_cache_end(struct picture_cache *cache);
