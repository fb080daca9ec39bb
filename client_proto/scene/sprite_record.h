/* A sprite as the client knows it: an actor of a view, or one that the daemon holds.
 * docs/scenery.md gives the bytes in which the daemon sends those. */
#pragma once

#include "geometry/sprite_style.h"

#include <isobake/footprint.h>

enum shown_as { SHOWN_AS_BOX = 1, SHOWN_AS_IMAGE, SHOWN_AS_TILE };

enum { SPRITE_RECORD_BYTES = 86 }; /* without its two strings */

struct sprite_record {
    int64_t number;
    struct text name; /* empty if its id is the number */
    isobake_footprint footprint;
    int32_t z, height;
    int32_t ground; /* the elevation under it */
    enum shown_as shown_as;
    uint32_t value; /* a box's colour, not premultiplied, or a tile */
    struct text image;
    struct sprite_style style;
};

static inline size_t sprite_record_size(const struct sprite_record *record) {
    return SPRITE_RECORD_BYTES + record->name.size + record->image.size;
}

/* Writes the record, and moves the cursor past it. */
void sprite_record_write(const struct sprite_record *record, uint8_t **cursor);

/* Reads one record, and moves `bytes` past it. The record's strings point into those bytes. */
bool sprite_record_read(struct sprite_record *record, struct text *bytes, struct fault *fault);

/* Whether the daemon would accept this footprint, `z` and height. NaN fails. */
bool sprite_measures_check(isobake_footprint footprint, double z, double height,
                           struct fault *fault);
