/* Which part of its image a sprite shows at a given time, and where. It is all inline, since a
 * frame asks this of every sprite. */
#pragma once

#include "geometry/sprite_sheet.h"

static inline struct box image_part_box(struct image_part part) {
    return (struct box){part.x, part.y, part.x + part.w, part.y + part.h};
}

static inline struct image_part image_part_of(struct box box) {
    if (box_is_empty(box))
        return (struct image_part){0};
    return (struct image_part){(uint16_t)box.x0, (uint16_t)box.y0, (uint16_t)(box.x1 - box.x0),
                               (uint16_t)(box.y1 - box.y0)};
}

static inline struct box sheet_frame_box(const struct sprite_sheet *sheet, int32_t frame) {
    int64_t row = frame / sheet->columns, column = frame % sheet->columns;
    return box_moved((struct box){0, 0, sheet->frame_w, sheet->frame_h}, column * sheet->frame_w,
                     row * sheet->frame_h);
}

/* Null if it has no animation of that key. */
static inline const struct sheet_animation *sheet_find(const struct sprite_sheet *sheet,
                                                       uint32_t key) {
    for (size_t i = 0; i < sheet->animation_count; i++)
        if (sheet->animations[i].key == key)
            return &sheet->animations[i];
    return NULL;
}

static inline enum sprite_anchor sheet_anchor(const struct sprite_sheet *sheet) {
    return sheet->has_anchor ? ANCHOR_CENTRE : ANCHOR_FRONT;
}

/* Draw `source` of the image into `box`, mirrored left to right if `flip`. */
struct sheet_frame {
    struct box box; /* in world pixels from the sprite's anchor; empty if there is no ink */
    struct image_part source;
    bool flip;
};

/* Where `ink`, which lies in `frame` of the image, goes from the anchor. */
static inline struct box sheet_place_ink(const struct sprite_sheet *sheet, struct box frame,
                                         struct box ink, bool flip) {
    int64_t w = frame.x1 - frame.x0;
    struct corner anchor = sheet->has_anchor ? (struct corner){sheet->anchor.x, sheet->anchor.y}
                                             : (struct corner){w / 2, frame.y1 - frame.y0};
    struct box box = box_moved(ink, -frame.x0 - anchor.x, -frame.y0 - anchor.y);
    return flip ? box_mirrored(box, sheet->has_anchor ? 0 : w % 2) : box;
}

static inline int32_t sheet_frame_number(const struct sprite_sheet *sheet,
                                         const struct sprite_style *style, int64_t time_ms) {
    int32_t facing = sheet->shown[style->facing].index;
    if (!sheet->animation_count)
        return facing * sheet->columns;
    const struct sheet_animation *found = sheet_find(sheet, style->animation);
    const struct sheet_animation *animation = found ? found : sheet->animations;
    int64_t step = floor_div(time_ms - style->start_ms, animation->frame_ms);
    step = animation->once ? clamp64(step, 0, animation->count - 1)
                           : step - floor_div(step, animation->count) * animation->count;
    return animation->first + facing * animation->facing_step + (int32_t)step;
}

static inline bool sheet_is_flipped(const struct sprite_sheet *sheet,
                                    const struct sprite_style *style) {
    return style->flip ^ sheet->shown[style->facing].flip;
}

/* `ink` may reach beyond `frame`, which is a rectangle of the image. */
static inline struct sheet_frame sheet_cut(const struct sprite_sheet *sheet, struct box frame,
                                           struct image_part ink, bool flip) {
    struct box box = box_intersection(image_part_box(ink), frame);
    if (box_is_empty(box))
        return (struct sheet_frame){0};
    return (struct sheet_frame){sheet_place_ink(sheet, frame, box, flip), image_part_of(box), flip};
}

static inline struct sheet_frame sheet_frame_at(const struct sprite_sheet *sheet, int32_t number,
                                                bool flip) {
    return sheet_cut(sheet, sheet_frame_box(sheet, number),
                     sheet->frame_ink ? sheet->frame_ink[number] : sheet->ink, flip);
}

static inline struct sheet_frame sheet_frame(const struct sprite_sheet *sheet,
                                             const struct sprite_style *style, int64_t time_ms) {
    return style->source.w
               ? sheet_cut(sheet, image_part_box(style->source), sheet->ink, style->flip)
               : sheet_frame_at(sheet, sheet_frame_number(sheet, style, time_ms),
                                sheet_is_flipped(sheet, style));
}

/* A box around every `box` that sheet_frame() gives for this style. */
static inline struct box sheet_reach(const struct sprite_sheet *sheet,
                                     const struct sprite_style *style) {
    if (style->source.w || sheet->frame_count == 1)
        return sheet_frame(sheet, style, 0).box;
    struct box frame = {0, 0, sheet->frame_w, sheet->frame_h};
    return sheet_place_ink(sheet, frame, frame, sheet_is_flipped(sheet, style));
}
