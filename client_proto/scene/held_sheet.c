#include "scene/held_sheet.h"

#include "base/hash.h"
#include "scene/little_endian.h"

#include <stdlib.h>

enum { MAX_PRECUT_FRAMES = 1024, INK_BYTES = 8 };

bool held_sheets_init(struct held_sheets *sheets, size_t count) {
    size_t slots = 4;
    while (slots < 2 * count)
        slots *= 2;
    *sheets = (struct held_sheets){calloc(count + 1, sizeof *sheets->items), 0,
                                   calloc(slots, sizeof *sheets->slots), slots - 1};
    sheets->count = sheets->items && sheets->slots ? count : 0;
    return sheets->items && sheets->slots;
}

void held_sheets_finish(struct held_sheets *sheets) {
    for (size_t i = 0; i < sheets->count; i++) {
        sheet_finish(&sheets->items[i].sheet);
        free(sheets->items[i].frames);
    }
    free(sheets->items);
    free(sheets->slots);
    *sheets = (struct held_sheets){0};
}

static bool take_ink(const uint8_t **in, struct box within, struct image_part *ink) {
    ink->x = take_u16(in);
    ink->y = take_u16(in);
    ink->w = take_u16(in);
    ink->h = take_u16(in);
    return (!ink->w && !ink->h) || (ink->w && ink->h && box_encloses(within, image_part_box(*ink)));
}

bool held_sheet_read_ink(struct held_sheet *held, struct text bytes, struct fault *fault) {
    struct sprite_sheet *sheet = &held->sheet;
    const uint8_t *in = (const uint8_t *)bytes.bytes;
    size_t count = (size_t)sheet->frame_count;
    if (bytes.size != (count + 1) * INK_BYTES)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "ink does not match the sheet's frames");
    sheet->frame_ink = calloc(count, sizeof *sheet->frame_ink);
    held->frames = calloc(count, sizeof *held->frames);
    if (!sheet->frame_ink || !held->frames)
        return fail_no_memory(fault);
    bool is_inside = take_ink(&in, (struct box){0, 0, sheet->w, sheet->h}, &sheet->ink);
    for (int32_t i = 0; i < sheet->frame_count; i++) {
        struct box within = box_intersection(image_part_box(sheet->ink), sheet_frame_box(sheet, i));
        is_inside &= take_ink(&in, within, &sheet->frame_ink[i]);
        struct box plain = sheet_frame_at(sheet, i, false).box,
                   mirrored = sheet_frame_at(sheet, i, true).box;
        held->frames[i] = (struct held_frame){.left = {(int32_t)plain.x0, (int32_t)mirrored.x0},
                                              (int32_t)plain.y0};
    }
    return is_inside || FAIL(fault, ISOBAKE_BAD_REQUEST, "ink lies outside its sheet or its frame");
}

static uint32_t *slot_of(const struct held_sheets *sheets, struct text name) {
    for (size_t at = animation_key(name);; at++) {
        uint32_t *slot = &sheets->slots[at & sheets->slot_mask];
        if (!*slot || text_is(name, sheets->items[*slot - 1].name))
            return slot;
    }
}

void held_sheets_index(struct held_sheets *sheets, size_t preload_bytes) {
    for (size_t i = 0; i < sheets->count; i++) {
        struct held_sheet *held = &sheets->items[i];
        size_t bytes = (size_t)held->sheet.ink.w * held->sheet.ink.h * 4;
        *slot_of(sheets, text_of(held->name)) = (uint32_t)i + 1;
        held->is_preloaded = bytes && bytes <= preload_bytes;
        preload_bytes -= held->is_preloaded ? bytes : 0;
    }
}

struct held_sheet *held_sheets_find(const struct held_sheets *sheets, struct text name) {
    uint32_t slot = sheets->count ? *slot_of(sheets, name) : 0;
    return slot ? &sheets->items[slot - 1] : NULL;
}

/* Raw pixels, or a picture if they came encoded. */
static const struct cached_part *find_pixels(const struct held_sheet *held,
                                             struct picture_cache *cache) {
    const struct cached_part *part = picture_cache_touch(cache, held->stamp);
    bool fits = part && (part->kind == PART_SHEET || part->kind == PART_PICTURE) &&
                part->area.w == held->sheet.ink.w && part->area.h == held->sheet.ink.h;
    return fits ? part : NULL;
}

static const struct cached_part *cut(struct picture_cache *cache, const struct cached_part *whole,
                                     isobake_area area, uint32_t color, bool flip,
                                     struct fault *fault) {
    uint64_t place =
        (uint64_t)area.x << 48 | (uint64_t)area.y << 32 | (uint64_t)area.w << 16 | area.h;
    uint64_t stamp = hash_with(hash_with(whole->stamp, place), (uint64_t)color << 1 | flip);
    const struct cached_part *part = picture_cache_find(cache, stamp | OWN_STAMP, PART_PICTURE);
    if (part)
        return part;
    size_t size = (size_t)area.w * (size_t)area.h * 4;
    uint32_t *pixels = malloc(size), *out = pixels;
    if (!pixels) {
        fail_no_memory(fault);
        return NULL;
    }
    for (int32_t y = area.y; y < area.y + area.h; y++) {
        const uint32_t *row = (const uint32_t *)whole->data + (size_t)y * whole->area.w + area.x;
        for (int32_t x = 0; x < area.w; x++) {
            uint32_t pixel = row[flip ? area.w - 1 - x : x];
            *out++ = color == COLOR_WHITE ? pixel : color_multiply(pixel, color);
        }
    }
    isobake_picture picture = {stamp | OWN_STAMP, area.w, area.h, .pixels = pixels,
                               .pixels_size = size};
    part = picture_cache_add_image(cache, &picture, NULL, fault);
    free(pixels);
    return part;
}

void held_sheet_show(struct held_sheet *held, struct picture_cache *cache, struct image_part source,
                     int32_t number, bool bakes_style, struct shown_part *shown,
                     struct fault *fault) {
    const struct cached_part *whole = shown->part = find_pixels(held, cache);
    if (!whole)
        return;
    shown->source =
        (isobake_area){whole->area.x + source.x - held->sheet.ink.x,
                       whole->area.y + source.y - held->sheet.ink.y, source.w, source.h};
    if (whole->kind == PART_PICTURE)
        return;
    shown->part = cut(cache, whole, shown->source, bakes_style ? shown->color : COLOR_WHITE,
                      bakes_style && shown->flip, fault);
    if (number >= 0 && !bakes_style) {
        held->frames[number].part = shown->part;
        held->frames[number].round = cache->round;
    }
    if (shown->part)
        shown->source = shown->part->area;
    if (bakes_style) {
        shown->color = COLOR_WHITE;
        shown->flip = false;
    }
}

bool held_sheets_preload(struct held_sheets *sheets, struct picture_cache *cache, uint64_t frame,
                         struct fault *fault) {
    bool are_held = true;
    for (size_t i = 0; i < sheets->count; i++) {
        struct held_sheet *held = &sheets->items[i];
        const struct sprite_sheet *sheet = &held->sheet;
        if (!held->is_preloaded)
            continue;
        if (!find_pixels(held, cache)) {
            held->wanted_in = frame;
            are_held = false;
            continue;
        }
        for (int32_t j = 0; sheet->frame_count <= MAX_PRECUT_FRAMES && j < sheet->frame_count; j++)
            if (sheet->frame_ink[j].w && !held_sheet_cut_frame(held, cache, j))
                held_sheet_show(held, cache, sheet->frame_ink[j], j, false, &(struct shown_part){0},
                                fault);
    }
    return are_held;
}
