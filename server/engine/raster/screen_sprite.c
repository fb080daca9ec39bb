#include "engine/raster/screen_sprite.h"

#include <xxhash.h>

enum {
    STRIP = 256, /* columns that are painted together */
    ONE = 256,   /* one pixel, in the kernels' fixed point */
    MAX_TAPS = 4,
};

void screen_sprite_multiply(struct screen_sprite *sprite, uint32_t color) {
    if (color == COLOR_WHITE)
        return;
    if (sprite->art)
        sprite->dimming = ~color_multiply(~sprite->dimming, color_premultiply(color));
    else
        sprite->color = color_multiply(sprite->color, color);
}

void screen_sprite_hash(struct screen_sprite *sprite) {
    struct image_part source = sprite->source;
    struct cuboid cuboid = sprite->cuboid;
    const int64_t parts[] = {
        sprite->box.x0,  sprite->box.y0, sprite->box.x1,
        sprite->box.y1,  sprite->color,  sprite->dimming,
        source.x,        source.y,       source.w,
        source.h,        sprite->flip,   sprite->shift,
        cuboid.x_across, cuboid.x_down,  cuboid.y_across,
        cuboid.y_down,   cuboid.height,  sprite->art ? (int64_t)sprite->art->hash : 0};
    sprite->hash = XXH3_64bits(parts, sizeof parts);
}

void screen_sprite_style_row(const struct screen_sprite *sprite, const struct kernels *kernels,
                             uint32_t *out, const uint32_t *pixels, size_t count) {
    if (sprite->flip) {
        for (size_t i = 0; i < count; i++)
            out[i] = pixels[count - 1 - i];
        pixels = out;
    }
    if (sprite->color != PIXEL_WHITE) {
        for (size_t i = 0; i < count; i++)
            out[i] = pixel_tint(pixels[i], sprite->color);
        pixels = out;
    }
    if (sprite->dimming || pixels != out)
        kernels->multiply(out, pixels, ~sprite->dimming, count);
}

/* The first row whose centre is not above the edge, in a column between its ends. */
static int64_t edge_row(struct corner from, struct corner to, int64_t x) {
    int64_t run = to.x - from.x;
    return from.y + ceil_div((to.y - from.y) * (2 * (x - from.x) + 1) - run, 2 * run);
}

/* One column of a cuboid: its top in rows [top, rim), and one side in [rim, foot). */
struct cuboid_column {
    int64_t top, rim, foot;
    int side;
};

static struct cuboid_column cuboid_column(const struct face *faces, int64_t x) {
    const struct corner *top = faces[0].corners;
    int side = x < top[3].x ? 1 : 2, far = x >= top[1].x;
    const struct corner *wall = faces[side].corners;
    return (struct cuboid_column){edge_row(top[far], top[far + 1], x),
                                  edge_row(wall[0], wall[1], x), edge_row(wall[3], wall[2], x),
                                  side};
}

static uint32_t *target_pixel(const struct render_target *target, int64_t x, int64_t y) {
    return image_row(&target->image, y - target->top) + (x - target->left);
}

static void paint_cuboid(const struct screen_sprite *sprite, const struct render_target *target,
                         struct box strip) {
    struct face faces[CUBOID_FACES];
    struct cuboid_column columns[STRIP];
    uint32_t colors[CUBOID_FACES], row[STRIP];
    size_t count = (size_t)(strip.x1 - strip.x0);
    screen_sprite_faces(sprite, faces);
    for (int i = 0; i < CUBOID_FACES; i++)
        colors[i] = pixel_premultiply(faces[i].color);
    for (size_t i = 0; i < count; i++)
        columns[i] = cuboid_column(faces, strip.x0 + (int64_t)i);
    for (int64_t y = strip.y0; y < strip.y1; y++) {
        for (size_t i = 0; i < count; i++) {
            const struct cuboid_column *column = &columns[i];
            bool inside = y >= column->top && y < column->foot;
            row[i] = inside ? colors[y < column->rim ? 0 : column->side] : 0;
        }
        target->kernels->over(target_pixel(target, strip.x0, y), row, count);
    }
}

/* The same for an opaque one, a vector of columns at a time. */
static void fill_cuboid(const struct screen_sprite *sprite, const struct render_target *target,
                        struct box part) {
    struct face faces[CUBOID_FACES];
    screen_sprite_faces(sprite, faces);
    for (int64_t x = part.x0 & -VECTOR_PIXELS; x < part.x1; x += VECTOR_PIXELS) {
        struct columns rows[CUBOID_FACES] = {0};
        for (int64_t at = max64(x, part.x0); at < min64(x + VECTOR_PIXELS, part.x1); at++) {
            struct cuboid_column column = cuboid_column(faces, at);
            rows[0].y0[at - x] = (int32_t)(column.top - part.y0);
            rows[0].y1[at - x] = (int32_t)(min64(column.rim, column.foot) - part.y0);
            rows[column.side].y0[at - x] = (int32_t)(max64(column.top, column.rim) - part.y0);
            rows[column.side].y1[at - x] = (int32_t)(column.foot - part.y0);
        }
        for (int i = 0; i < CUBOID_FACES; i++)
            target->kernels->fill_columns(target_pixel(target, x, part.y0), &rows[i], 0,
                                          (int32_t)(part.y1 - part.y0), faces[i].color,
                                          faces[i].color);
    }
}

