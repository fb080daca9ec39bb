#include "scene/atlas.h"

#include "base/array.h"
#include "base/hash.h"
#include "geometry/box.h"

#include <stdlib.h>
#include <string.h>

enum { BORDER = 1, CHUNK_SLOT = ISOBAKE_CHUNK_SIZE + 2 * BORDER };

struct shelf {
    int32_t y, h, used;
};

struct atlas_page {
    isobake_picture picture;
    struct atlas_page *next;
    int32_t w, h; /* out of the callbacks' reach */
    bool for_chunks;
    uint8_t *pixels; /* null if the game has them */
    size_t slot_count;
    struct shelf *shelves;
    size_t shelf_count, shelf_capacity;
    isobake_area *vacant; /* slots that were given back */
    size_t vacant_count, vacant_capacity;
};

static bool is_chunk(int32_t w, int32_t h) {
    return w == ISOBAKE_CHUNK_SIZE && h == ISOBAKE_CHUNK_SIZE;
}

static isobake_area page_area(const struct atlas *atlas, int32_t w, int32_t h) {
    int32_t side = is_chunk(w, h) ? atlas->side / CHUNK_SLOT * CHUNK_SLOT : atlas->side;
    return (isobake_area){0, 0, (int32_t)max64(side, w + 2 * BORDER),
                          (int32_t)max64(side, h + 2 * BORDER)};
}

size_t atlas_page_bytes(const struct atlas *atlas, int32_t w, int32_t h) {
    isobake_area page = page_area(atlas, w, h);
    return (size_t)page.w * (size_t)page.h * 4;
}

static void page_destroy(struct atlas_page *page) {
    free(page->pixels);
    free(page->shelves);
    free(page->vacant);
    free(page);
}

bool atlas_add_page(struct atlas *atlas, int32_t w, int32_t h, struct fault *fault) {
    const struct picture_callbacks *game = atlas->callbacks;
    isobake_area area = page_area(atlas, w, h);
    size_t bytes = atlas_page_bytes(atlas, w, h);
    struct atlas_page *page = calloc(1, sizeof *page), **last = &atlas->pages;
    if (!page)
        return fail_no_memory(fault);
    *page = (struct atlas_page){.w = area.w, .h = area.h, .for_chunks = is_chunk(w, h)};
    page->pixels = game->upload ? NULL : calloc(1, bytes);
    page->picture = (isobake_picture){
        .w = area.w, .h = area.h, .pixels = page->pixels, .pixels_size = page->pixels ? bytes : 0};
    bool has_memory =
        (game->upload || page->pixels) && ARRAY_RESERVE(page->shelves, page->shelf_capacity, 1);
    if (!has_memory || (game->upload && !game->upload(game->context, &page->picture))) {
        page_destroy(page);
        return has_memory ? FAIL(fault, ISOBAKE_FAILED, "the game's upload function refused a page")
                          : fail_no_memory(fault);
    }
    while (*last)
        last = &(*last)->next;
    *last = page;
    atlas->bytes += bytes;
    return true;
}

static void remove_page(struct atlas *atlas, struct atlas_page *page) {
    struct atlas_page **link = &atlas->pages;
    while (*link != page)
        link = &(*link)->next;
    *link = page->next;
    atlas->bytes -= (size_t)page->w * (size_t)page->h * 4;
    if (atlas->callbacks->release)
        atlas->callbacks->release(atlas->callbacks->context, &page->picture);
    page_destroy(page);
}

void atlas_finish(struct atlas *atlas) {
    while (atlas->pages)
        remove_page(atlas, atlas->pages);
    free(atlas->bordered);
}

static bool take_vacant(struct atlas_page *page, isobake_area *area) {
    isobake_area *best = NULL;
    for (size_t i = 0; i < page->vacant_count; i++) {
        isobake_area *each = &page->vacant[i];
        if (each->w >= area->w && each->h >= area->h &&
            (!best || (int64_t)each->w * each->h < (int64_t)best->w * best->h))
            best = each;
    }
    if (!best)
        return false;
    *area = *best;
    *best = page->vacant[--page->vacant_count];
    return true;
}

