#include "raster/painter.h"

#include <string.h>

_Static_assert((int)ART_VECTOR == VECTOR_PIXELS && (int)ART_STRIP == CELL_W &&
                   (int)ART_MASK_PADDING == CELL_H,
               "art's masks are laid out for these cells");

struct box painter_snap(struct box box) {
    return (struct box){box.x0 & -CELL_W, box.y0 & -CELL_H, (box.x1 + CELL_W - 1) & -CELL_W,
                        (box.y1 + CELL_H - 1) & -CELL_H};
}

void painter_begin(struct painter *painter, uint32_t *target, struct box clip) {
    painter->target = target;
    painter->clip = clip;
    painter->draw_count = painter->most_pieces = 0;
    memset(painter->written, 0, sizeof painter->written);
}

/* A cell's mask, when it starts `shift` vectors into one of the art's strips. */
static inline uint64_t cell_mask(const uint8_t *rows, size_t strip_bytes, unsigned shift) {
    uint64_t left, right, keep = UINT64_C(0x0101010101010101) * (0xffu >> shift);
    memcpy(&left, rows, sizeof left);
    memcpy(&right, rows + strip_bytes, sizeof right);
    return (left >> shift & keep) | (right << (8 - shift) & ~keep);
}

/* Adds the pieces of a draw that `hidden` leaves, before `first`. Returns the new first piece. */
static struct piece *cut(const struct draw *draw, uint16_t index, uint64_t *hidden,
                         struct piece *first) {
    const struct art *art = draw->art;
    const uint8_t *masks = art_masks(art, (unsigned)draw->x % VECTOR_PIXELS);
    ptrdiff_t stride = (ptrdiff_t)art->image.stride;
    size_t strip_bytes = art->strip_bytes, plane_bytes = art->plane_bytes;
    uint64_t can_hide = draw->tint >> 24 == 255 ? UINT64_MAX : 0;
    unsigned shift = (unsigned)-(draw->x >> 3) % 8;
    for (int row = draw->end_row - 1; row >= draw->row; row--) {
        for (int column = draw->end_column - 1; column >= draw->column; column--) {
            int cell = row * PAINTER_COLUMNS + column, y = row * CELL_H - draw->y;
            ptrdiff_t strip = (column * 8 - (draw->x >> 3)) >> 3;
            const uint8_t *rows = masks + strip * (ptrdiff_t)strip_bytes + y;
            uint64_t visible = cell_mask(rows, strip_bytes, shift) & ~hidden[cell];
            uint64_t opaque = cell_mask(rows + plane_bytes, strip_bytes, shift);
            hidden[cell] |= opaque & can_hide;
            /* The cell's corner may lie outside the art, but no masked vector does. */
            first[-1] = (struct piece){art->image.pixels + y * stride + (column * CELL_W - draw->x),
                                       visible,
                                       opaque,
                                       (uint32_t)stride,
                                       (uint16_t)cell,
                                       index};
            first -= visible != 0;
        }
    }
    return first;
}

static uint32_t *cell_pixels(const struct painter *painter, size_t cell) {
    return painter->target + cell / PAINTER_COLUMNS * CELL_H * TARGET_STRIDE +
           cell % PAINTER_COLUMNS * CELL_W;
}

static void paint(struct painter *painter, const struct piece *piece) {
    const struct kernels *kernels = painter->kernels;
    uint32_t *target = cell_pixels(painter, piece->cell), tint = painter->draws[piece->draw].tint;
    uint64_t untouched = piece->visible & ~painter->written[piece->cell];
    painter->written[piece->cell] |= untouched;
    if (tint != PIXEL_WHITE) {
        kernels->clear(target, untouched);
        kernels->blend_tinted(target, piece->source, piece->stride, piece->visible, tint);
        return;
    }
    uint64_t copied = untouched | (piece->visible & piece->opaque);
    kernels->copy(target, piece->source, piece->stride, copied);
    kernels->blend(target, piece->source, piece->stride, piece->visible & ~copied);
}

static void flush(struct painter *painter) {
    uint64_t hidden[PAINTER_CELLS] = {0};
    struct piece *end = painter->pieces + PAINTER_MAX_PIECES, *first = end;
    for (size_t i = painter->draw_count; i-- > 0;)
        first = cut(&painter->draws[i], (uint16_t)i, hidden, first);
    for (const struct piece *piece = first; piece < end; piece++)
        paint(painter, piece);
    painter->draw_count = painter->most_pieces = 0;
}

void painter_draw(struct painter *painter, const struct art *art, int64_t x, int64_t y,
                  uint32_t tint) {
    struct box box = box_intersection(box_moved(art_box(art), x, y), painter->clip);
    if (box_is_empty(box))
        return;
    struct draw draw = {art,
                        (int32_t)(x + art->x),
                        (int32_t)(y + art->y),
                        tint,
                        (uint8_t)(box.x0 / CELL_W),
                        (uint8_t)((box.x1 + CELL_W - 1) / CELL_W),
                        (uint8_t)(box.y0 / CELL_H),
                        (uint8_t)((box.y1 + CELL_H - 1) / CELL_H)};
    size_t cells = (size_t)(draw.end_column - draw.column) * (size_t)(draw.end_row - draw.row);
    if (painter->draw_count == PAINTER_MAX_DRAWS ||
        painter->most_pieces + cells > PAINTER_MAX_PIECES)
        flush(painter);
    painter->draws[painter->draw_count++] = draw;
    painter->most_pieces += cells;
}

void painter_complete(struct painter *painter) {
    flush(painter);
    struct box clip = painter->clip;
    for (int64_t row = clip.y0 / CELL_H; row < clip.y1 / CELL_H; row++) {
        for (int64_t column = clip.x0 / CELL_W; column < clip.x1 / CELL_W; column++) {
            size_t cell = (size_t)(row * PAINTER_COLUMNS + column);
            if (~painter->written[cell])
                painter->kernels->clear(cell_pixels(painter, cell), ~painter->written[cell]);
            painter->written[cell] = UINT64_MAX;
        }
    }
}
