#include "engine/raster/painter.h"

#include <string.h>

_Static_assert((int)ART_VECTOR == VECTOR_PIXELS && (int)ART_STRIP == CELL_W &&
                   (int)ART_MASK_PADDING == CELL_H,
               "art's masks are laid out for these cells");

struct box painter_snap(struct box box) {
    return (struct box){box.x0 & -CELL_W, box.y0 & -PIECE_H, (box.x1 + CELL_W - 1) & -CELL_W,
                        (box.y1 + PIECE_H - 1) & -PIECE_H};
}

void painter_begin(struct painter *painter, uint32_t *target, struct box clip) {
    painter->blank = true;
    painter->target = target;
    painter->clip = clip;
    painter->draw_count = 0;
    memset(painter->written, 0, sizeof painter->written);
}

/* The state of the pass from front to back. */
struct occlusion {
    uint64_t hidden[PAINTER_ROWS][PAINTER_COLUMNS];
    struct draw_fragment *ends[PAINTER_ROWS];
};

/* A cell's mask, when it starts `shift` vectors into one of the art's strips. */
static inline uint64_t cell_mask(const uint8_t *rows, size_t strip_bytes, unsigned shift) {
    uint64_t left, right, keep = UINT64_C(0x0101010101010101) * (0xffu >> shift);
    memcpy(&left, rows, sizeof left);
    memcpy(&right, rows + strip_bytes, sizeof right);
    return (left >> shift & keep) | (right << (8 - shift) & ~keep);
}

/* The cells that a draw lies on. */
static struct box cells_of(const struct painter *painter, const struct draw *draw) {
    struct box box =
        box_intersection(box_moved(art_box(draw->art), draw->x, draw->y), painter->clip);
    return (struct box){(uint32_t)box.x0 / CELL_W, (uint32_t)box.y0 / CELL_H,
                        (uint32_t)(box.x1 + CELL_W - 1) / CELL_W,
                        (uint32_t)(box.y1 + CELL_H - 1) / CELL_H};
}

/* Adds the fragments of a draw that nothing in front of it hides. */
static void cut(struct occlusion *occlusion, struct draw draw, struct box cells, uint16_t index) {
    const struct art *art = draw.art;
    int32_t x = draw.x + art->x;
    ptrdiff_t stride = (ptrdiff_t)art->image.stride, y = cells.y0 * CELL_H - (draw.y + art->y);
    size_t strip_bytes = art->strip_bytes, plane_bytes = art->plane_bytes;
    uint64_t can_hide = draw.tint >> 24 == 255 ? UINT64_MAX : 0;
    unsigned shift = (unsigned)-(x >> 3) % 8;
    for (ptrdiff_t column = cells.x0; column < cells.x1; column++) {
        ptrdiff_t strip = (column * 8 - (x >> 3)) >> 3;
        const uint8_t *rows =
            art_masks(art, (unsigned)x % VECTOR_PIXELS) + strip * (ptrdiff_t)strip_bytes + y;
        /* A cell's corner may lie outside the art, but no masked vector does. */
        const uint32_t *source = art->image.pixels + y * stride + (column * CELL_W - x);
        for (int64_t row = cells.y0; row < cells.y1; row++) {
            uint64_t *hidden = &occlusion->hidden[row][column];
            uint64_t visible = cell_mask(rows, strip_bytes, shift) & ~*hidden;
            uint64_t opaque = cell_mask(rows + plane_bytes, strip_bytes, shift);
            *hidden |= opaque & can_hide;
            *occlusion->ends[row] =
                (struct draw_fragment){source, visible, opaque, (uint16_t)column, index};
            occlusion->ends[row] += visible != 0;
            rows += CELL_H;
            source += stride * CELL_H;
        }
    }
}

static void paint(const struct painter *painter, const struct draw_fragment *fragment,
                  uint32_t *target, uint64_t *written) {
    const struct kernels *kernels = painter->kernels;
    const struct draw *draw = &painter->draws[fragment->draw];
    const uint32_t *places = draw->art->places;
    uint64_t untouched = fragment->visible & ~*written;
    *written |= untouched;
    if (draw->tint != PIXEL_WHITE) {
        kernels->clear(target, untouched);
        kernels->blend_tinted(target, fragment->source, places, fragment->visible, draw->tint);
        return;
    }
    uint64_t copied = untouched | (fragment->visible & fragment->opaque),
             blended = fragment->visible & ~copied;
    kernels->copy(target, fragment->source, places, copied);
    (draw->art->hard_edged ? kernels->stencil : kernels->blend)(target, fragment->source, places,
                                                                blended);
}

