/* Segments of one deflate stream that can be compressed on different threads and then joined. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline size_t deflate_bound(size_t size) {
    return size + size / 8 + 1024;
}

/* Fills `out`, which holds deflate_bound(size), with blocks that end on a byte and leave the stream
 * open. Returns their size, or 0 without memory. */
size_t deflate_segment(const uint8_t *bytes, uint32_t size, uint8_t *out);

uint32_t checksum_adler32(const uint8_t *bytes, uint32_t size);
uint32_t checksum_crc32(const uint8_t *bytes, uint32_t size);
