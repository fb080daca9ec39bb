#include "engine/codecs/decode.h"

#include "base/array.h"

#include <lz4frame.h>
#include <png.h>
#include <string.h>
#include <turbojpeg.h>

struct decoding {
    const uint8_t *bytes; /* those that are left */
    size_t size, max_pixels;
    struct image *image;
    struct fault *fault;
};

static bool make_room(struct decoding *job, uint32_t w, uint32_t h) {
    if (w > IMAGE_MAX_SIDE || h > IMAGE_MAX_SIDE || (size_t)w * h > job->max_pixels)
        return FAIL(job->fault, ISOBAKE_TOO_LARGE,
                    "the image is %ux%u; the limit is %d pixels a side and %zu in all", w, h,
                    IMAGE_MAX_SIDE, job->max_pixels);
    return image_init(job->image, (int32_t)w, (int32_t)h) || fail_no_memory(job->fault);
}

static void on_png_error(png_structp png, const char *message) {
    struct decoding *job = png_get_error_ptr(png);
    fault_set(job->fault, ISOBAKE_BAD_REQUEST, "broken PNG: %s", message);
    png_longjmp(png, 1);
}

/* Warnings are about chunks that change no pixel, such as colour profiles. */
static void on_png_warning(png_structp png, const char *message) {
    (void)png;
    (void)message;
}

static void on_png_read(png_structp png, uint8_t *out, size_t size) {
    struct decoding *job = png_get_io_ptr(png);
    if (size > job->size)
        png_error(png, "the file is truncated");
    memcpy(out, job->bytes, size);
    job->bytes += size;
    job->size -= size;
}

/* Like Tiled, this takes the samples as they are, whatever gamma the file declares. */
static bool read_png(struct decoding *job, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, job, on_png_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    if (!make_room(job, png_get_image_width(png, info), png_get_image_height(png, info)))
        return false;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int32_t y = 0; y < job->image->h; y++)
            png_read_row(png, (uint8_t *)image_row(job->image, y), NULL);
    return true;
}

static bool decode_png(struct decoding *job) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? read_png(job, png, info) : fail_no_memory(job->fault);
    png_destroy_read_struct(&png, &info, NULL);
    uint32_t *pixels = job->image->pixels;
    for (size_t i = 0, count = (size_t)job->image->w * (size_t)job->image->h; ok && i < count; i++)
        pixels[i] = pixel_premultiply(pixels[i]);
    return ok;
}

/* Stray bytes between a JPEG's segments are common and harmless. Any other warning lost pixels. */
static bool check_jpeg(struct decoding *job, tjhandle codec, int result) {
    const char *message = result ? tjGetErrorStr2(codec) : NULL;
    return !message || (tjGetErrorCode(codec) == TJERR_WARNING && strstr(message, "extraneous")) ||
           FAIL(job->fault, ISOBAKE_BAD_REQUEST, "broken JPEG: %s", message);
}

static bool decode_jpeg(struct decoding *job) {
    tjhandle codec = tjInitDecompress();
    if (!codec)
        return fail_no_memory(job->fault);
    int w = 0, h = 0, sampling, colors;
    bool ok =
        check_jpeg(job, codec,
                   tjDecompressHeader3(codec, job->bytes, job->size, &w, &h, &sampling, &colors)) &&
        make_room(job, (uint32_t)w, (uint32_t)h) &&
        check_jpeg(job, codec,
                   tjDecompress2(codec, job->bytes, job->size, (uint8_t *)job->image->pixels, w, 0,
                                 h, TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS));
    tjDestroy(codec);
    return ok;
}

static bool starts_with(const struct decoding *job, const char *magic) {
    return job->size >= strlen(magic) && !memcmp(job->bytes, magic, strlen(magic));
}

static bool refuse_format(const struct decoding *job) {
    static const struct {
        const char *magic, *name;
    } others[] = {{"GIF8", "a GIF"}, {"BM", "a BMP"},    {"RIFF", "a WebP"},
                  {"II*", "a TIFF"}, {"<svg", "an SVG"}, {"version https:", "a Git LFS pointer"}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (starts_with(job, others[i].magic))
            return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "the image is %s, not a PNG or a JPEG",
                        others[i].name);
    return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "the image is %s",
                job->size ? "not a PNG or a JPEG" : "empty");
}

bool decode_image(const void *bytes, size_t size, size_t max_pixels, struct image *image,
                  struct fault *fault) {
    struct decoding job = {bytes, size, max_pixels, image, fault};
    *image = (struct image){0};
    bool ok = starts_with(&job, "\x89PNG")    ? decode_png(&job)
              : starts_with(&job, "\xff\xd8") ? decode_jpeg(&job)
                                              : refuse_format(&job);
    if (!ok)
        image_finish(image);
    return ok;
}

bool decode_lz4(const void *bytes, size_t size, void *out, size_t out_size, struct fault *fault) {
    LZ4F_dctx *context;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
        return fail_no_memory(fault);
    size_t taken = size, given = out_size;
    size_t missing = LZ4F_decompress(context, out, &given, bytes, &taken, NULL);
    LZ4F_freeDecompressionContext(context);
    if (LZ4F_isError(missing))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "broken LZ4: %s", LZ4F_getErrorName(missing));
    return (!missing && taken == size && given == out_size) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST, "the LZ4 frame does not hold %zu bytes", out_size);
}