/* Paints a band's fragments from back to front. */
static void paint_band(struct painter *painter, int64_t row, const struct draw_fragment *end,
                       uint32_t *pixels) {
    for (const struct draw_fragment *fragment = end; fragment > painter->bands[row].fragments;) {
        fragment--;
        paint(painter, fragment, pixels + (size_t)fragment->column * CELL_W,
              &painter->written[row][fragment->column]);
    }
}

static void clear_the_rest(struct painter *painter, int64_t row, uint32_t *pixels) {
    uint64_t *written = painter->written[row];
    for (int64_t column = painter->clip.x0 / CELL_W; column < painter->clip.x1 / CELL_W; column++) {
        if (~written[column])
            painter->kernels->clear(pixels + column * CELL_W, ~written[column]);
        written[column] = UINT64_MAX;
    }
}

/* Paints draws [first, end), whose fragments fit the bands. */
static void paint_batch(struct painter *painter, size_t first, size_t end, bool completes,
                        bool streams) {
    struct occlusion occlusion = {0};
    for (size_t row = 0; row < PAINTER_ROWS; row++)
        occlusion.ends[row] = painter->bands[row].fragments;
    for (size_t i = end; i-- > first;)
        cut(&occlusion, painter->draws[i], cells_of(painter, &painter->draws[i]), (uint16_t)i);

    for (int64_t row = painter->clip.y0 / CELL_H; row < painter->clip.y1 / CELL_H; row++) {
        uint32_t *home = painter->target + row * PAINTER_BAND_PIXELS;
        uint32_t *pixels = streams ? painter->staging : home;
        paint_band(painter, row, occlusion.ends[row], pixels);
        if (completes)
            clear_the_rest(painter, row, pixels);
        if (streams)
            painter->kernels->stream(home, pixels, PAINTER_BAND_PIXELS);
    }
    painter->blank = false;
}

/* Where the batch that starts with this draw must end, lest a band run out of fragments. */
static size_t batch_end(const struct painter *painter, size_t first) {
    int64_t most_fragments[PAINTER_ROWS] = {0};
    size_t end = first;
    for (bool full = false; !full && end < painter->draw_count; end++) {
        struct box cells = cells_of(painter, &painter->draws[end]);
        for (int64_t row = cells.y0; row < cells.y1; row++) {
            most_fragments[row] += cells.x1 - cells.x0;
            full |= most_fragments[row] > PAINTER_BAND_FRAGMENTS - PAINTER_COLUMNS;
        }
    }
    return end;
}

static void flush(struct painter *painter, bool completes, bool streams) {
    size_t first = 0;
    do {
        size_t end = batch_end(painter, first);
        bool is_last = end == painter->draw_count;
        paint_batch(painter, first, end, completes && is_last,
                    streams && is_last && painter->blank);
        first = end;
    } while (first < painter->draw_count);
    painter->draw_count = 0;
}

void painter_draw(struct painter *painter, const struct art *art, int64_t x, int64_t y,
                  uint32_t tint) {
    if (!box_meets(box_moved(art_box(art), x, y), painter->clip))
        return;
    painter->draws[painter->draw_count++] = (struct draw){art, (int32_t)x, (int32_t)y, tint};
    if (painter->draw_count == PAINTER_MAX_DRAWS)
        flush(painter, false, false);
}

void painter_complete(struct painter *painter, enum destination destination) {
    struct box clip = painter->clip;
    bool streams = destination == DESTINATION_STREAMED && clip.x1 - clip.x0 == PAINTER_SIZE;
    if (painter->blank &&
        lattice_list(&painter->lattice, painter->draws, painter->draw_count, clip)) {
        lattice_paint(&painter->lattice, painter->kernels, painter->target, clip, streams);
        memset(painter->written, 0xff, sizeof painter->written);
        painter->blank = false;
        painter->draw_count = 0;
    } else {
        flush(painter, true, streams);
    }
    painter->kernels->stream_fence();
}
