#include "engine/map/overlay.h"

#include <string.h>

static const struct box whole = {0, 0, OVERLAY_SIDE, OVERLAY_SIDE};

void overlay_begin(struct overlay *overlay, int64_t left, int64_t top) {
    overlay->square = box_moved(whole, left, top);
    overlay->inked = (struct box){0};
    memset(overlay->memos, 0, sizeof overlay->memos);
}

static bool fills_outline_of(const struct art *art, const struct art *first) {
    if (art->x != first->x || art->y != first->y || art->image.w != first->image.w ||
        art->image.h != first->image.h)
        return false;
    uint32_t differs = 0;
    for (int32_t y = 0; y < art->image.h && !differs; y++) {
        const uint32_t *row = image_row(&art->image, y), *model = image_row(&first->image, y);
        for (int32_t x = 0; x < art->image.w; x++)
            differs |= model[x] ? ~row[x] >> 24 : row[x];
    }
    return !differs;
}

bool overlay_is_solid(struct overlay *overlay, const struct tile_animation *animation) {
    struct overlay_memo *memo = &overlay->memos[animation->hash % OVERLAY_MEMOS];
    if (memo->animation == animation)
        return memo->is_solid;
    *memo = (struct overlay_memo){animation, true};
    for (uint32_t i = 0; i < animation->frame_count && memo->is_solid; i++)
        memo->is_solid = fills_outline_of(animation->frames[i], animation->frames[0]);
    return memo->is_solid;
}

/* `box` is where the art lies, from the square's corner. */
static bool touches(const struct overlay *overlay, const struct art *art, struct box box) {
    struct box part = box_intersection(box, overlay->inked);
    uint32_t touched = 0;
    for (int64_t y = part.y0; y < part.y1 && part.x0 < part.x1 && !touched; y++) {
        const uint32_t *row = image_row(&art->image, y - box.y0) + (part.x0 - box.x0);
        const uint8_t *ink = &overlay->ink[y][part.x0];
        for (int64_t x = 0; x < part.x1 - part.x0; x++)
            touched |= ink[x] & (row[x] != 0);
    }
    return touched;
}

static void add_ink(struct overlay *overlay, const struct art *art, struct box box) {
    struct box part = box_intersection(box, whole);
    if (box_is_empty(part))
        return;
    if (box_is_empty(overlay->inked))
        memset(overlay->ink, 0, sizeof overlay->ink);
    overlay->inked = box_union(overlay->inked, part);
    for (int64_t y = part.y0; y < part.y1; y++) {
        const uint32_t *restrict row = image_row(&art->image, y - box.y0) + (part.x0 - box.x0);
        uint8_t *restrict ink = &overlay->ink[y][part.x0];
        for (int64_t x = 0; x < part.x1 - part.x0; x++)
            ink[x] |= row[x] != 0;
    }
}

bool overlay_takes(struct overlay *overlay, const struct placed_art *placed) {
    const struct tile_animation *animation = placed->animation;
    int64_t x = placed->x - overlay->square.x0, y = placed->y - overlay->square.y0;
    const struct art *first = animation->frames[0];
    if (animation->clock ? !tile_animation_has_ink_in(animation, box_moved(whole, -x, -y))
                         : !touches(overlay, first, box_moved(art_box(first), x, y)))
        return false;
    bool has_one_outline = !animation->clock || overlay_is_solid(overlay, animation);
    for (uint32_t i = 0; i < (has_one_outline ? 1 : animation->frame_count); i++)
        add_ink(overlay, animation->frames[i], box_moved(art_box(animation->frames[i]), x, y));
    return true;
}
