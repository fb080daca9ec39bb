#include "engine/codecs/decoding.h"

#include <webp/decode.h>
#include <webp/demux.h>

static bool refuse(struct decoding *job) {
    return FAIL(job->fault, ISOBAKE_BAD_REQUEST, "broken WebP: the file is truncated or damaged");
}

/* A still image is one frame that fills the canvas. */
static bool read_frame(struct decoding *job, const WebPIterator *frame) {
    const struct image *image = job->image;
    size_t start = (size_t)frame->y_offset * image->stride + (size_t)frame->x_offset;
    size_t room = image->stride * (size_t)image->h - start;
    return WebPDecodeRGBAInto(frame->fragment.bytes, frame->fragment.size,
                              (uint8_t *)(image->pixels + start), room * sizeof(uint32_t),
                              (int)(image->stride * sizeof(uint32_t))) != NULL;
}

bool decode_webp(struct decoding *job) {
    int w, h;
    if (!WebPGetInfo(job->bytes, job->size, &w, &h))
        return refuse(job);
    if (!decoding_allocate(job, (uint32_t)w, (uint32_t)h))
        return false;
    WebPDemuxer *file = WebPDemux(&(WebPData){job->bytes, job->size});
    WebPIterator frame = {0};
    bool ok = file && WebPDemuxGetFrame(file, 1, &frame) && frame.x_offset + frame.width <= w &&
              frame.y_offset + frame.height <= h && read_frame(job, &frame);
    WebPDemuxReleaseIterator(&frame);
    WebPDemuxDelete(file);
    return ok || refuse(job);
}
