#include "engine/raster/compose.h"

#include "base/limits.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* A chunk is never drawn at less than half its size. */
    MAX_LINE = 2 * MAX_VIEWPORT_SIDE + 4 * CHUNK_SIZE,
    FRACTION_BITS = 8,
    /* Smaller frames stay in the processor's cache, where streaming stores lose. */
    STREAM_FROM_PIXELS = 1 << 20,
};

struct composer {
    const struct kernels *kernels;
    uint32_t positions[MAX_VIEWPORT_SIDE]; /* in `line`, for each column of the screen */
    uint32_t line[MAX_LINE];               /* one row across all the chunks of the range */
    uint32_t scaled[MAX_VIEWPORT_SIDE];
    uint32_t blank[CHUNK_SIZE];
};

struct composer *composer_create(void) {
    struct composer *composer = calloc(1, sizeof *composer);
    if (composer)
        composer->kernels = kernels_select();
    return composer;
}

void composer_destroy(struct composer *composer) {
    free(composer);
}

struct box compose_range(const struct viewport *viewport, bool smooth) {
    bool blurs = smooth && !viewport_is_unscaled(viewport);
    return viewport_chunks(viewport, blurs ? (int32_t)ceil(viewport->zoom) + 1 : 0);
}

/* Row `y` of the range, in its `column`th chunk. */
static const uint32_t *chunk_row(const struct composer *composer,
                                 const struct composition *composition, int64_t column, int64_t y) {
    int64_t columns = composition->range.x1 - composition->range.x0;
    const uint32_t *chunk = composition->chunks[y / CHUNK_SIZE * columns + column];
    return chunk ? chunk + y % CHUNK_SIZE * CHUNK_SIZE : composer->blank;
}

static void put_pixels(const struct kernels *kernels, uint32_t *out, const uint32_t *pixels,
                       size_t count, uint32_t background, bool stream) {
    if (background) {
        for (size_t i = 0; i < count; i++)
            out[i] = background;
        kernels->over(out, pixels, count);
    } else if (stream) {
        kernels->stream(out, pixels, count);
    } else {
        kernels->copy_row(out, pixels, count);
    }
}

static void compose_unscaled(const struct composer *composer, const struct composition *composition,
                             const struct image *frame) {
    int64_t left = composition->viewport.left - composition->range.x0 * CHUNK_SIZE;
    int64_t top = composition->viewport.top - composition->range.y0 * CHUNK_SIZE;
    bool stream = (int64_t)frame->w * frame->h >= STREAM_FROM_PIXELS;
    for (int32_t y = 0; y < frame->h; y++) {
        for (int64_t x = 0, count; x < frame->w; x += count) {
            int64_t column = (left + x) / CHUNK_SIZE, skipped = (left + x) % CHUNK_SIZE;
            count = min64(CHUNK_SIZE - skipped, frame->w - x);
            put_pixels(composer->kernels, image_row(frame, y) + x,
                       chunk_row(composer, composition, column, top + y) + skipped, (size_t)count,
                       composition->background, stream);
        }
    }
    composer->kernels->stream_fence();
}

/* Where a screen column or row lies among the range's pixels, in 256ths. Each chunk is stretched
 * over its own place on the screen, just as a client would draw it. */
static uint32_t source_position(const struct composition *composition, int64_t place,
                                int64_t first_chunk) {
    const struct viewport *viewport = &composition->viewport;
    int64_t chunk = viewport_chunk_at(viewport, place), start = viewport_edge(viewport, chunk);
    int64_t size = viewport_edge(viewport, chunk + 1) - start, one = 1 << FRACTION_BITS;
    int64_t centre = (chunk - first_chunk) * CHUNK_SIZE * one +
                     (2 * (place - start) + 1) * CHUNK_SIZE * one / (2 * size);
    return (uint32_t)(composition->smooth ? centre - one / 2 : centre & -one);
}

/* Fills as much of `line` as the positions read. */
static void mix_line(struct composer *composer, const struct composition *composition,
                     uint32_t row_position) {
    int64_t y = row_position >> FRACTION_BITS;
    uint32_t weight = row_position & ((1 << FRACTION_BITS) - 1);
    int64_t end = (composer->positions[composition->viewport.w - 1] >> FRACTION_BITS) + 1 +
                  composition->smooth;
    for (int64_t x = composer->positions[0] >> FRACTION_BITS, count; x < end; x += count) {
        int64_t column = x / CHUNK_SIZE, skipped = x % CHUNK_SIZE;
        count = min64(CHUNK_SIZE - skipped, end - x);
        composer->kernels->mix(
            composer->line + x, chunk_row(composer, composition, column, y) + skipped,
            chunk_row(composer, composition, column, y + (weight != 0)) + skipped, weight,
            (size_t)count);
    }
}

static void compose_scaled(struct composer *composer, const struct composition *composition,
                           const struct image *frame) {
    const struct viewport *viewport = &composition->viewport;
    for (int32_t x = 0; x < frame->w; x++)
        composer->positions[x] =
            source_position(composition, viewport->left + x, composition->range.x0);
    uint32_t previous = UINT32_MAX;
    for (int32_t y = 0; y < frame->h; y++) {
        uint32_t position = source_position(composition, viewport->top + y, composition->range.y0);
        if (position != previous) {
            mix_line(composer, composition, position);
            composer->kernels->resample(composer->scaled, composer->line, composer->positions,
                                        (size_t)frame->w);
        }
        previous = position;
        put_pixels(composer->kernels, image_row(frame, y), composer->scaled, (size_t)frame->w,
                   composition->background, false);
    }
}

void compose(struct composer *composer, const struct composition *composition,
             const struct image *frame) {
    if (!composition->viewport.w) {
        for (int32_t y = 0; y < frame->h; y++)
            for (int32_t x = 0; x < frame->w; x++)
                image_row(frame, y)[x] = composition->background;
    } else if (viewport_is_unscaled(&composition->viewport)) {
        compose_unscaled(composer, composition, frame);
    } else {
        compose_scaled(composer, composition, frame);
    }
}
