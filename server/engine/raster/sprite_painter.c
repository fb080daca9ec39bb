#include "engine/raster/sprite_painter.h"

enum {
    CELL_ROWS = 2 * BAND_ROWS / CELL_H,
    CELL_COLUMNS = TARGET_STRIDE / CELL_W,
    BATCH = 32, /* sprites */
    MAX_FRAGMENTS = BATCH * CELL_ROWS * (CELL_COLUMNS + 1),
};

static const uint64_t EACH_ROW = UINT64_C(0x0101010101010101);

/* The visible vectors of one cell of a sprite's art; or, without a source, the whole sprite. */
struct fragment {
    const struct screen_sprite *sprite;
    const uint32_t *source;
    uint32_t *out;
    uint64_t ink, opaque;
};

struct occlusion {
    uint64_t hidden[CELL_ROWS][CELL_COLUMNS + 2]; /* with a spare cell at each end */
    size_t count;
    struct fragment fragments[MAX_FRAGMENTS]; /* from front to back */
};

static bool suits_masks(const struct screen_sprite *sprite) {
    return sprite->art && !sprite->source.w && !sprite->flip &&
           (sprite->color == PIXEL_WHITE || !sprite->dimming) &&
           sprite->box.x1 - sprite->box.x0 == sprite->art->image.w &&
           sprite->box.y1 - sprite->box.y0 == sprite->art->image.h;
}

/* Adds the cells of one of the art's strips, which starts at `x`. That may be any vector of a cell.
 */
static void cut_strip(struct occlusion *occlusion, const struct screen_sprite *sprite,
                      const struct render_target *target, struct box part, int64_t x,
                      const uint8_t *masks) {
    const struct art *art = sprite->art;
    size_t vector = (size_t)(x - (target->left & -TARGET_STRIDE) + CELL_W) / VECTOR_PIXELS,
           shift = vector % 8;
    size_t first = (size_t)max64(part.x0 - x, 0) / VECTOR_PIXELS,
           end = (size_t)min64(part.x1 - x + VECTOR_PIXELS - 1, CELL_W) / VECTOR_PIXELS;
    uint64_t columns = EACH_ROW * ((1u << end) - (1u << first)),
             in_first = EACH_ROW * (0xffu >> shift);
    uint64_t can_hide = (sprite->color & ~sprite->dimming) >> 24 == 255 ? UINT64_MAX : 0;
    for (int64_t row = (part.y0 - target->top) / CELL_H, y = target->top + row * CELL_H;
         y < part.y1; row++, y += CELL_H) {
        uint64_t *hidden = &occlusion->hidden[row][vector / 8], ink, opaque;
        memcpy(&ink, masks + (y - sprite->box.y0), sizeof ink);
        memcpy(&opaque, masks + art->plane_bytes + (y - sprite->box.y0), sizeof opaque);
        ink &= columns >> 8 * max64(y + CELL_H - part.y1, 0);
        ink &= ~((hidden[0] >> shift & in_first) | (hidden[1] << (8 - shift) & ~in_first));
        opaque &= ink & can_hide;
        hidden[0] |= (opaque & in_first) << shift;
        hidden[1] |= (opaque & ~in_first) >> (8 - shift);
        /* A cell's corner may lie outside the art or the segment, but no masked vector does. */
        occlusion->fragments[occlusion->count] = (struct fragment){
            sprite,
            art->image.pixels + (y - sprite->box.y0) * (ptrdiff_t)art->image.stride +
                (x - sprite->box.x0),
            image_row(&target->image, y - target->top) + (x - target->left), ink, opaque};
        occlusion->count += ink != 0;
    }
}

static void cut(struct occlusion *occlusion, const struct screen_sprite *sprite,
                const struct render_target *target) {
    struct box part = screen_sprite_part(sprite, target);
    if (box_is_empty(part))
        return;
    if (!suits_masks(sprite)) {
        occlusion->fragments[occlusion->count++] = (struct fragment){.sprite = sprite};
        return;
    }
    int64_t origin = sprite->box.x0 & -VECTOR_PIXELS;
    const uint8_t *masks = art_masks(sprite->art, (unsigned)(sprite->box.x0 - origin));
    for (int64_t strip = (part.x0 - origin) / CELL_W; origin + strip * CELL_W < part.x1; strip++)
        cut_strip(occlusion, sprite, target, part, origin + strip * CELL_W,
                  masks + (size_t)strip * sprite->art->strip_bytes);
}

static void read_a_little(struct read_ahead *ahead) {
    enum { LINE_PIXELS = 16, LINES = 16 };
    if (!ahead->rows)
        return;
    for (int x = ahead->x; x < min64(ahead->x + LINES * LINE_PIXELS, ahead->w); x += LINE_PIXELS)
        __builtin_prefetch(ahead->row + x, 0, 2);
    ahead->x += LINES * LINE_PIXELS;
    if (ahead->x >= ahead->w)
        *ahead = (struct read_ahead){ahead->row + TARGET_STRIDE, 0, ahead->w, ahead->rows - 1};
}

static void paint_fragment(const struct fragment *fragment, const struct render_target *target) {
    const struct kernels *kernels = target->kernels;
    const struct screen_sprite *sprite = fragment->sprite;
    if (!fragment->source) {
        screen_sprite_paint(sprite, target);
    } else if (sprite->color != PIXEL_WHITE) {
        kernels->blend_tinted(fragment->out, fragment->source, sprite->art->places, fragment->ink,
                              sprite->color);
    } else if (sprite->dimming) {
        kernels->copy_multiplied(fragment->out, fragment->source, sprite->art->places,
                                 fragment->opaque, ~sprite->dimming);
        kernels->blend_multiplied(fragment->out, fragment->source, sprite->art->places,
                                  fragment->ink & ~fragment->opaque, ~sprite->dimming);
    } else {
        kernels->copy(fragment->out, fragment->source, sprite->art->places, fragment->opaque);
        kernels->blend(fragment->out, fragment->source, sprite->art->places,
                       fragment->ink & ~fragment->opaque);
    }
}

/* In batches from the back, each of which is cut from the front. */
void sprites_paint(struct sprite_span sprites, const struct render_target *target,
                   struct read_ahead *ahead) {
    struct occlusion occlusion;
    for (size_t first = 0; first < sprites.count; first += BATCH) {
        memset(occlusion.hidden, 0, sizeof occlusion.hidden);
        occlusion.count = 0;
        for (size_t i = first + BATCH < sprites.count ? first + BATCH : sprites.count; i-- > first;)
            cut(&occlusion, sprites.items[i], target);
        while (occlusion.count) {
            read_a_little(ahead);
            paint_fragment(&occlusion.fragments[--occlusion.count], target);
        }
    }
}
