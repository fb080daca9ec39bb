#include "engine/codecs/decoding.h"

#include <stb_image.h>
#include <stdlib.h>

/* Offsets and values of two header fields that stb_image does not report. */
enum { HEADER_SIZE_AT = 14, COMPRESSION_AT = 30, PLAIN_HEADER = 40, RLE8 = 1, RLE4 = 2 };

/* stb_image pads a short file with zeros, so our read callbacks note the truncation. */
struct bmp_input {
    struct decoding rest;
    bool truncated;
};

static int on_read(void *context, char *out, int size) {
    struct bmp_input *input = context;
    input->truncated |= !input->rest.size;
    return (int)decoding_read(&input->rest, out, (size_t)size);
}

static void on_skip(void *input, int size) {
    decoding_read(&((struct bmp_input *)input)->rest, NULL, (size_t)size);
}

static int is_at_end(void *input) {
    return !((struct bmp_input *)input)->rest.size;
}

static bool refuse(struct decoding *job, const char *reason) {
    if (!strcmp(reason, "outofmem"))
        return fail_no_memory(job->fault);
    return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "broken BMP: %s", reason);
}

bool decode_bmp(struct decoding *job) {
    static const stbi_io_callbacks callbacks = {on_read, on_skip, is_at_end};
    if (job->size <= COMPRESSION_AT)
        return refuse(job, "the file is truncated");
    int header = job->bytes[HEADER_SIZE_AT], compression = job->bytes[COMPRESSION_AT];
    if (header >= PLAIN_HEADER && (compression == RLE8 || compression == RLE4))
        return FAIL(job->fault, ISOBAKE_BAD_REQUEST,
                    "the BMP is run-length encoded: save it without compression, or as a PNG");

    struct bmp_input input = {.rest = *job};
    int w, h, channels;
    if (!stbi_info_from_callbacks(&callbacks, &input, &w, &h, &channels) || input.truncated)
        return refuse(job, "its header cannot be read");
    /* The height is negative where the rows run from the top. */
    if (!decoding_allocate(job, (uint32_t)w, (uint32_t)llabs(h)))
        return false;

    input = (struct bmp_input){.rest = *job};
    uint32_t *pixels =
        (uint32_t *)stbi_load_from_callbacks(&callbacks, &input, &w, &h, &channels, 4);
    bool ok = pixels && !input.truncated && w == job->image->w && h == job->image->h;
    /* A plain header names no alpha channel, so Tiled ignores a pixel's fourth byte. */
    uint32_t alpha = header <= PLAIN_HEADER ? 0xff000000u : 0;
    for (size_t i = 0; ok && i < (size_t)w * (size_t)h; i++)
        job->image->pixels[i] = pixels[i] | alpha;
    stbi_image_free(pixels);
    const char *reason = pixels ? "the file is truncated" : stbi_failure_reason();
    return ok || refuse(job, reason ? reason : "it cannot be read");
}
