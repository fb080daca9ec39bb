/* The pictures that a client holds, by stamp and within a budget.
 *
 * Each frame is one round: picture_cache_begin(), picture_cache_use() for every stamp that it
 * names, and only then picture_cache_add() for the new ones. So no picture that the frame needs is
 * ever evicted. */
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
    uint64_t round;
    struct cached_picture **pictures; /* in order of stamps */
    size_t count, capacity;
    struct cached_picture *spare; /* the last one evicted, for the next to reuse */
};

void picture_cache_init(struct picture_cache *cache, const isobake_options *options);
void picture_cache_finish(struct picture_cache *cache);

void picture_cache_put_stamps(const struct picture_cache *cache, struct wire_writer *writer,
                              const char *key);

void picture_cache_begin(struct picture_cache *cache);

/* Null if the picture is not held. */
const isobake_picture *picture_cache_use(struct picture_cache *cache, uint64_t stamp);

/* Uploads or copies a picture that is not held yet. Null on failure. */
const isobake_picture *picture_cache_add(struct picture_cache *cache,
                                         const isobake_picture *picture, struct fault *fault);

/* Ends a round: evicts what only an earlier frame kept beyond the budget. */
void picture_cache_end(struct picture_cache *cache);
