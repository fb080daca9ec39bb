/* The named images of one map, as a client knows them.
 *
 * Raw pixels stay in the client, which cuts each frame out as a picture of its own. So a frame is
 * never filtered together with its neighbours, and a sheet need not fit an atlas page. */
#pragma once

#include "base/limits.h"
#include "geometry/sheet_frame.h"
#include "scene/picture_cache.h"

struct held_sheet {
    char name[MAX_NAME_BYTES + 1];
    uint64_t stamp; /* of the pixels of its `ink`; 0 if it has none */
    struct sprite_sheet sheet;
    bool is_preloaded;  /* it is kept even while nothing shows it */
    uint64_t wanted_in; /* the last frame that lacked its pixels */

    struct held_frame {
        const struct cached_part *part; /* the frame as a picture of its own */
        uint64_t round;                 /* the cache's round when `part` was found */
        int32_t left[2], top;           /* of its ink, from the anchor; the second is mirrored */
    } * frames;
};

/* Zero it to start. */
struct held_sheets {
    struct held_sheet *items;
    size_t count;
    uint32_t *slots; /* a hash table of indices plus one, by name */
    size_t slot_mask;
};

/* Allocates `count` zeroed sheets. Fill each in, and then call held_sheets_index(). */
bool held_sheets_init(struct held_sheets *sheets, size_t count);
void held_sheets_finish(struct held_sheets *sheets);

/* Reads where a prepared sheet has ink: in all, and then in each frame. */
bool held_sheet_read_ink(struct held_sheet *held, struct text bytes, struct fault *fault);

/* Indexes the sheets by name. Those that fit in `preload_bytes`, taken in order, are marked as
 * preloaded. */
void held_sheets_index(struct held_sheets *sheets, size_t preload_bytes);

struct held_sheet *held_sheets_find(const struct held_sheets *sheets, struct text name);

/* Marks the preloaded ones as used in this round, and cuts their frames. False if some pixels are
 * not held, and then those sheets' `wanted_in` is set to `frame`. */
bool held_sheets_preload(struct held_sheets *sheets, struct picture_cache *cache, uint64_t frame,
                         struct fault *fault);

/* `source` of `part`, multiplied by a premultiplied colour, and perhaps mirrored. */
struct shown_part {
    const struct cached_part *part;
    isobake_area source;
    uint32_t color;
    bool flip;
};

/* Sets `shown->part` and `shown->source` for a rectangle of the sheet that lies within its ink.
 * With `bakes_style`, and raw pixels, it applies `shown->color` and `shown->flip` to a copy of the
 * pixels and resets both. `number` is the frame's number if the rectangle is one frame's ink, or
 * else -1. The part is null if the sheet's pixels are not held, or on a failure. */
void held_sheet_show(struct held_sheet *held, struct picture_cache *cache, struct image_part source,
                     int32_t number, bool bakes_style, struct shown_part *shown,
                     struct fault *fault);

/* The picture that held_sheet_show() has cut for a frame in this round, or null. */
static inline const struct cached_part *held_sheet_cut_frame(const struct held_sheet *held,
                                                             const struct picture_cache *cache,
                                                             int32_t number) {
    return held->frames[number].round == cache->round ? held->frames[number].part : NULL;
}

/* The same `box` as sheet_frame_at() gives, from a table. */
static inline struct box held_sheet_frame_box(const struct held_sheet *held, int32_t number,
                                              bool flip) {
    struct image_part ink = held->sheet.frame_ink[number];
    return box_moved((struct box){0, 0, ink.w, ink.h}, held->frames[number].left[flip],
                     held->frames[number].top);
}
