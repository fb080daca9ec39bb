#include "engine/map/art_pieces.h"

#include "geometry/box.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_BYTES = 64,
    PIECE_BYTES = PIECE_PIXELS * sizeof(uint32_t),
    VECTOR = PIECE_PIXELS / 64,
    MOST_PIECES = 1024, /* of one image */
    MOST_BYTES = 128 << 20,
};

/* Maps share art, so the limit is on all of them together. */
static atomic_size_t all_bytes;

/* Copies the part of the image that lies in the square whose corner is its pixel (left, top). */
static struct art_piece cut_piece(const struct image *image, int32_t left, int32_t top,
                                  uint32_t *pixels) {
    struct box part = box_intersection((struct box){left, top, left + PIECE_W, top + PIECE_H},
                                       (struct box){0, 0, image->w, image->h});
    memset(pixels, 0, PIECE_BYTES);
    for (int64_t y = part.y0; y < part.y1; y++)
        memcpy(pixels + (y - top) * PIECE_W + (part.x0 - left), image_row(image, y) + part.x0,
               (size_t)(part.x1 - part.x0) * sizeof *pixels);

    struct art_piece piece = {0};
    for (size_t bit = 0; bit < 64; bit++) {
        uint32_t any = 0, all = PIXEL_WHITE, any_not_opaque = 0;
        for (size_t i = 0; i < VECTOR; i++) {
            uint32_t pixel = pixels[bit * VECTOR + i];
            any |= pixel;
            all &= pixel;
            any_not_opaque |= pixel >> 24 == 255 ? 0 : pixel;
        }
        piece.ink |= (uint64_t)(any != 0) << bit;
        piece.opaque |= (uint64_t)(all >> 24 == 255) << bit;
        piece.translucent |= (uint64_t)(any_not_opaque != 0) << bit;
    }
    piece.pixels = piece.ink ? pixels : NULL;
    return piece;
}

struct art_pieces *art_pieces_create(const struct image *image, int32_t x, int32_t y) {
    struct art_pieces head = {.column = (int32_t)floor_div(x, PIECE_W),
                              .row = (int32_t)floor_div(y, PIECE_H)};
    head.columns = (int32_t)ceil_div(x + image->w, PIECE_W) - head.column;
    head.rows = (int32_t)ceil_div(y + image->h, PIECE_H) - head.row;
    size_t count = (size_t)head.columns * (size_t)head.rows;
    size_t table_bytes =
        (sizeof head + count * sizeof *head.pieces + LINE_BYTES - 1) & -(size_t)LINE_BYTES;
    head.bytes = table_bytes + count * PIECE_BYTES;
    if (count > MOST_PIECES || all_bytes + head.bytes > MOST_BYTES)
        return NULL;
    struct art_pieces *cut = aligned_alloc(LINE_BYTES, head.bytes);
    if (!cut)
        return NULL;

    *cut = head;
    all_bytes += head.bytes;
    uint32_t *pixels = (uint32_t *)((uint8_t *)cut + table_bytes);
    struct art_piece *piece = cut->pieces;
    for (int32_t row = head.row; row < head.row + head.rows; row++) {
        for (int32_t column = head.column; column < head.column + head.columns; column++) {
            *piece = cut_piece(image, column * PIECE_W - x, row * PIECE_H - y, pixels);
            if (piece++->ink)
                pixels += PIECE_PIXELS;
        }
    }
    return cut;
}

void art_pieces_destroy(struct art_pieces *pieces) {
    if (pieces)
        all_bytes -= pieces->bytes;
    free(pieces);
}
