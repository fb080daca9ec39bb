/* Image files to premultiplied pixels. The bytes are not trusted. Any thread. */
#pragma once

#include "base/fault.h"
#include "engine/map/image.h"

/* Reads a PNG, JPEG, BMP, GIF or WebP, whichever the bytes are. The caller finishes the image,
 * which is zeroed on failure. Fails with `bad_request`, `too_large` or `no_memory`. The size is
 * checked against `max_pixels` before any pixel is decoded. */
bool decode_image(const void *bytes, size_t size, size_t max_pixels, struct image *image,
                  struct fault *fault);

/* The same, but it gives only the width and height. The start of the file may be enough. */
bool decode_image_size(const void *bytes, size_t size, struct image *image, struct fault *fault);

/* Whether this is the text that a clone made without Git LFS has in place of a file. */
bool is_git_lfs_pointer(const void *bytes, size_t size);
#define GIT_LFS_POINTER "a Git LFS pointer: run 'git lfs pull' to fetch it"

/* Unpacks an LZ4 frame that holds exactly `out_size` bytes. */
bool decode_lz4(const void *bytes, size_t size, void *out, size_t out_size, struct fault *fault);
