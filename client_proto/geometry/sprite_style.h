/* How one sprite shows its image, tile or box. */
#pragma once

#include "base/color.h"

#include <isobake/sheet.h>

/* A rectangle of an image's pixels. A zeroed one is empty. */
struct image_part {
    uint16_t x, y, w, h;
};

struct sprite_style {
    int64_t start_ms;         /* the view's time at which the animation begins */
    struct image_part source; /* empty to let the sheet choose */
    uint32_t animation;       /* its animation_key(), or 0 for the sheet's first */
    uint32_t tint;            /* not premultiplied */
    uint8_t opacity;
    uint8_t facing; /* an isobake_facing */
    bool flip, hidden;
    bool is_scenery; /* fog dims it, but does not hide it */
};

#define PLAIN_STYLE ((struct sprite_style){.tint = COLOR_WHITE, .opacity = 255})

/* Tint and opacity as one colour, not premultiplied. Multiply a box's colour by it, or premultiply
 * it and multiply art by that. */
static inline uint32_t sprite_style_color(const struct sprite_style *style) {
    return (style->tint & 0xffffff) | channel_multiply(style->tint >> 24, style->opacity) << 24;
}

/* The key of an animation's name in any sheet: its 32-bit FNV-1a hash. Only an empty name gives
 * 0. */
uint32_t animation_key(struct text name);

/* Each checks a caller's value, and converts it. `name` is what a message calls it. */
bool opacity_read(double value, const char *name, uint8_t *opacity, struct fault *fault);
bool start_time_read(double value, int64_t *start_ms, struct fault *fault);
bool image_part_read(int64_t x, int64_t y, int64_t w, int64_t h, struct image_part *source,
                     struct fault *fault);

/* "n", "ne" and so on. Null for a value that is no facing. */
const char *facing_name(int facing);
bool facing_read(struct text name, uint8_t *facing, struct fault *fault);
