#include "geometry/sprite_sheet.h"

#include "base/hash.h"

#include <stdlib.h>

static struct box box_of(struct image_part part) {
    return (struct box){part.x, part.y, part.x + part.w, part.y + part.h};
}

static struct image_part part_of(struct box box) {
    if (box_is_empty(box))
        return (struct image_part){0};
    return (struct image_part){(uint16_t)box.x0, (uint16_t)box.y0, (uint16_t)(box.x1 - box.x0),
                               (uint16_t)(box.y1 - box.y0)};
}

static struct box frame_box(const struct sprite_sheet *sheet, int32_t frame) {
    int64_t row = frame / sheet->columns, column = frame % sheet->columns;
    return box_moved((struct box){0, 0, sheet->frame_w, sheet->frame_h}, column * sheet->frame_w,
                     row * sheet->frame_h);
}

/* The art nearest to a facing, mirrored if that is nearer. Ties go to art that looks to the
 * side, then to unmirrored art, and then to the sheet's order. */
static struct sheet_facing choose_facing(const struct sprite_sheet *sheet, int wanted) {
    struct sheet_facing best = {0};
    int least = INT32_MAX;
    for (int index = 0; index < sheet->facing_count; index++) {
        for (int flip = 0; flip < 2; flip++) {
            int turn = sheet->facings[index];
            int apart = (wanted + (flip ? turn : -turn)) & (ISOBAKE_FACINGS - 1);
            int cost = 4 * (int)min64(apart, ISOBAKE_FACINGS - apart) + 2 * (turn % 4 == 0) + flip;
            if (cost < least)
                best = (struct sheet_facing){(uint8_t)index, flip};
            least = (int)min64(least, cost);
        }
    }
    return best;
}

static bool check_frames(const struct sprite_sheet *sheet, const struct sheet_animation *animation,
                         struct fault *fault) {
    int64_t last = (int64_t)animation->first + animation->count - 1 +
                   max64(sheet->facing_count - 1, 0) * animation->facing_step;
    return last < sheet->frame_count ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "it needs %lld frames, but the image holds %d",
                (long long)last + 1, sheet->frame_count);
}

static bool prepare_animation(struct sprite_sheet *sheet, struct sheet_animation *animation,
                              struct fault *fault) {
    animation->key = animation_key(text_of(animation->name));
    animation->facing_step = animation->facing_step ? animation->facing_step : sheet->columns;
    if (animation->first < 0 || animation->count < 1 || animation->frame_ms < 1 ||
        animation->facing_step < 1)
        return FAIL(fault, ISOBAKE_BAD_REQUEST,
                    "first must be 0 or more, and count, frame_ms and facing_step 1 or more");
    const struct sheet_animation *namesake = sheet_find(sheet, animation->key);
    if (namesake != animation)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "its name cannot be told from the earlier '%s'",
                    namesake->name);
    return check_frames(sheet, animation, fault);
}

static bool prepare_frames(struct sprite_sheet *sheet, struct fault *fault) {
    sheet->frame_w = sheet->frame_w ? sheet->frame_w : sheet->w;
    sheet->frame_h = sheet->frame_h ? sheet->frame_h : sheet->h;
    if (sheet->frame_w < 1 || sheet->frame_h < 1 || sheet->frame_w > sheet->w ||
        sheet->frame_h > sheet->h || max64(sheet->w, sheet->h) > SPRITE_MAX_IMAGE_SIDE)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a frame of %dx%d does not fit an image of %dx%d",
                    sheet->frame_w, sheet->frame_h, sheet->w, sheet->h);
    sheet->columns = sheet->w / sheet->frame_w;
    sheet->frame_count = sheet->columns * (sheet->h / sheet->frame_h);
    sheet->ink = part_of((struct box){0, 0, sheet->w, sheet->h});
    return sheet->frame_count <= SHEET_MAX_FRAMES ||
           FAIL(fault, ISOBAKE_TOO_LARGE, "the sheet has %d frames, and the limit is %d",
                sheet->frame_count, SHEET_MAX_FRAMES);
}

/* What a sheet without animations shows: the first frame of each facing's row. */
static struct sheet_animation still_animation(const struct sprite_sheet *sheet) {
    return (struct sheet_animation){.count = 1, .frame_ms = 1, .facing_step = sheet->columns};
}

bool sheet_prepare(struct sprite_sheet *sheet, struct fault *fault) {
    if (!prepare_frames(sheet, fault))
        return false;
    for (int facing = 0; facing < ISOBAKE_FACINGS; facing++)
        sheet->shown[facing] = choose_facing(sheet, facing);
    for (size_t i = 0; i < sheet->animation_count; i++) {
        if (!prepare_animation(sheet, &sheet->animations[i], fault)) {
            fault_prefix(fault, "animation '%s'", sheet->animations[i].name);
            return false;
        }
    }
    struct sheet_animation still = still_animation(sheet);
    if (sheet->animation_count || check_frames(sheet, &still, fault))
        return true;
    fault_prefix(fault, "facings");
    return false;
}

