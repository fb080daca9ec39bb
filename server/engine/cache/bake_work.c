#include "engine/cache/bake_work.h"

#include <string.h>

enum { PARTS_IN_A_SLICE = 2, PREVIEW_PART_PIXELS = CHUNK_SIZE / 2 };

/* `budget` is in world pixels. */
static bool paint(struct bake_work *work, struct baker *baker, uint32_t *pixels, int64_t side,
                  int64_t budget) {
    struct chunk_key key = work->dirty.key;
    while (budget > 0) {
        struct box part = dirty_cells_take(&work->dirty, side);
        if (box_is_empty(part))
            break;
        if (work->is_preview)
            bake_preview(baker, work->map, &work->params, key, part, pixels);
        else if (!bake_chunk(baker, work->map, &work->params, key, &part, pixels, &work->fault))
            return false;
        /* Finding the tiles that reach a part takes time however small the part is. */
        budget -= max64((part.x1 - part.x0) * (part.y1 - part.y0), side * side / 8);
    }
    return true;
}

bool bake_work_run(struct bake_work *work, struct worker *worker) {
    struct blob *home = work->target ? work->target : work->source;
    uint32_t *pixels = home ? (uint32_t *)home->bytes : worker->pixels;
    int level = work->dirty.key.level;
    int64_t side =
        work->is_preview ? (int64_t)PREVIEW_PART_PIXELS << level : bake_part_side(work->map, level);
    int64_t budget = (work->is_preview ? 1 : PARTS_IN_A_SLICE) * side * side;
    uint64_t start = uv_hrtime();
    if (!work->slices++ && work->target && work->source)
        memcpy(pixels, work->source->bytes, CHUNK_BYTES);
    /* The worker's own pixels do not last from one slice to the next. */
    work->succeeded = paint(work, worker->baker, pixels, side, home ? budget : INT64_MAX);
    work->paint_ns += uv_hrtime() - start;

    if (work->succeeded && !work->target)
        work->succeeded = encode_image(&(struct image){pixels, CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE},
                                       work->encoding.format, work->encoding.quality,
                                       &work->encoded, &work->encoded_size, &work->fault);
    return work->succeeded && dirty_cells_count(&work->dirty);
}
