#include "engine/codecs/png_writer.h"

#include "engine/codecs/deflate.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    CHUNK_HEAD = 8, /* a length and a type */
    CHUNK_FRAME = CHUNK_HEAD + 4,
    FILTER_SUB = 1,
};

typedef uint8_t four_pixels __attribute__((vector_size(16)));

static size_t scanline_size(int32_t w) {
    return 1 + (size_t)w * 4;
}

static void put_big_endian(uint8_t *out, uint32_t value) {
    value = __builtin_bswap32(value);
    memcpy(out, &value, sizeof value);
}

/* Frames the `size` bytes that lie CHUNK_HEAD after `chunk`, and returns the frame's end. */
static uint8_t *frame_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_big_endian(chunk, (uint32_t)size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, checksum_crc32(chunk + 4, (uint32_t)size + 4));
    return chunk + CHUNK_FRAME + size;
}

static uint8_t *put_chunk(uint8_t *chunk, const char type[4], const uint8_t *data, size_t size) {
    memcpy(chunk + CHUNK_HEAD, data, size);
    return frame_chunk(chunk, type, size);
}

size_t png_band_bound(int32_t w, int32_t rows) {
    return CHUNK_FRAME + deflate_bound(scanline_size(w) * (size_t)rows);
}

bool png_band_init(struct png_band *band, int32_t w, int32_t rows) {
    size_t size = scanline_size(w) * (size_t)rows;
    *band = (struct png_band){.w = w, .scanlines = malloc(size + png_band_bound(w, rows))};
    if (!band->scanlines)
        return false;
    band->bytes = band->scanlines + size;
    return true;
}

void png_band_finish(struct png_band *band) {
    free(band->scanlines);
    *band = (struct png_band){0};
}

/* Rounds to the nearest, so that premultiplying gives the same pixel back. */
static uint32_t unpremultiply(uint32_t pixel) {
    uint32_t alpha = pixel >> 24, straight = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8)
        straight |= ((pixel >> shift & 0xff) * 255 + alpha / 2) / alpha << shift;
    return straight;
}

static bool is_translucent(uint32_t pixel) {
    return (uint8_t)((pixel >> 24) + 1) > 1;
}

/* Clear and opaque pixels are the same either way, and most runs hold no others. */
static void put_run(uint8_t *out, const uint32_t *pixels, size_t count) {
    uint32_t mixed = 0;
    for (size_t i = 0; i < count; i++)
        mixed |= pixels[i] ^ pixels[i] << 1;
    memcpy(out, pixels, count * 4);
    for (size_t i = 0; mixed >> 25 && i < count; i++) {
        if (is_translucent(pixels[i])) {
            uint32_t straight = unpremultiply(pixels[i]);
            memcpy(out + i * 4, &straight, 4);
        }
    }
}

void png_band_put(struct png_band *band, int32_t x, const struct image *image) {
    const size_t run = 16, w = (size_t)image->w;
    for (int32_t y = 0; y < image->h; y++) {
        uint8_t *out = band->scanlines + (size_t)y * scanline_size(band->w) + scanline_size(x);
        const uint32_t *row = image_row(image, y);
        size_t done = 0;
        for (; done + run <= w; done += run)
            put_run(out + done * 4, row + done, run);
        put_run(out + done * 4, row + done, w - done);
    }
}

/* Subtracts its left neighbour from each pixel. Going from the right needs no copy. */
static void filter_scanline(uint8_t *scanline, int32_t w) {
    uint8_t *first = scanline + 1, *end = first + (size_t)w * 4;
    for (; (size_t)(end - first) >= sizeof(four_pixels) + 4; end -= sizeof(four_pixels)) {
        four_pixels these, left;
        memcpy(&these, end - sizeof these, sizeof these);
        memcpy(&left, end - sizeof left - 4, sizeof left);
        these -= left;
        memcpy(end - sizeof these, &these, sizeof these);
    }
    for (; end - first > 4; end--)
        end[-1] -= end[-5];
    scanline[0] = FILTER_SUB;
}

bool png_band_compress(struct png_band *band, int32_t rows) {
    for (int32_t y = 0; y < rows; y++)
        filter_scanline(band->scanlines + (size_t)y * scanline_size(band->w), band->w);
    band->scanline_bytes = (uint32_t)(scanline_size(band->w) * (size_t)rows);
    band->checksum = checksum_adler32(band->scanlines, band->scanline_bytes);
    size_t size = deflate_segment(band->scanlines, band->scanline_bytes, band->bytes + CHUNK_HEAD);
    band->size = (size_t)(frame_chunk(band->bytes, "IDAT", size) - band->bytes);
    return size > 0;
}

struct png_stream png_stream_begin(int32_t w, int32_t h, uint8_t head[PNG_HEAD_BYTES]) {
    static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t zlib_header[] = {0x78, 0x01};
    uint8_t shape[13] = {[8] = 8 /* bits a channel */, [9] = 6 /* RGBA */};
    put_big_endian(shape, (uint32_t)w);
    put_big_endian(shape + 4, (uint32_t)h);
    memcpy(head, signature, sizeof signature);
    uint8_t *next = put_chunk(head + sizeof signature, "IHDR", shape, sizeof shape);
    put_chunk(next, "IDAT", zlib_header, sizeof zlib_header);
    return (struct png_stream){.checksum = 1};
}

void png_stream_add(struct png_stream *stream, const struct png_band *band) {
    stream->checksum =
        (uint32_t)adler32_combine(stream->checksum, band->checksum, band->scanline_bytes);
}

void png_stream_end(const struct png_stream *stream, uint8_t tail[PNG_TAIL_BYTES]) {
    uint8_t ending[9] = {1, 0, 0, 0xff, 0xff}; /* an empty last block, then the checksum */
    put_big_endian(ending + 5, stream->checksum);
    frame_chunk(put_chunk(tail, "IDAT", ending, sizeof ending), "IEND", 0);
}
