#include "engine/raster/lattice_painter.h"

#include <string.h>

static const _Alignas(64) uint32_t clear_pixels[PIECE_PIXELS];

static struct box squares_of(struct box clip) {
    return (struct box){clip.x0 / PIECE_W, clip.y0 / PIECE_H, clip.x1 / PIECE_W, clip.y1 / PIECE_H};
}

/* Puts a draw's pieces behind those that are listed. Returns the new count. */
static inline uint32_t list_pieces(struct lattice_painter *painter, uint32_t count,
                                   const struct art_pieces *cut, int64_t left, int64_t top,
                                   struct box squares, uint32_t tint) {
    struct box box =
        box_intersection((struct box){left, top, left + cut->columns, top + cut->rows}, squares);
    for (int64_t row = box.y0; row < box.y1; row++) {
        const struct art_piece *piece = &cut->pieces[(row - top) * cut->columns + box.x0 - left];
        uint64_t *hidden = &painter->hidden[row][box.x0];
        uint16_t *list = &painter->lists[row][box.x0];
        for (uint64_t *end = hidden + (box.x1 - box.x0); hidden < end; hidden++, list++, piece++) {
            uint64_t visible = piece->ink & ~*hidden;
            uint64_t blended = tint == PIXEL_WHITE ? visible & piece->translucent : visible;
            uint32_t next = *list;
            if (tint >> 24 == 255)
                *hidden |= piece->opaque;
            /* Whether a piece shows is hard to predict, so there is no branch. */
            painter->shown[count] =
                (struct shown_piece){piece->pixels, visible ^ blended, blended, tint, next};
            *list = (uint16_t)(visible ? count : next);
            count += visible != 0;
        }
    }
    return count;
}

bool lattice_list(struct lattice_painter *painter, const struct draw *draws, size_t count,
                  struct box clip) {
    for (size_t i = 0; i < count; i++)
        if (draws[i].x % PIECE_W || draws[i].y % PIECE_H)
            return false;
    memset(painter->hidden, 0, sizeof painter->hidden);
    memset(painter->lists, 0, sizeof painter->lists);
    /* Every list ends in entry 0, so a short one reads as if it had clear pieces on top. */
    painter->shown[0] = (struct shown_piece){.pixels = clear_pixels, .tint = PIXEL_WHITE};
    uint32_t listed = 1;
    struct box squares = squares_of(clip);
    while (count--) {
        const struct draw *draw = &draws[count];
        const struct art_pieces *cut = art_pieces(draw->art);
        if (!cut || listed > LATTICE_MAX_PIECES - LATTICE_ROWS * LATTICE_COLUMNS)
            return false;
        int64_t left = draw->x / PIECE_W + cut->column, top = draw->y / PIECE_H + cut->row;
        /* The constant lets the compiler make a loop of its own for untinted draws. */
        listed = draw->tint == PIXEL_WHITE
                     ? list_pieces(painter, listed, cut, left, top, squares, PIXEL_WHITE)
                     : list_pieces(painter, listed, cut, left, top, squares, draw->tint);
    }
    return true;
}

static bool lists_match(const struct shown_piece *shown, uint32_t a, uint32_t b) {
    for (; a && shown[a].pixels == shown[b].pixels && shown[a].tint == shown[b].tint;
         a = shown[a].next)
        b = shown[b].next;
    return !a && !b;
}

static void paint_square(const struct kernels *kernels, const struct shown_piece *shown,
                         uint32_t at, uint32_t *square) {
    /* Merging paints hidden vectors too, perhaps wrongly, but something opaque replaces them. */
    const uint32_t *sources[MERGE_MOST] = {clear_pixels};
    size_t count = 1;
    if (shown[at].tint == PIXEL_WHITE) {
        sources[0] = shown[at].pixels;
        at = shown[at].next;
    }
    for (; at && !shown[at].blended && count < MERGE_MOST; at = shown[at].next)
        sources[count++] = shown[at].pixels;
    kernels->merge(square, sources, count);
    for (; at; at = shown[at].next) {
        const struct shown_piece *piece = &shown[at];
        if (piece->tint == PIXEL_WHITE)
            kernels->overlay(square, piece->pixels, piece->hard, piece->blended);
        else
            kernels->overlay_tinted(square, piece->pixels, piece->blended, piece->tint);
    }
}

/* Finds what a square shows. `pair` is that of the one two to its left, whose list is `earlier`. In
 * a field of equal tiles those two are the same. */
static inline void resolve(const struct kernels *kernels, const struct shown_piece *shown,
                           uint32_t list, uint32_t earlier, uint32_t *scratch,
                           struct piece_pair *pair) {
    const struct shown_piece *back = &shown[list], *front = &shown[back->next];
    if (!(front->next | front->blended | (back->tint ^ PIXEL_WHITE))) {
        *pair = (struct piece_pair){back->pixels, back->next ? front->pixels : back->pixels};
    } else if (!lists_match(shown, list, earlier)) {
        paint_square(kernels, shown, list, scratch);
        *pair = (struct piece_pair){scratch, scratch};
    }
}

void lattice_paint(struct lattice_painter *painter, const struct kernels *kernels, uint32_t *target,
                   struct box clip, bool streams) {
    struct box squares = squares_of(clip);
    pair_kernel *write = streams ? kernels->stream_pairs : kernels->write_pairs;
    struct piece_pair pairs[2];
    uint32_t earlier[2] = {0};
    for (int64_t row = squares.y0; row < squares.y1; row++) {
        for (int64_t column = squares.x0; column < squares.x1; column += 2) {
            for (int i = 0; i < 2; i++) {
                uint32_t list = painter->lists[row][column + i];
                resolve(kernels, painter->shown, list, earlier[i], painter->scratch[i], &pairs[i]);
                earlier[i] = list;
            }
            write(target + row * PIECE_H * TARGET_STRIDE + column * PIECE_W, pairs);
        }
    }
}
