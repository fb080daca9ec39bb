/* Writes a PNG file as a head, bands of rows and a tail. No band depends on another, so they can be
 * compressed at the same time on different threads. libpng cannot do that. */
#pragma once

#include "engine/map/image.h"

enum { PNG_HEAD_BYTES = 47, PNG_TAIL_BYTES = 33 };

struct png_band {
    int32_t w;
    uint8_t *scanlines;

    /* The result of png_band_compress(). */
    uint8_t *bytes;
    size_t size;
    uint32_t scanline_bytes, checksum;
};

/* Room for `rows` rows, which together must stay under 1 GiB. */
bool png_band_init(struct png_band *band, int32_t w, int32_t rows);
void png_band_finish(struct png_band *band);

/* The most that a band of this size compresses to. */
size_t png_band_bound(int32_t w, int32_t rows);

/* Copies pixels to the band's first rows, from column `x` on. */
void png_band_put(struct png_band *band, int32_t x, const struct image *image);

/* Turns the first rows into `bytes`, and overwrites them. False without memory. */
bool png_band_compress(struct png_band *band, int32_t rows);

/* The running checksum of the bands that were written so far. */
struct png_stream {
    uint32_t checksum;
};

struct png_stream png_stream_begin(int32_t w, int32_t h, uint8_t head[PNG_HEAD_BYTES]);
void png_stream_add(struct png_stream *stream, const struct png_band *band);
void png_stream_end(const struct png_stream *stream, uint8_t tail[PNG_TAIL_BYTES]);