/* How one axis of the art is stretched over the screen. */
struct stretch {
    int64_t start, length, source;
};

static struct stretch across(const struct screen_sprite *sprite) {
    return (struct stretch){sprite->box.x0, sprite->box.x1 - sprite->box.x0,
                            screen_sprite_image(sprite).w};
}

static struct stretch down(const struct screen_sprite *sprite) {
    return (struct stretch){sprite->box.y0, sprite->box.y1 - sprite->box.y0,
                            screen_sprite_image(sprite).h};
}

/* The art's pixel under one of `taps` points that are spread evenly over a screen pixel. */
static uint32_t tap_at(struct stretch stretch, int64_t place, int tap, int taps) {
    return (uint32_t)((2 * ((place - stretch.start) * taps + tap) + 1) * stretch.source /
                      (2 * stretch.length * taps));
}

/* In 256ths from the centre of the art's first pixel. Edges stay hard, so neighbours abut. */
static uint32_t blend_at(struct stretch stretch, int64_t place) {
    int64_t centre =
        (2 * (place - stretch.start) + 1) * stretch.source * ONE / (2 * stretch.length);
    return (uint32_t)clamp64(centre - ONE / 2, 0, (stretch.source - 1) * ONE);
}

/* Art is sampled unflipped. This maps a flipped sprite's columns on the screen to the unflipped
 * ones, and is its own inverse. */
static struct box unflipped(const struct screen_sprite *sprite, struct box strip) {
    return sprite->flip ? box_mirrored(strip, sprite->box.x0 + sprite->box.x1) : strip;
}

static void put_row(const struct screen_sprite *sprite, const struct render_target *target,
                    struct box strip, int64_t y, const uint32_t *pixels) {
    uint32_t styled[STRIP];
    size_t count = (size_t)(strip.x1 - strip.x0);
    if (sprite->color != PIXEL_WHITE || sprite->dimming || sprite->flip) {
        screen_sprite_style_row(sprite, target->kernels, styled, pixels, count);
        pixels = styled;
    }
    target->kernels->over(target_pixel(target, unflipped(sprite, strip).x0, y), pixels, count);
}

static void paint_unscaled(const struct screen_sprite *sprite, const struct render_target *target,
                           struct box strip) {
    struct image image = screen_sprite_image(sprite);
    for (int64_t y = strip.y0; y < strip.y1; y++)
        put_row(sprite, target, strip, y,
                image_row(&image, y - sprite->box.y0) + (strip.x0 - sprite->box.x0));
}

/* The art's pixel that a sprite with a `shift` shows at a place. */
static const uint32_t *sampled_pixel(const struct screen_sprite *sprite, int64_t x, int64_t y) {
    return image_row(&sprite->art->image,
                     sprite->source.y + ((y - sprite->box.y0) << sprite->shift)) +
           sprite->source.x + ((x - sprite->box.x0) << sprite->shift);
}

static void paint_sampled(const struct screen_sprite *sprite, const struct render_target *target,
                          struct box strip) {
    uint32_t row[STRIP];
    for (int64_t y = strip.y0; y < strip.y1; y++) {
        const uint32_t *first = sampled_pixel(sprite, strip.x0, y);
        for (size_t i = 0; i < (size_t)(strip.x1 - strip.x0); i++)
            row[i] = first[i << sprite->shift];
        put_row(sprite, target, strip, y, row);
    }
}

/* For art that is shown at half its size or more. */
static void paint_blended(const struct screen_sprite *sprite, const struct render_target *target,
                          struct box strip) {
    struct image image = screen_sprite_image(sprite);
    uint32_t positions[STRIP], line[2 * STRIP + 4], row[STRIP];
    size_t count = (size_t)(strip.x1 - strip.x0);
    uint32_t first = blend_at(across(sprite), strip.x0) / ONE;
    /* The last may be the pixel after the row, which then has no weight. */
    size_t used = blend_at(across(sprite), strip.x1 - 1) / ONE + 2 - first;
    for (size_t i = 0; i < count; i++)
        positions[i] = blend_at(across(sprite), strip.x0 + (int64_t)i) - first * ONE;
    for (int64_t y = strip.y0; y < strip.y1; y++) {
        uint32_t at = blend_at(down(sprite), y), weight = at % ONE;
        target->kernels->mix(line, image_row(&image, at / ONE) + first,
                             image_row(&image, at / ONE + (weight != 0)) + first, weight, used);
        target->kernels->resample(row, line, positions, count);
        put_row(sprite, target, strip, y, row);
    }
}

