#include "engine/codecs/decoding.h"

#include "base/array.h"

#include <lz4frame.h>

static bool starts_with(const struct decoding *job, const char *magic) {
    return job->size >= strlen(magic) && !memcmp(job->bytes, magic, strlen(magic));
}

bool is_git_lfs_pointer(const void *bytes, size_t size) {
    return starts_with(&(struct decoding){bytes, .size = size}, "version https://git-lfs");
}

static bool decode_any(struct decoding *job) {
    static const struct {
        const char *magic;
        bool (*decode)(struct decoding *job);
    } formats[] = {{"\x89PNG", decode_png},
                   {"\xff\xd8", decode_jpeg},
                   {"BM", decode_bmp},
                   {"GIF8", decode_gif},
                   {"RIFF", decode_webp}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(job, formats[i].magic))
            return formats[i].decode(job);
    if (is_git_lfs_pointer(job->bytes, job->size))
        return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "the image is " GIT_LFS_POINTER);
    if (!job->size)
        return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "the image is empty");
    bool tiff = starts_with(job, "II*") || starts_with(job, "MM");
    bool svg = memmem(job->bytes, job->size, "<svg", 4) != NULL;
    return FAIL(job->fault, ISOBAKE_BAD_REQUEST,
                "the image is %snot a PNG or a JPEG, nor a BMP, GIF or WebP",
                tiff  ? "a TIFF, "
                : svg ? "an SVG, "
                      : "");
}

bool decode_image(const void *bytes, size_t size, size_t max_pixels, struct image *image,
                  struct fault *fault) {
    *image = (struct image){0};
    if (!decode_any(&(struct decoding){bytes, size, max_pixels, false, image, fault})) {
        image_finish(image);
        return false;
    }
    for (size_t i = 0, count = (size_t)image->w * (size_t)image->h; i < count; i++)
        image->pixels[i] = pixel_premultiply(image->pixels[i]);
    return true;
}

bool decode_image_size(const void *bytes, size_t size, struct image *image, struct fault *fault) {
    *image = (struct image){0};
    decode_any(&(struct decoding){bytes, size, IMAGE_MAX_PIXELS, true, image, fault});
    return image->w > 0;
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
