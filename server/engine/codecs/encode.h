/* Pixels to the formats that the protocol offers. Any thread. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "engine/map/image.h"

enum pixel_format {
    FORMAT_RGBA,
    FORMAT_LZ4, /* the same bytes in LZ4's frame format */
    FORMAT_PNG, /* not premultiplied; premultiplying gives the same pixels back */
    FORMAT_JPEG /* the picture over black */
};

bool pixel_format_from_name(struct text name, enum pixel_format *format);
const char *pixel_format_name(enum pixel_format format);

/* `quality` is JPEG's, from 1 to 100, or 0 for the default. The caller frees `*bytes`, which is
 * null on failure. An image without pixels gives no bytes in any format. */
bool encode_image(const struct image *image, enum pixel_format format, int quality, uint8_t **bytes,
                  size_t *size, struct fault *fault);
