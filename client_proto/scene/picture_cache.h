/* The pictures and lists that a client holds, by stamp. Beyond the budget, the least recently used
 * go.
 *
 * A round is the time from one picture_cache_begin() to the next. What was found or added in this
 * round is never evicted, so pointers to it last until the next round. */
#pragma once

#include "scene/atlas.h"

enum { PICTURE_CACHE_MAX_PICTURES = 16384 };

/* Stamps with this bit name what the client made itself. The daemon knows nothing of them. */
#define OWN_STAMP (UINT64_C(1) << 63)

enum part_kind {
    PART_PICTURE,
    PART_SHEET, /* raw pixels in `data`, from which pictures are cut */
    PART_MASK,
    PART_LIST,
    PART_TERRAIN,
};

struct cached_part {
    const isobake_picture *picture; /* its own, or an atlas page */
    isobake_area area;              /* of that picture; or just the size of a sheet or a mask */
    float u0, v0, u1, v1;           /* `area` as texture coordinates, from 0 to 1 */
    uint8_t *mask;                  /* scene/ink_mask.h; null for a chunk */
    enum part_kind kind;
    uint64_t stamp;
    uint64_t last_round;

    isobake_picture own;
    struct atlas_slot slot;
    size_t cost, room;
    _Alignas(max_align_t) uint8_t data[];
};

struct picture_cache {
    struct picture_callbacks callbacks;
    struct atlas atlas;   /* its side is 0 unless pictures go on pages */
    size_t budget, bytes; /* `bytes` leaves out the pages */
    uint64_t bytes_added; /* a running total, which never falls */
    uint64_t round;
    struct cached_part **parts; /* in order of stamps */
    size_t count, capacity;
    struct cached_part *spare; /* one that was evicted, for the next to reuse */
};

/* The cache must stay where it is. */
void picture_cache_init(struct picture_cache *cache, const isobake_options *options);
void picture_cache_finish(struct picture_cache *cache);

void picture_cache_begin(struct picture_cache *cache);

/* Evicts down to the budget. */
void picture_cache_end(struct picture_cache *cache);

/* These three mark a part as used in this round. Null if it is not held, or is of another kind. */
struct cached_part *picture_cache_touch(struct picture_cache *cache, uint64_t stamp);
struct cached_part *picture_cache_find(struct picture_cache *cache, uint64_t stamp,
                                       enum part_kind kind);
const isobake_picture *picture_cache_use(struct picture_cache *cache, uint64_t stamp);

/* The functions that add give null on failure, as when a part has that stamp already. */

/* Uploads or copies a chunk. */
const isobake_picture *picture_cache_add(struct picture_cache *cache,
                                         const isobake_picture *picture, struct fault *fault);

/* The same for a sprite's image. Raw pixels need no `mask`, and for encoded ones it is optional. */
struct cached_part *picture_cache_add_image(struct picture_cache *cache,
                                            const isobake_picture *picture, const void *mask,
                                            struct fault *fault);

/* Room for `size` bytes of anything but a picture, for the caller to fill or to remove. */
struct cached_part *picture_cache_add_data(struct picture_cache *cache, uint64_t stamp,
                                           enum part_kind kind, size_t size, struct fault *fault);
void picture_cache_remove(struct picture_cache *cache, const struct cached_part *part);
