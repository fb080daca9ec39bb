#include "support/stitch.h"

#include "support/testing.h"

#include <stdlib.h>

void hoard_finish(struct hoard *hoard) {
    for (int i = 0; i < HOARD_SIZE; i++)
        free(hoard->pixels[i]);
    *hoard = (struct hoard){0};
}

void hoard_name(const struct hoard *hoard, struct wire_writer *request) {
    wire_open_array(request, "have");
    for (int i = 0; i < HOARD_SIZE; i++)
        if (hoard->stamps[i])
            wire_put_int(request, NULL, (int64_t)hoard->stamps[i]);
    wire_close(request);
}

static const uint32_t *use(struct hoard *hoard, const wire_value *chunk) {
    uint64_t stamp = (uint64_t)field_int(chunk, "stamp");
    for (int i = 0; i < HOARD_SIZE; i++) {
        if (hoard->stamps[i] == stamp) {
            hoard->used[i] = ++hoard->clock;
            return hoard->pixels[i];
        }
    }
    return NULL;
}

static void keep(struct hoard *hoard, const wire_value *chunk) {
    struct text pixels = field_text(chunk, "pixels");
    int oldest = 0;
    for (int i = 1; i < HOARD_SIZE; i++)
        oldest = hoard->used[i] < hoard->used[oldest] ? i : oldest;
    assert_int_equal(pixels.size, CHUNK_BYTES);
    if (!hoard->pixels[oldest])
        hoard->pixels[oldest] = malloc(CHUNK_BYTES);
    memcpy(hoard->pixels[oldest], pixels.bytes, CHUNK_BYTES);
    hoard->stamps[oldest] = (uint64_t)field_int(chunk, "stamp");
    hoard->used[oldest] = ++hoard->clock;
}

size_t hoard_take(struct hoard *hoard, const wire_value *reply) {
    struct wire_list chunks = field_list(reply, "chunks");
    size_t taken = 0;
    for (size_t i = 0; i < chunks.count; i++)
        use(hoard, &chunks.items[i]);
    for (size_t i = 0; i < chunks.count; i++) {
        if (wire_find(&chunks.items[i], "pixels")) {
            keep(hoard, &chunks.items[i]);
            taken++;
        }
    }
    return taken;
}

struct image hoard_stitch(struct hoard *hoard, const wire_value *reply, int32_t w, int32_t h) {
    struct wire_list chunks = field_list(reply, "chunks");
    struct image image;
    assert_true(image_init(&image, w, h));
    for (size_t i = 0; i < chunks.count; i++) {
        const wire_value *chunk = &chunks.items[i];
        const uint32_t *pixels = use(hoard, chunk);
        int64_t x0 = field_int(chunk, "x"), y0 = field_int(chunk, "y");
        int64_t wide = field_int(chunk, "w"), high = field_int(chunk, "h");
        assert_non_null(pixels);
        assert_true(field_bool(reply, "complete") || wire_find(chunk, "stand_in"));
        for (int64_t y = max64(y0, 0); y < min64(y0 + high, h); y++) {
            const uint32_t *row =
                pixels + (2 * (y - y0) + 1) * CHUNK_SIZE / (2 * high) * CHUNK_SIZE;
            for (int64_t x = max64(x0, 0); x < min64(x0 + wide, w); x++)
                image_row(&image, y)[x] = row[(2 * (x - x0) + 1) * CHUNK_SIZE / (2 * wide)];
        }
    }
    return image;
}
