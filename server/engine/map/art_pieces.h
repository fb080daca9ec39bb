/* Art cut along the lattice of half tiles, which makes it faster to paint.
 *
 * The lattice has squares of 32x16 pixels, with a corner at the art's anchor. A piece is the art's
 * part of one square, stored by itself. Pieces are a second copy of the ink, so art is cut only
 * when a bake first finds it on the lattice. */
#pragma once

#include "engine/map/image.h"

enum { PIECE_W = 32, PIECE_H = 16, PIECE_PIXELS = PIECE_W * PIECE_H };

/* Bit n of a mask stands for the vector of 8 pixels that starts at pixels[8 * n]. */
struct art_piece {
    const uint32_t *pixels; /* null if it has no ink; aligned to a cache line */
    uint64_t ink;           /* some pixel is not clear */
    uint64_t opaque;        /* every pixel is opaque */
    uint64_t translucent;   /* some pixel is neither */
};

struct art_pieces {
    int32_t column, row; /* of the first piece, from the anchor */
    int32_t columns, rows;
    size_t bytes;
    struct art_piece pieces[]; /* row by row */
};

/* Cuts an image whose top left corner lies at (x, y) from the anchor. Null if it is very large, or
 * if the process has no more memory to spare for pieces. */
struct art_pieces *art_pieces_create(const struct image *image, int32_t x, int32_t y);
void art_pieces_destroy(struct art_pieces *pieces);
