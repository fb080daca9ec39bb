#include "engine/codecs/decoding.h"

#include <png.h>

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
    if (decoding_read(png_get_io_ptr(png), out, size) < size)
        png_error(png, "the file is truncated");
}

/* Like Tiled, this takes the samples as they are, whatever gamma the file declares. */
static bool read_png(struct decoding *job, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, job, on_png_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    if (!decoding_allocate(job, png_get_image_width(png, info), png_get_image_height(png, info)))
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

bool decode_png(struct decoding *job) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? read_png(job, png, info) : fail_no_memory(job->fault);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