/* Averages 4^shift points in each pixel. With one, that is the nearest pixel of the art. */
static void paint_tapped(const struct screen_sprite *sprite, const struct render_target *target,
                         struct box strip, int shift) {
    uint32_t columns[STRIP][MAX_TAPS], row[STRIP];
    size_t count = (size_t)(strip.x1 - strip.x0);
    struct image image = screen_sprite_image(sprite);
    int taps = 1 << shift;
    uint32_t half = (uint32_t)(taps * taps / 2) * 0x00010001;
    for (size_t i = 0; i < count; i++)
        for (int tap = 0; tap < taps; tap++)
            columns[i][tap] = tap_at(across(sprite), strip.x0 + (int64_t)i, tap, taps);
    for (int64_t y = strip.y0; y < strip.y1; y++) {
        const uint32_t *lines[MAX_TAPS];
        for (int tap = 0; tap < taps; tap++)
            lines[tap] = image_row(&image, tap_at(down(sprite), y, tap, taps));
        for (size_t i = 0; i < count; i++) {
            uint32_t even = half, odd = half;
            for (int tap = 0; tap < taps * taps; tap++) {
                uint32_t pixel = lines[tap >> shift][columns[i][tap & (taps - 1)]];
                even += pixel & 0x00ff00ff;
                odd += pixel >> 8 & 0x00ff00ff;
            }
            row[i] = (even >> 2 * shift & 0x00ff00ff) | (odd >> 2 * shift & 0x00ff00ff) << 8;
        }
        put_row(sprite, target, strip, y, row);
    }
}

static void paint_art(const struct screen_sprite *sprite, const struct render_target *target,
                      struct box strip) {
    struct stretch x = across(sprite), y = down(sprite);
    if (sprite->shift)
        paint_sampled(sprite, target, strip);
    else if (x.length == x.source && y.length == y.source)
        paint_unscaled(sprite, target, strip);
    else if (!target->smooth)
        paint_tapped(sprite, target, strip, 0);
    else if (x.source <= 2 * x.length && y.source <= 2 * y.length)
        paint_blended(sprite, target, strip);
    else
        paint_tapped(sprite, target, strip, x.source <= 3 * x.length ? 1 : 2);
}

void screen_sprite_tint_ground(const struct screen_sprite *sprite,
                               const struct render_target *target) {
    struct box part = screen_sprite_part(sprite, target);
    struct face faces[CUBOID_FACES];
    screen_sprite_faces(sprite, faces);
    for (int64_t x = part.x0; x < part.x1; x++) {
        struct cuboid_column column = cuboid_column(faces, x);
        for (int64_t y = max64(column.top, part.y0); y < min64(column.rim, part.y1); y++)
            *target_pixel(target, x, y) =
                color_multiply(*target_pixel(target, x, y), sprite->color);
    }
}

void screen_sprite_paint(const struct screen_sprite *sprite, const struct render_target *target) {
    struct box part = screen_sprite_part(sprite, target);
    if (box_is_empty(part))
        return;
    if (target->is_segment && !sprite->art && sprite->color >> 24 == 255) {
        fill_cuboid(sprite, target, part);
        return;
    }
    for (int64_t x = part.x0; x < part.x1; x += STRIP) {
        struct box strip = {x, part.y0, min64(x + STRIP, part.x1), part.y1};
        if (sprite->art)
            paint_art(sprite, target, unflipped(sprite, strip));
        else
            paint_cuboid(sprite, target, strip);
    }
}

bool screen_sprite_covers(const struct screen_sprite *sprite, int64_t x, int64_t y) {
    if (!box_contains(sprite->box, x, y))
        return false;
    if (sprite->art) {
        struct image image = screen_sprite_image(sprite);
        int64_t column = unflipped(sprite, (struct box){x, y, x + 1, y + 1}).x0;
        const uint32_t *shown = sprite->shift ? sampled_pixel(sprite, x, y)
                                              : image_row(&image, tap_at(down(sprite), y, 0, 1)) +
                                                    tap_at(across(sprite), column, 0, 1);
        uint32_t pixel;
        screen_sprite_style_row(sprite, &scalar_kernels, &pixel, shown, 1);
        return pixel != 0;
    }
    struct face faces[CUBOID_FACES];
    screen_sprite_faces(sprite, faces);
    struct cuboid_column column = cuboid_column(faces, x);
    return y >= column.top && y < column.foot && sprite->color >> 24;
}
