#include "engine/map/art.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { VECTOR_BYTES = ART_VECTOR * sizeof(uint32_t), AVERAGE_SIZE = 1 << ART_AVERAGE_SHIFT };

/* The columns of a row from its first ink to its last. Empty if it has none. */
static struct box row_ink(const struct image *image, int32_t y) {
    const uint32_t *row = image_row(image, y);
    int32_t first = 0, end = image->w;
    while (first < end && !row[first])
        first++;
    while (first < end && !row[end - 1])
        end--;
    return (struct box){first, y, end, y + 1};
}

static struct box ink_box(const struct image *image) {
    struct box ink = {0};
    for (int32_t y = 0; y < image->h; y++)
        ink = box_union(ink, row_ink(image, y));
    return box_is_empty(ink) ? (struct box){0} : ink;
}

static void mask_row(struct art *art, int32_t y) {
    const uint32_t *row = image_row(&art->image, y);
    unsigned ink = 0, opaque = 0; /* a bit for each pixel of this vector and the one before */
    for (int32_t x = 0; x < art->image.w + ART_VECTOR - 1; x += ART_VECTOR) {
        ink >>= ART_VECTOR;
        opaque >>= ART_VECTOR;
        for (int32_t i = 0; i < ART_VECTOR && x + i < art->image.w; i++) {
            ink |= (unsigned)(row[x + i] != 0) << (ART_VECTOR + i);
            art->hard_edged &= row[x + i] == 0 || row[x + i] >> 24 == 255;
            opaque |= (unsigned)(row[x + i] >> 24 == 255) << (ART_VECTOR + i);
        }
        unsigned bit = 1u << (x % ART_STRIP / ART_VECTOR);
        for (unsigned phase = 0; ink && phase < ART_VECTOR; phase++) {
            uint8_t *mask =
                (uint8_t *)art_masks(art, phase) + (size_t)(x / ART_STRIP) * art->strip_bytes + y;
            if (ink >> (ART_VECTOR - phase) & 0xff)
                mask[0] |= bit;
            if ((opaque >> (ART_VECTOR - phase) & 0xff) == 0xff)
                mask[art->plane_bytes] |= bit;
        }
    }
}

static uint32_t average_color(const struct image *image, int32_t x0, int32_t y0) {
    uint32_t sums[4] = {0};
    for (int32_t y = y0; y < min64(y0 + AVERAGE_SIZE, image->h); y++)
        for (int32_t x = x0; x < min64(x0 + AVERAGE_SIZE, image->w); x++)
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += image_row(image, y)[x] >> (8 * channel) & 0xff;
    uint32_t color = 0;
    for (int channel = 0; sums[3] && channel < 4; channel++)
        color |= (sums[channel] * 255 + sums[3] / 2) / sums[3] << (8 * channel);
    return color;
}

static void fill(struct art *art, const struct image *ink) {
    art->hash = hash_with(hash_with((uint32_t)art->x, (uint32_t)art->y), (uint32_t)ink->w);
    art->hard_edged = true;
    for (uint32_t i = 0; i < 64; i++)
        art->places[i] = i / 8 * (uint32_t)art->image.stride + i % 8 * ART_VECTOR;
    for (int32_t y = 0; y < ink->h; y++) {
        size_t bytes = (size_t)ink->w * sizeof(uint32_t);
        memcpy(image_row(&art->image, y), image_row(ink, y), bytes);
        art->hash = XXH3_64bits_withSeed(image_row(ink, y), bytes, art->hash);
        mask_row(art, y);
    }
    for (int32_t y = 0; y < art->averages.h; y++)
        for (int32_t x = 0; x < art->averages.w; x++)
            image_row(&art->averages, y)[x] =
                average_color(ink, x * AVERAGE_SIZE, y * AVERAGE_SIZE);
}

