#include "engine/raster/backing_store.h"

#include "base/hash.h"

#include <stdlib.h>
#include <xxhash.h>

_Static_assert(TILE_SQUARES == 32, "a tile's squares are the bits of a uint32_t");

enum { TILE_PIXELS = BAND_ROWS * CHUNK_SIZE };

static size_t bytes_for(int64_t columns, int64_t rows) {
    return (size_t)(columns * rows) *
               (TILE_PIXELS * sizeof(uint32_t) + TILE_SQUARES * sizeof(uint64_t)) +
           CHUNK_ALIGNMENT;
}

/* The most tiles that a side of the screen can meet, with what scaling reads past its ends. Two
 * tiles of one band must never share a place. */
static int64_t tiles_along(const struct viewport *viewport, int32_t length, int64_t tile) {
    double pixels = length / (viewport->zoom * (1 << viewport->level));
    return ceil_div((int64_t)pixels + 8, tile) + 1;
}

bool backing_store_fit(struct backing_store *store, const struct viewport *viewport, size_t *room) {
    int64_t columns = tiles_along(viewport, viewport->w, CHUNK_SIZE);
    int64_t rows = tiles_along(viewport, viewport->h, BAND_ROWS);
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
    char *rest = (char *)(hashes + columns * rows * TILE_SQUARES);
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

struct stored_tile backing_store_tile(const struct backing_store *store, int64_t x, int64_t y) {
    int64_t column = wrapped(floor_div(x, CHUNK_SIZE), store->columns);
    int64_t row = wrapped(floor_div(y, BAND_ROWS), store->rows);
    return (struct stored_tile){store->pixels + (column * store->rows + row) * TILE_PIXELS,
                                store->hashes + (row * store->columns + column) * TILE_SQUARES};
}

/* What all the squares of a tile have in common. It is never 0, which a new tile has. */
static uint64_t hash_ground(const struct composition *composition, uint32_t background,
                            struct box tile) {
    struct box range = composition->range;
    int64_t cx = floor_div(tile.x0, CHUNK_SIZE), cy = floor_div(tile.y0, CHUNK_SIZE);
    const int64_t parts[] = {
        (int64_t)composition->chunk_stamps[(cy - range.y0) * (range.x1 - range.x0) + cx - range.x0],
        tile.x0,
        tile.y0,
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

uint32_t stored_tile_renew(struct stored_tile tile, const struct composition *composition,
                           uint32_t background, struct box part) {
    int64_t left = part.x0 & -CHUNK_SIZE, top = part.y0 & -BAND_ROWS;
    struct box box = {left, top, left + CHUNK_SIZE, top + BAND_ROWS};
    uint64_t hashes[TILE_SQUARES], ground = hash_ground(composition, background, box);
    for (size_t i = 0; i < TILE_SQUARES; i++)
        hashes[i] = ground;
    hash_sprites(hashes, &composition->tinted_cells, box, BAND_SHIFT);
    /* In halves, a tile lies on two bins. */
    int halves = composition->in_halves;
    for (int64_t i = 0; i <= halves; i++) {
        int64_t x = left * (1 + halves) + i * CHUNK_SIZE;
        hash_sprites(hashes + i * TILE_SQUARES / 2, &composition->sprites,
                     (struct box){x, box.y0 * (1 + halves), x + CHUNK_SIZE, box.y1 * (1 + halves)},
                     BAND_SHIFT + halves);
    }

    uint32_t stale = 0;
    for (int64_t i = (part.x0 - left) / BAND_ROWS; i * BAND_ROWS < part.x1 - left; i++) {
        stale |= (uint32_t)(tile.hashes[i] != hashes[i]) << i;
        tile.hashes[i] = hashes[i];
    }
    return stale;
}
