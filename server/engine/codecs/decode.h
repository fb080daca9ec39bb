/* Image files to premultiplied pixels. The bytes are not trusted. Any thread. */
#pragma once

#include "base/fault.h"
#include "engine/map/image.h"

enum { IMAGE_MAX_SIDE = 32768, IMAGE_MAX_PIXELS = 1 << 27 };

/* Reads a PNG or a JPEG, whichever the bytes are. The caller finishes the image, which is zeroed on
 * failure. Fails with `bad_request`, `too_large` or `no_memory`. The size is checked against
 * `max_pixels` before any pixel is decoded. */
bool decode_image(const void *bytes, size_t size, size_t max_pixels, struct image *image,
                  struct fault *fault);

/* Unpacks an LZ4 frame that holds exactly `out_size` bytes. */
bool decode_lz4(const void *bytes, size_t size, void *out, size_t out_size, struct fault *fault);
