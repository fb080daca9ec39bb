/* An image made ready for painting: trimmed to its ink, hashed, and given coverage masks.
 *
 * Ink is any pixel that is not fully transparent. A vector is 8 pixels of a row. For each of the 8
 * ways in which the art can lie across a target's vectors, masks say which of them hold any ink and
 * which are opaque. Art is immutable, so any thread may use it. */
#pragma once

#include "engine/map/art_pieces.h"
#include "geometry/extent.h"

#include <stdatomic.h>

enum {
    ART_VECTOR = 8,
    ART_STRIP = 64,        /* the pixels that one mask byte stands for */
    ART_MASK_PADDING = 8,  /* blank rows above and below a strip */
    ART_AVERAGE_SHIFT = 3, /* `averages` has a pixel for each 8 by 8 of the image */
};

struct art {
    atomic_uint references;
    int32_t x, y;       /* the image's top left corner, from the art's anchor */
    struct image image; /* 0 by 0 if there is no ink; a vector before and after each row is clear */
    _Atomic(struct art_pieces *) pieces; /* null until art_pieces() makes them */
    struct image averages; /* the ink's mean colour, opaque, for levels that skip pixels */
    bool hard_edged;       /* every pixel is opaque or clear */
    uint32_t places[64];   /* offsets in pixels of 8 rows of 8 vectors */
    uint8_t *masks;
    size_t strip_bytes, plane_bytes;
    size_t bytes;
    uint64_t hash; /* of the pixels and their offset */
};

/* Copies `image`, whose top left corner lies at (x, y) from the anchor. Null without memory. */
struct art *art_create(const struct image *image, int32_t x, int32_t y);
struct art *art_ref(struct art *art);
void art_unref(struct art *art);

const struct art_pieces *art_cut(const struct art *art);

/* The art's pieces, cut if need be, on any thread. Null if it cannot be cut. */
static inline const struct art_pieces *art_pieces(const struct art *art) {
    const struct art_pieces *pieces = atomic_load_explicit(&art->pieces, memory_order_acquire);
    return pieces ? pieces : art_cut(art);
}

static inline struct box art_box(const struct art *art) {
    return (struct box){art->x, art->y, art->x + art->image.w, art->y + art->image.h};
}

/* These measure positions from the anchor, and are exact to the pixel. */
struct extent art_extent(const struct art *art, isobake_grid grid);
bool art_has_ink_in(const struct art *art, struct box box);

/* The ink masks of art whose left edge lies `phase` pixels into a vector. Strip s, from -1 on,
 * starts s * strip_bytes further and has a byte for each row. The opaque masks follow plane_bytes
 * after the ink masks. */
static inline const uint8_t *art_masks(const struct art *art, unsigned phase) {
    return art->masks + (size_t)phase * 2 * art->plane_bytes + art->strip_bytes + ART_MASK_PADDING;
}
