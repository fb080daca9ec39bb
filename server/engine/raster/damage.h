/* Finds where a picture differs from an earlier one, without painting either.
 *
 * The screen is cut into small squares. Each has a hash of the ground in it, and one of the light
 * and the sprites that reach it, in their order. */
#pragma once

#include "engine/raster/composition.h"

enum { DAMAGE_MAX_RECTS = 1024 };

struct square_hashes {
    uint64_t ground; /* of the chunks' pixels; 0 until the camera has rested */
    uint64_t rest;
};

struct picture_record {
    uint64_t stamp; /* equal stamps mean equal pixels; 0 for no picture */
    uint64_t view;  /* a hash of the viewport, the filter and the background */
    struct square_hashes *squares;
    uint64_t *chunk_stamps;
    size_t square_capacity, chunk_capacity;
};

/* The last two pictures of one client, so that a request can be repeated. Zero it to start. */
struct picture_history {
    struct picture_record records[2];
    int latest;
    bool *changed; /* for each square */
    size_t changed_capacity;
};

struct damage {
    uint64_t stamp;                     /* of the new picture: below 2^53, and not 0 */
    struct box rects[DAMAGE_MAX_RECTS]; /* on the screen; they do not overlap */
    size_t count;
};

void picture_history_finish(struct picture_history *history);

/* Records a picture, which must have pixels, and compares it with the one of stamp `since`. If the
 * history lacks that, all of it has changed. False without memory. */
bool damage_find(struct picture_history *history, const struct composition *composition,
                 uint64_t since, struct damage *damage);
