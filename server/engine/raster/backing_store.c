#include "engine/raster/backing_store.h"

#include "base/hash.h"

#include <stdlib.h>
#include <xxhash.h>

_Static_assert(SEGMENT_SQUARES == 32, "a segment's squares are the bits of a uint32_t");

enum { SEGMENT_PIXELS = BAND_ROWS * CHUNK_SIZE };

static size_t bytes_for(int64_t columns, int64_t rows) {
    return (size_t)(columns * rows) *
               (SEGMENT_PIXELS * sizeof(uint32_t) + SEGMENT_SQUARES * sizeof(uint64_t)) +
           CHUNK_ALIGNMENT;
}

/* The most segments that a side of the screen can meet, with what scaling reads past its ends. Two
 * segments of one band must never share a place. */
static int64_t segments_along(const struct viewport *viewport, int32_t length, int64_t segment) {
    double pixels = length / (viewport->zoom * (1 << viewport->level));
    return ceil_div((int64_t)pixels + 8, segment) + 1;
}

bool backing_store_fit(struct backing_store *store, const struct viewport *viewport, size_t *room) {
    int64_t columns = segments_along(viewport, viewport->w, CHUNK_SIZE);
    int64_t rows = segments_along(viewport, viewport->h, BAND_ROWS);
    if (columns <= store->columns && rows <= store->rows)
        return true;
    /* A view that is zooming out would otherwise outgrow it in every frame. */
    if (store->rows)
        rows += rows / 4;
    backing_store_finish(store);
    size_t bytes = bytes_for(columns, rows);
    uint64_t *hashes = bytes <= *room ? calloc(1, bytes) : NULL;
    if (!hashes)
        return false;
    *room -= bytes;
    char *rest = (char *)(hashes + columns * rows * SEGMENT_SQUARES);
    *store = (struct backing_store){
        columns, rows, (uint32_t *)(rest + -(uintptr_t)rest % CHUNK_ALIGNMENT), hashes, room};
    return true;
}

void backing_store_finish(struct backing_store *store) {
    if (store->room)
        *store->room += bytes_for(store->columns, store->rows);
    free(store->hashes);
    *store = (struct backing_store){0};
}

static int64_t wrapped(int64_t index, int64_t count) {
    return index - floor_div(index, count) * count;
}

struct stored_segment backing_store_segment(const struct backing_store *store, int64_t x,
                                            int64_t y) {
    int64_t column = wrapped(floor_div(x, CHUNK_SIZE), store->columns);
    int64_t row = wrapped(floor_div(y, BAND_ROWS), store->rows);
    return (struct stored_segment){store->pixels + (column * store->rows + row) * SEGMENT_PIXELS,
                                   store->hashes +
                                       (row * store->columns + column) * SEGMENT_SQUARES};
}

/* What all the squares of a segment have in common. It is never 0, which a new segment has. */
static uint64_t hash_ground(const struct composition *composition, uint32_t background,
                            struct box segment) {
    struct box range = composition->range;
    int64_t cx = floor_div(segment.x0, CHUNK_SIZE), cy = floor_div(segment.y0, CHUNK_SIZE);
    const int64_t parts[] = {
        (int64_t)composition->chunk_stamps[(cy - range.y0) * (range.x1 - range.x0) + cx - range.x0],
        segment.x0,
        segment.y0,
        composition->smooth,
        composition->in_halves,
        background};
    return XXH3_64bits(parts, sizeof parts) | 1;
}

/* Folds in the sprites that reach a box, which lies in one bin. A square is 2^shift wide, and
 * `hashes` has those from the box's left edge on. */
static void hash_sprites(uint64_t *hashes, const struct sprite_bins *bins, struct box box,
                         int shift) {
    struct sprite_span near = sprite_bins_at(bins, box.x0, box.y0);
    for (size_t i = 0; i < near.count; i++) {
        struct box part = box_intersection(near.items[i]->box, box);
        uint64_t hash = near.items[i]->hash;
        if (box_is_empty(part))
            continue;
        for (int64_t x = (part.x0 - box.x0) >> shift; x <= (part.x1 - 1 - box.x0) >> shift; x++)
            hashes[x] = hash_in_order(hashes[x], hash);
    }
}

uint32_t stored_segment_renew(struct stored_segment segment, const struct composition *composition,
                              uint32_t background, struct box part) {
    int64_t left = part.x0 & -CHUNK_SIZE, top = part.y0 & -BAND_ROWS;
    struct box box = {left, top, left + CHUNK_SIZE, top + BAND_ROWS};
    uint64_t hashes[SEGMENT_SQUARES], ground = hash_ground(composition, background, box);
    for (size_t i = 0; i < SEGMENT_SQUARES; i++)
        hashes[i] = ground;
    hash_sprites(hashes, &composition->tinted_cells, box, BAND_SHIFT);
    /* When sprites are placed in half pixels, a segment spans two bins. */
    int halves = composition->in_halves;
    for (int64_t i = 0; i <= halves; i++) {
        int64_t x = left * (1 + halves) + i * CHUNK_SIZE;
        hash_sprites(hashes + i * SEGMENT_SQUARES / 2, &composition->sprites,
                     (struct box){x, box.y0 * (1 + halves), x + CHUNK_SIZE, box.y1 * (1 + halves)},
                     BAND_SHIFT + halves);
    }

    uint32_t stale = 0;
    for (int64_t i = (part.x0 - left) / BAND_ROWS; i * BAND_ROWS < part.x1 - left; i++) {
        stale |= (uint32_t)(segment.hashes[i] != hashes[i]) << i;
        segment.hashes[i] = hashes[i];
    }
    return stale;
}