/* The lowest shelf with room, unless that is much too high and another can be begun. */
static bool take_from_shelf(struct atlas_page *page, isobake_area *area) {
    struct shelf *best = NULL;
    int32_t top = 0;
    for (size_t i = 0; i < page->shelf_count; i++) {
        struct shelf *shelf = &page->shelves[i];
        if (shelf->h >= area->h && shelf->used + area->w <= page->w &&
            (!best || shelf->h < best->h))
            best = shelf;
        top += shelf->h;
    }
    if ((!best || 2 * best->h > 3 * area->h + 16) && top + area->h <= page->h &&
        area->w <= page->w &&
        ARRAY_RESERVE(page->shelves, page->shelf_capacity, page->shelf_count + 1)) {
        /* A little spare height lets the next frames of an animation in. */
        int32_t h = page->for_chunks ? area->h : (int32_t)min64((area->h + 7) & -8, page->h - top);
        best = &page->shelves[page->shelf_count++];
        *best = (struct shelf){top, h, 0};
    }
    if (!best)
        return false;
    *area = (isobake_area){best->used, best->y, area->w, best->h};
    best->used += area->w;
    return true;
}

bool atlas_find_room(struct atlas *atlas, int32_t w, int32_t h, struct atlas_slot *slot) {
    for (struct atlas_page *page = atlas->pages; page; page = page->next) {
        *slot = (struct atlas_slot){page, {0, 0, w + 2 * BORDER, h + 2 * BORDER}};
        if (page->for_chunks == is_chunk(w, h) &&
            (take_from_shelf(page, &slot->area) || take_vacant(page, &slot->area))) {
            page->slot_count++;
            return true;
        }
    }
    return false;
}

static void copy_with_border(uint8_t *out, size_t stride, struct pixel_rows rows) {
    size_t row_bytes = (size_t)rows.w * 4;
    for (int32_t y = -BORDER; y < rows.h + BORDER; y++, out += stride * 4) {
        const uint8_t *row = rows.bytes + (size_t)clamp64(y, 0, rows.h - 1) * rows.stride * 4;
        memcpy(out, row, 4);
        memcpy(out + 4, row, row_bytes);
        memcpy(out + 4 + row_bytes, row + row_bytes - 4, 4);
    }
}

bool atlas_fill(struct atlas *atlas, struct atlas_slot slot, struct pixel_rows rows, uint64_t stamp,
                isobake_area *area, struct fault *fault) {
    struct atlas_page *page = slot.page;
    isobake_area filled = {slot.area.x, slot.area.y, rows.w + 2 * BORDER, rows.h + 2 * BORDER};
    *area = (isobake_area){filled.x + BORDER, filled.y + BORDER, rows.w, rows.h};
    page->picture.stamp =
        hash_with(hash_with(page->picture.stamp, stamp), (uint64_t)filled.x << 32 | filled.y);
    if (page->pixels) {
        copy_with_border(page->pixels + ((size_t)filled.y * page->w + filled.x) * 4,
                         (size_t)page->w, rows);
        return true;
    }
    if (!ARRAY_RESERVE(atlas->bordered, atlas->bordered_capacity, (size_t)filled.w * filled.h * 4))
        return fail_no_memory(fault);
    copy_with_border(atlas->bordered, (size_t)filled.w, rows);
    return atlas->callbacks->upload_part(atlas->callbacks->context, &page->picture, filled,
                                         atlas->bordered) ||
           FAIL(fault, ISOBAKE_FAILED, "the game's upload_part function refused a picture");
}

void atlas_give_back(struct atlas *atlas, struct atlas_slot slot) {
    struct atlas_page *page = slot.page;
    if (!--page->slot_count)
        remove_page(atlas, page);
    else if (ARRAY_RESERVE(page->vacant, page->vacant_capacity, page->vacant_count + 1))
        page->vacant[page->vacant_count++] = slot.area;
}

const isobake_picture *atlas_page_picture(const struct atlas_page *page) {
    return &page->picture;
}
