/* What the decoders of the image formats share. */
#pragma once

#include "engine/codecs/decode.h"

#include <string.h>

struct decoding {
    const uint8_t *bytes; /* the bytes that have not been read yet */
    size_t size, max_pixels;
    bool header_only;
    struct image *image;
    struct fault *fault;
};

/* Each decoder calls this once it has read the header. False means stop: either there is a fault,
 * or only the size was wanted. */
static inline bool decoding_allocate(struct decoding *job, uint32_t w, uint32_t h) {
    if (!w || !h)
        return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "the image has no pixels");
    if (w > IMAGE_MAX_SIDE || h > IMAGE_MAX_SIDE || (size_t)w * h > job->max_pixels)
        return FAIL(job->fault, ISOBAKE_TOO_LARGE,
                    "the image is %ux%u; the limit is %d pixels a side and %zu in all", w, h,
                    IMAGE_MAX_SIDE, job->max_pixels);
    *job->image = (struct image){.w = (int32_t)w, .h = (int32_t)h};
    return !job->header_only &&
           (image_init(job->image, (int32_t)w, (int32_t)h) || fail_no_memory(job->fault));
}

/* Passes over up to `size` bytes, copying them if `out` is given. Returns how many there were. */
static inline size_t decoding_read(struct decoding *job, void *out, size_t size) {
    size = size < job->size ? size : job->size;
    if (out)
        memcpy(out, job->bytes, size);
    job->bytes += size;
    job->size -= size;
    return size;
}

/* Each leaves pixels that are not premultiplied. Of an animation they read the first frame. */
bool decode_bmp(struct decoding *job);
bool decode_gif(struct decoding *job);
bool decode_jpeg(struct decoding *job);
bool decode_png(struct decoding *job);
bool decode_webp(struct decoding *job);
