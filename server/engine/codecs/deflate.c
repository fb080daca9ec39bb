#include "engine/codecs/deflate.h"

#ifdef HAVE_ISAL

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

struct workspace {
    struct isal_zstream stream;
    _Alignas(16) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
};

size_t deflate_segment(const uint8_t *bytes, uint32_t size, uint8_t *out) {
    /* Zeroed, since ISA-L reads some of it before writing. Its address, too, can change which
     * matches are found, so equal input does not always give equal output. */
    struct workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace)
        return 0;
    struct isal_zstream *stream = &workspace->stream;
    isal_deflate_stateless_init(stream);
    stream->level = 1;
    stream->level_buf = workspace->tables;
    stream->level_buf_size = sizeof workspace->tables;
    stream->flush = FULL_FLUSH;
    stream->next_in = (uint8_t *)bytes;
    stream->avail_in = size;
    stream->next_out = out;
    stream->avail_out = (uint32_t)deflate_bound(size);
    size_t written = isal_deflate_stateless(stream) == COMP_OK ? stream->total_out : 0;
    free(workspace);
    return written;
}

uint32_t checksum_adler32(const uint8_t *bytes, uint32_t size) {
    return isal_adler32(1, bytes, size);
}

uint32_t checksum_crc32(const uint8_t *bytes, uint32_t size) {
    return crc32_gzip_refl(0, bytes, size);
}

#else

#define ZLIB_CONST
#include <zlib.h>

size_t deflate_segment(const uint8_t *bytes, uint32_t size, uint8_t *out) {
    z_stream stream = {.next_in = bytes, .avail_in = size, .next_out = out};
    stream.avail_out = (uInt)deflate_bound(size);
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        return 0;
    size_t written = deflate(&stream, Z_SYNC_FLUSH) == Z_OK ? stream.total_out : 0;
    deflateEnd(&stream);
    return written;
}

uint32_t checksum_adler32(const uint8_t *bytes, uint32_t size) {
    return (uint32_t)adler32(1, bytes, size);
}

uint32_t checksum_crc32(const uint8_t *bytes, uint32_t size) {
    return (uint32_t)crc32(0, bytes, size);
}

#endif