struct art *art_create(const struct image *image, int32_t x, int32_t y) {
    struct box box = ink_box(image);
    int32_t w = (int32_t)(box.x1 - box.x0), h = (int32_t)(box.y1 - box.y0);
    size_t stride = (size_t)(ceil_div(w, ART_VECTOR) + 1) * ART_VECTOR;
    size_t pixels = stride * (size_t)h + (size_t)3 * ART_VECTOR;
    size_t averages_w = (size_t)ceil_div(w, AVERAGE_SIZE);
    size_t averages_h = (size_t)ceil_div(h, AVERAGE_SIZE);
    size_t strips = (size_t)ceil_div(w + ART_VECTOR - 1, ART_STRIP) + 2;
    size_t strip_bytes = (size_t)h + ART_MASK_PADDING;
    size_t plane_bytes = strips * strip_bytes + ART_MASK_PADDING;
    size_t bytes = sizeof(struct art) + (pixels + averages_w * averages_h) * sizeof(uint32_t) +
                   plane_bytes * 2 * ART_VECTOR;
    struct art *art = calloc(1, bytes);
    if (!art)
        return NULL;

    uint32_t *storage = (uint32_t *)(art + 1);
    atomic_init(&art->references, 1);
    art->x = w ? x + (int32_t)box.x0 : 0;
    art->y = w ? y + (int32_t)box.y0 : 0;
    /* Art is mostly drawn with its anchor on a vector boundary of the target, so the same alignment
     * here makes the loads aligned too. */
    size_t lead = -(uintptr_t)storage % VECTOR_BYTES / sizeof(uint32_t) + ART_VECTOR +
                  (size_t)(art->x & (ART_VECTOR - 1));
    art->image = (struct image){storage + lead, w, h, stride};
    art->averages =
        (struct image){storage + pixels, (int32_t)averages_w, (int32_t)averages_h, averages_w};
    art->masks = (uint8_t *)(storage + pixels + averages_w * averages_h);
    art->strip_bytes = strip_bytes;
    art->plane_bytes = plane_bytes;
    art->bytes = bytes;
    if (w) {
        struct image ink = image_crop(image, (int32_t)box.x0, (int32_t)box.y0, w, h);
        fill(art, &ink);
    }
    return art;
}

struct art *art_ref(struct art *art) {
    atomic_fetch_add(&art->references, 1);
    return art;
}

void art_unref(struct art *art) {
    if (art && atomic_fetch_sub(&art->references, 1) == 1) {
        art_pieces_destroy(art->pieces);
        free(art);
    }
}

const struct art_pieces *art_cut(const struct art *art) {
    struct art_pieces *published = NULL, *cut = art_pieces_create(&art->image, art->x, art->y);
    if (!cut || atomic_compare_exchange_strong(&((struct art *)art)->pieces, &published, cut))
        return cut;
    art_pieces_destroy(cut); /* another thread was quicker */
    return published;
}

struct extent art_extent(const struct art *art, isobake_grid grid) {
    struct extent total = {0};
    for (int32_t y = 0; y < art->image.h; y++) {
        struct extent row = extent_of_box(grid, box_moved(row_ink(&art->image, y), art->x, art->y));
        extent_add(&total, &row);
    }
    return total;
}

bool art_has_ink_in(const struct art *art, struct box box) {
    int32_t w = art->image.w, h = art->image.h;
    box = box_intersection(box_moved(box, -art->x, -art->y), (struct box){0, 0, w, h});
    if (box_is_empty(box))
        return false;
    /* Trimming leaves ink on every side, so a box that holds a whole side holds ink. */
    bool left = box.x0 == 0, right = box.x1 == w, top = box.y0 == 0, bottom = box.y1 == h;
    if ((left && right && (top || bottom)) || (top && bottom && (left || right)))
        return true;
    for (int64_t y = box.y0; y < box.y1; y++)
        for (int64_t x = box.x0; x < box.x1; x++)
            if (image_row(&art->image, y)[x])
                return true;
    return false;
}
