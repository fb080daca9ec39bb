/* All that a chunk shows besides its baked ground. docs/scenery.md gives the bytes. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "geometry/box.h"

#include <isobake/footprint.h>

enum {
    SCENERY_MAX_ITEMS = 1 << 18, /* of one list, and likewise its frames */
    /* At coarser levels a chunk holds too many draws, so its animations stand still. */
    MAX_OVERLAY_LEVEL = 1,
    SCENERY_ID_BYTES = 32,
};

enum scenery_section {
    SECTION_OVERLAY, /* animated tiles and those above them, painted over the ground in order */
    SECTION_SORTED,  /* ordered with the actors */
    SECTION_BAKED,   /* not drawn: it says which tile is on which pixel of the ground */
    SECTIONS,
};

struct scenery_frame {
    uint64_t stamp;     /* of its image; 0 if it has no ink */
    int64_t end_ms;     /* from the start of the loop */
    int32_t x, y, w, h; /* from an item's anchor */
};

struct scenery_item {
    int32_t x, y; /* its anchor, from the chunk's corner */
    uint32_t animation;
    uint32_t tile;
    isobake_tile cell;          /* its own, or the one that an object stands on */
    uint32_t object, object_id; /* its index among its layer's drawn objects, and its id */
    uint16_t layer;
    bool is_object;
    uint8_t square;  /* unless it is sorted, it is clipped to this square of 512 world pixels */
    isobake_box box; /* only if it is sorted */
};

/* A still image is an animation of one frame. `frames` holds each animation's frames in turn, and
 * `frame_counts` says how many each has. */
struct scenery_list {
    uint32_t *frame_counts;
    struct scenery_frame *frames;
    struct scenery_item *items; /* section by section */
    size_t animation_count, frame_count, item_counts[SECTIONS];
};

static inline size_t scenery_list_items(const struct scenery_list *list) {
    return list->item_counts[SECTION_OVERLAY] + list->item_counts[SECTION_SORTED] +
           list->item_counts[SECTION_BAKED];
}

static inline struct box scenery_frame_box(const struct scenery_frame *frame) {
    return (struct box){frame->x, frame->y, (int64_t)frame->x + frame->w,
                        (int64_t)frame->y + frame->h};
}

/* Squares are numbered row by row, two to a row. The result is from the chunk's corner. */
static inline struct box scenery_square(int square) {
    return box_moved((struct box){0, 0, ISOBAKE_CHUNK_SIZE, ISOBAKE_CHUNK_SIZE},
                     square % 2 * ISOBAKE_CHUNK_SIZE, square / 2 * ISOBAKE_CHUNK_SIZE);
}

size_t scenery_list_size(const struct scenery_list *list);
void scenery_list_write(const struct scenery_list *list, uint8_t *bytes);

/* Sets the counts, and checks them against the length. */
bool scenery_list_read_counts(struct scenery_list *list, struct text bytes, struct fault *fault);

/* Fills and checks the arrays, which the caller has allocated for those counts. */
bool scenery_list_read(struct scenery_list *list, struct text bytes, struct fault *fault);

/* Which of an animation's frames shows at a time. */
uint32_t scenery_frame_at(const struct scenery_frame *frames, uint32_t count, int64_t time_ms);
