#include "geometry/sprite_sheet.h"

#include "base/hash.h"
#include "geometry/sheet_frame.h"

#include <stdlib.h>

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
    sheet->ink = image_part_of((struct box){0, 0, sheet->w, sheet->h});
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
    return image_part_of(ink);
}

bool sheet_trim(struct sprite_sheet *sheet, const uint32_t *pixels, size_t stride) {
    sheet->frame_ink = calloc((size_t)sheet->frame_count, sizeof *sheet->frame_ink);
    if (!sheet->frame_ink)
        return false;
    sheet->ink = find_ink(image_part_box(sheet->ink), pixels, stride);
    for (int32_t frame = 0; frame < sheet->frame_count; frame++)
        sheet->frame_ink[frame] = find_ink(sheet_frame_box(sheet, frame), pixels, stride);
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

bool sheet_check_animation(const struct sprite_sheet *sheet, struct text name,
                           struct fault *fault) {
    return !name.size || sheet_find(sheet, animation_key(name)) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "its image has no animation '%.*s'", TEXT_ARG(name));
}

bool sheet_check_source(const struct sprite_sheet *sheet, struct image_part source,
                        struct fault *fault) {
    return box_encloses((struct box){0, 0, sheet->w, sheet->h}, image_part_box(source)) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "source reaches beyond its image of %dx%d", sheet->w,
                sheet->h);
}
