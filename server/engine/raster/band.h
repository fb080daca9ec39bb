/* A few rows of a composition at its level's resolution: the chunks, with light and sprites on
 * them. They fit the processor's cache, so the finished picture is written only once.
 *
 * A segment is the part of a band that lies in one chunk. */
#pragma once

#include "engine/raster/composition.h"

enum {
    /* A chunk is never drawn at less than half its size. */
    BAND_COLUMNS = 2 * MAX_VIEWPORT_SIDE / CHUNK_SIZE + 4,
    BAND_WIDTH = BAND_COLUMNS * CHUNK_SIZE,
};

/* One thread's scratch memory. Zero all but `kernels` to start. Places count from the corner of the
 * range. */
struct band {
    _Alignas(CHUNK_ALIGNMENT) uint32_t segments[BAND_COLUMNS][BAND_ROWS * CHUNK_SIZE];
    uint32_t samples[2 * BAND_ROWS * CHUNK_SIZE];
    uint32_t blank[BAND_ROWS * CHUNK_SIZE];
    uint32_t light_rows[2][BAND_WIDTH], light_positions[BAND_WIDTH];
    uint32_t light_heights[BAND_ROWS]; /* from light_row_of() */

    const struct kernels *kernels;
    const struct composition *composition;
    uint32_t background;
    int64_t left, right;
    /* Optional, with light: where the last band belongs. The next band_paint() streams it there as
     * it overwrites it, which is faster than a copy beforehand. Both must have BAND_ROWS rows. */
    struct image unwritten;
    int64_t light_row_numbers[BAND_COLUMNS][2]; /* which are in each column of `light_rows` */
    /* In `segments`, in the backing store, or in a chunk that nothing is painted on. */
    const uint32_t *columns[BAND_COLUMNS];
};

/* Chooses the columns [left, right) of the bands that follow, and what lies under their chunks. */
void band_begin(struct band *band, const struct composition *composition, int64_t left,
                int64_t right, uint32_t background);

/* Paints rows [top, bottom), which may not cross a multiple of BAND_ROWS. */
void band_paint(struct band *band, int64_t top, int64_t bottom);

/* A pixel of the rows that were painted last. Its row goes on to the end of its chunk. */
static inline const uint32_t *band_pixel(const struct band *band, int64_t x, int64_t y) {
    return band->columns[(size_t)x / CHUNK_SIZE] + (size_t)y % BAND_ROWS * CHUNK_SIZE +
           (size_t)x % CHUNK_SIZE;
}

/* Where a column or row of the level lies in the light map, in 256ths of its pixels. */
uint32_t light_column_of(const struct composition *composition, int64_t x);
uint32_t light_row_of(const struct composition *composition, int64_t y);

/* Puts pixels over a colour. `out` may be `pixels`. */
void put_over_color(const struct kernels *kernels, uint32_t *out, const uint32_t *pixels,
                    size_t count, uint32_t color);
