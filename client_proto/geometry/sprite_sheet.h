/* An image's frames, facings and animations. An image that is no sheet is a sheet of one frame. */
#pragma once

#include "geometry/sprite_place.h"
#include "geometry/sprite_style.h"

enum {
    SHEET_MAX_ANIMATIONS = 256,
    SHEET_MAX_FRAMES = 16384,
    ANIMATION_NAME_BYTES = 63,
    ANIMATION_FRAME_MS = 100, /* the default */
};

struct sheet_animation {
    char name[ANIMATION_NAME_BYTES + 1];
    int32_t first, count, frame_ms;
    int32_t facing_step; /* 0 for one row */
    bool once;
    uint32_t key; /* sheet_prepare() sets it */
};

/* Fill in the members up to `animation_count`, call sheet_prepare(), and from then on only read
 * it. */
struct sprite_sheet {
    int32_t w, h;             /* of the image */
    int32_t frame_w, frame_h; /* 0 for the image's */
    bool has_anchor;
    isobake_tile anchor;              /* from the corner of a frame, or of a sprite's `source` */
    uint8_t facings[ISOBAKE_FACINGS]; /* that it has art for, in the image's order */
    int32_t facing_count;
    struct sheet_animation *animations; /* on the heap */
    size_t animation_count;

    int32_t columns, frame_count;
    struct sheet_facing {
        uint8_t index; /* in `facings` */
        bool flip;
    } shown[ISOBAKE_FACINGS];     /* for each facing that a sprite may have */
    struct image_part ink;        /* of the whole image */
    struct image_part *frame_ink; /* of each frame, on the heap; null until sheet_trim() */
};

/* Checks the sheet, and fills in the defaults and the members from `columns` on. */
bool sheet_prepare(struct sprite_sheet *sheet, struct fault *fault);
void sheet_finish(struct sprite_sheet *sheet);

/* Optional: finds each frame's ink in the image's rows of `stride` pixels, so that the clear
 * margins are not drawn. False without memory. */
bool sheet_trim(struct sprite_sheet *sheet, const uint32_t *pixels, size_t stride);

/* A hash of the members that were filled in before sheet_prepare(). */
uint64_t sheet_hash(const struct sprite_sheet *sheet);

/* Each fails if the sheet lacks what a sprite asks for. Drawing never fails: it falls back on the
 * first animation, and clips the source. */
bool sheet_check_animation(const struct sprite_sheet *sheet, struct text name, struct fault *fault);
bool sheet_check_source(const struct sprite_sheet *sheet, struct image_part source,
                        struct fault *fault);
