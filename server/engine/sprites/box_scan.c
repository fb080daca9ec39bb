#include "engine/sprites/box_scan.h"

#include "engine/sprites/resize.h"

#include <math.h>

static size_t blocks_for(size_t keys) {
    return (keys + SCAN_LANES - 1) / SCAN_LANES;
}

void box_scan_finish(struct box_scan *scan) {
    free(scan->blocks);
    free(scan->keys);
    free(scan->slots);
    *scan = (struct box_scan){0};
}

bool box_scan_reserve(struct box_scan *scan, size_t keys) {
    if (keys <= scan->capacity)
        return true;
    size_t blocks = blocks_for(keys), capacity = blocks * SCAN_LANES;
    if (!RESIZE(scan->blocks, blocks) || !RESIZE(scan->keys, capacity) ||
        !RESIZE(scan->slots, capacity))
        return false;
    scan->capacity = capacity;
    return true;
}

size_t box_scan_bytes(const struct box_scan *scan) {
    return blocks_for(scan->capacity) * sizeof *scan->blocks +
           scan->capacity * (sizeof *scan->keys + sizeof *scan->slots);
}

void box_scan_add(struct box_scan *scan, uint32_t key, const struct box *bounds) {
    while (scan->known <= key)
        scan->slots[scan->known++] = SCAN_NO_SLOT;
    size_t slot = scan->count++;
    if (slot % SCAN_LANES == 0) {
        struct scan_block *block = &scan->blocks[slot / SCAN_LANES];
        for (size_t lane = 0; lane < SCAN_LANES; lane++) {
            block->x0[lane] = block->x1[lane] = block->y0[lane] = block->y1[lane] = INFINITY;
            scan->keys[slot + lane] = 0;
        }
    }
    scan->keys[slot] = key;
    scan->slots[key] = (uint32_t)slot;
    box_scan_move(scan, key, bounds);
}

void box_scan_remove(struct box_scan *scan, uint32_t key) {
    size_t slot = scan->slots[key], last = --scan->count;
    struct scan_block *to = &scan->blocks[slot / SCAN_LANES];
    struct scan_block *from = &scan->blocks[last / SCAN_LANES];
    to->x0[slot % SCAN_LANES] = from->x0[last % SCAN_LANES];
    to->x1[slot % SCAN_LANES] = from->x1[last % SCAN_LANES];
    to->y0[slot % SCAN_LANES] = from->y0[last % SCAN_LANES];
    to->y1[slot % SCAN_LANES] = from->y1[last % SCAN_LANES];
    from->x0[last % SCAN_LANES] = INFINITY;
    scan->keys[slot] = scan->keys[last];
    scan->slots[scan->keys[slot]] = (uint32_t)slot;
    scan->slots[key] = SCAN_NO_SLOT;
}

/* Rounding keeps order but can make two numbers equal, so edges that touch count as meeting. */
size_t box_scan_query(const struct box_scan *scan, struct box box, uint32_t *found) {
    float x0 = (float)box.x0, x1 = (float)box.x1, y0 = (float)box.y0, y1 = (float)box.y1;
    size_t count = 0;
    for (size_t i = 0, blocks = blocks_for(scan->count); i < blocks; i++) {
        const struct scan_block *block = &scan->blocks[i];
        uint32_t meets[SCAN_LANES], any = 0;
        for (size_t lane = 0; lane < SCAN_LANES; lane++) {
            meets[lane] = (block->x0[lane] <= x1) & (block->x1[lane] >= x0) &
                          (block->y0[lane] <= y1) & (block->y1[lane] >= y0);
            any |= meets[lane];
        }
        if (!any)
            continue;
        for (size_t lane = 0; lane < SCAN_LANES; lane++) {
            found[count] = scan->keys[i * SCAN_LANES + lane];
            count += meets[lane];
        }
    }
    return count;
}