void sheet_finish(struct sprite_sheet *sheet) {
    free(sheet->animations);
    free(sheet->frame_ink);
    *sheet = (struct sprite_sheet){0};
}

static struct image_part find_ink(struct box box, const uint32_t *pixels, size_t stride) {
    struct box ink = {0};
    for (int64_t y = box.y0; y < box.y1; y++) {
        const uint32_t *row = pixels + (size_t)y * stride;
        int64_t first = box.x0, end = box.x1;
        while (first < end && !row[first])
            first++;
        while (first < end && !row[end - 1])
            end--;
        ink = box_union(ink, (struct box){first, y, end, y + 1});
    }
    return part_of(ink);
}

bool sheet_trim(struct sprite_sheet *sheet, const uint32_t *pixels, size_t stride) {
    sheet->frame_ink = calloc((size_t)sheet->frame_count, sizeof *sheet->frame_ink);
    if (!sheet->frame_ink)
        return false;
    sheet->ink = find_ink(box_of(sheet->ink), pixels, stride);
    for (int32_t frame = 0; frame < sheet->frame_count; frame++)
        sheet->frame_ink[frame] = find_ink(frame_box(sheet, frame), pixels, stride);
    return true;
}

static uint64_t hash_numbers(uint64_t hash, const int32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = hash_with(hash, (uint32_t)numbers[i]);
    return hash;
}

uint64_t sheet_hash(const struct sprite_sheet *sheet) {
    int32_t sizes[] = {sheet->w,          sheet->h,        sheet->frame_w, sheet->frame_h,
                       sheet->has_anchor, sheet->anchor.x, sheet->anchor.y};
    uint64_t hash = hash_numbers(0, sizes, sizeof sizes / sizeof *sizes);
    for (int i = 0; i < sheet->facing_count; i++)
        hash = hash_with(hash, sheet->facings[i]);
    for (size_t i = 0; i < sheet->animation_count; i++) {
        const struct sheet_animation *each = &sheet->animations[i];
        int32_t run[] = {each->first, each->count, each->frame_ms, each->facing_step, each->once};
        hash = hash_numbers(hash_with(hash, each->key), run, sizeof run / sizeof *run);
    }
    return hash;
}

const struct sheet_animation *sheet_find(const struct sprite_sheet *sheet, uint32_t key) {
    for (size_t i = 0; i < sheet->animation_count; i++)
        if (sheet->animations[i].key == key)
            return &sheet->animations[i];
    return NULL;
}

bool sheet_check_animation(const struct sprite_sheet *sheet, struct text name,
                           struct fault *fault) {
    return !name.size || sheet_find(sheet, animation_key(name)) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "its image has no animation '%.*s'", TEXT_ARG(name));
}

bool sheet_check_source(const struct sprite_sheet *sheet, struct image_part source,
                        struct fault *fault) {
    return box_encloses((struct box){0, 0, sheet->w, sheet->h}, box_of(source)) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "source reaches beyond its image of %dx%d", sheet->w,
                sheet->h);
}

/* Where `ink`, which lies in `frame` of the image, goes from the anchor. */
static struct box place_ink(const struct sprite_sheet *sheet, struct box frame, struct box ink,
                            bool flip) {
    int64_t w = frame.x1 - frame.x0;
    struct corner anchor = sheet->has_anchor ? (struct corner){sheet->anchor.x, sheet->anchor.y}
                                             : (struct corner){w / 2, frame.y1 - frame.y0};
    struct box box = box_moved(ink, -frame.x0 - anchor.x, -frame.y0 - anchor.y);
    return flip ? box_mirrored(box, sheet->has_anchor ? 0 : w % 2) : box;
}

static int32_t frame_number(const struct sprite_sheet *sheet, const struct sprite_style *style,
                            int64_t time_ms) {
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

struct sheet_frame sheet_frame(const struct sprite_sheet *sheet, const struct sprite_style *style,
                               int64_t time_ms) {
    struct box frame = box_of(style->source), ink = box_of(sheet->ink);
    bool flip = style->flip;
    if (!style->source.w) {
        int32_t number = frame_number(sheet, style, time_ms);
        frame = frame_box(sheet, number);
        ink = sheet->frame_ink ? box_of(sheet->frame_ink[number]) : ink;
        flip ^= sheet->shown[style->facing].flip;
    }
    ink = box_intersection(ink, frame);
    if (box_is_empty(ink))
        return (struct sheet_frame){0};
    return (struct sheet_frame){place_ink(sheet, frame, ink, flip), part_of(ink), flip};
}

struct box sheet_reach(const struct sprite_sheet *sheet, const struct sprite_style *style) {
    if (style->source.w || sheet->frame_count == 1)
        return sheet_frame(sheet, style, 0).box;
    struct box frame = frame_box(sheet, 0);
    return place_ink(sheet, frame, frame, style->flip ^ sheet->shown[style->facing].flip);
}
