#include "engine/codecs/encode.h"

#include "base/array.h"
#include "engine/codecs/png_writer.h"
#include "geometry/box.h"

#include <lz4frame.h>
#include <stdlib.h>
#include <turbojpeg.h>

enum { BAND_PIXELS = 1 << 17, DEFAULT_JPEG_QUALITY = 85 };

/* Room for the worst case. Pages that are never written cost nothing. */
struct output {
    uint8_t *bytes;
    size_t size, capacity;
};

static const char *const format_names[] = {
    [FORMAT_RGBA] = "rgba", [FORMAT_LZ4] = "lz4", [FORMAT_PNG] = "png", [FORMAT_JPEG] = "jpeg"};

bool pixel_format_from_name(struct text name, enum pixel_format *format) {
    for (size_t i = 0; i < COUNT_OF(format_names); i++) {
        if (text_is(name, format_names[i])) {
            *format = (enum pixel_format)i;
            return true;
        }
    }
    return false;
}

const char *pixel_format_name(enum pixel_format format) {
    return format_names[format];
}

static bool output_init(struct output *out, size_t capacity) {
    *out = (struct output){malloc(capacity), 0, capacity};
    return out->bytes != NULL;
}

static void output_append(struct output *out, const void *bytes, size_t size) {
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static size_t raw_size(const struct image *image) {
    return (size_t)image->w * (size_t)image->h * 4;
}

static bool encode_rgba(const struct image *image, struct output *out) {
    if (!output_init(out, raw_size(image)))
        return false;
    for (int32_t y = 0; y < image->h; y++)
        output_append(out, image_row(image, y), (size_t)image->w * 4);
    return true;
}

static bool encode_lz4(const struct image *image, struct output *out) {
    struct output packed = {0};
    if (image->stride != (size_t)image->w && !encode_rgba(image, &packed))
        return false;
    const void *raw = packed.bytes ? (void *)packed.bytes : (void *)image->pixels;
    LZ4F_preferences_t preferences = {.frameInfo = {.blockSizeID = LZ4F_max4MB,
                                                    .blockMode = LZ4F_blockIndependent,
                                                    .contentSize = raw_size(image)}};
    bool ok = output_init(out, LZ4F_compressFrameBound(raw_size(image), &preferences));
    if (ok)
        out->size =
            LZ4F_compressFrame(out->bytes, out->capacity, raw, raw_size(image), &preferences);
    free(packed.bytes);
    return ok && !LZ4F_isError(out->size);
}

static bool append_png(const struct image *image, struct png_band *band, int32_t rows,
                       struct output *out) {
    struct png_stream stream = png_stream_begin(image->w, image->h, out->bytes);
    out->size = PNG_HEAD_BYTES;
    for (int32_t y = 0; y < image->h; y += rows) {
        struct image part = image_crop(image, 0, y, image->w, (int32_t)min64(rows, image->h - y));
        png_band_put(band, 0, &part);
        if (!png_band_compress(band, part.h))
            return false;
        png_stream_add(&stream, band);
        output_append(out, band->bytes, band->size);
    }
    png_stream_end(&stream, out->bytes + out->size);
    out->size += PNG_TAIL_BYTES;
    return true;
}

static bool encode_png(const struct image *image, struct output *out) {
    int32_t rows = (int32_t)clamp64(BAND_PIXELS / image->w, 1, image->h);
    size_t bands = (size_t)ceil_div(image->h, rows) * png_band_bound(image->w, rows);
    struct png_band band;
    bool ok = png_band_init(&band, image->w, rows) &&
              output_init(out, PNG_HEAD_BYTES + bands + PNG_TAIL_BYTES) &&
              append_png(image, &band, rows, out);
    png_band_finish(&band);
    return ok;
}

static bool encode_jpeg(const struct image *image, int quality, struct output *out,
                        struct fault *fault) {
    unsigned long size = tjBufSize(image->w, image->h, TJSAMP_420);
    tjhandle codec = output_init(out, size) ? tjInitCompress() : NULL;
    if (!codec)
        return fail_no_memory(fault);
    bool ok = !tjCompress2(codec, (const uint8_t *)image->pixels, image->w, (int)image->stride * 4,
                           image->h, TJPF_RGBX, &out->bytes, &size, TJSAMP_420,
                           quality ? quality : DEFAULT_JPEG_QUALITY, TJFLAG_NOREALLOC) ||
              FAIL(fault, ISOBAKE_FAILED, "cannot make a JPEG: %s", tjGetErrorStr2(codec));
    out->size = size;
    tjDestroy(codec);
    return ok;
}

static bool encode(const struct image *image, enum pixel_format format, int quality,
                   struct output *out, struct fault *fault) {
    if (image->w <= 0 || image->h <= 0)
        return output_init(out, 1) || fail_no_memory(fault);
    switch (format) {
    case FORMAT_JPEG:
        return encode_jpeg(image, quality, out, fault);
    case FORMAT_PNG:
        return encode_png(image, out) || fail_no_memory(fault);
    case FORMAT_LZ4:
        return encode_lz4(image, out) || fail_no_memory(fault);
    default:
        return encode_rgba(image, out) || fail_no_memory(fault);
    }
}

bool encode_image(const struct image *image, enum pixel_format format, int quality, uint8_t **bytes,
                  size_t *size, struct fault *fault) {
    struct output out = {0};
    *bytes = NULL;
    *size = 0;
    if (!encode(image, format, quality, &out, fault)) {
        free(out.bytes);
        return false;
    }
    uint8_t *fitted = out.size && out.size < out.capacity ? realloc(out.bytes, out.size) : NULL;
    *bytes = fitted ? fitted : out.bytes;
    *size = out.size;
    return true;
}
