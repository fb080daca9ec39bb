/* Boxes packed for one straight pass. They are rounded to floats, so a query may find keys that
 * just miss it, but never overlooks one that meets it. A zeroed scan is empty. */
#pragma once

#include "geometry/box.h"

#include <stddef.h>

#define SCAN_NO_SLOT UINT32_MAX

enum { SCAN_LANES = 8 };

/* Laid out for vector instructions. A lane without a key has an infinite x0. */
struct scan_block {
    float x0[SCAN_LANES], x1[SCAN_LANES], y0[SCAN_LANES], y1[SCAN_LANES];
};

struct box_scan {
    struct scan_block *blocks;
    uint32_t *keys;  /* by slot */
    uint32_t *slots; /* by key, for keys below `known` */
    size_t count, known, capacity;
};

void box_scan_finish(struct box_scan *scan);

/* Makes room for every key below `keys`. */
bool box_scan_reserve(struct box_scan *scan, size_t keys);

size_t box_scan_bytes(const struct box_scan *scan);

static inline bool box_scan_contains(const struct box_scan *scan, uint32_t key) {
    return key < scan->known && scan->slots[key] != SCAN_NO_SLOT;
}

/* The key must have been reserved, and must not be in the scan. */
void box_scan_add(struct box_scan *scan, uint32_t key, const struct box *bounds);

/* The key must be in the scan. */
static inline void box_scan_move(struct box_scan *scan, uint32_t key, const struct box *bounds) {
    struct scan_block *block = &scan->blocks[scan->slots[key] / SCAN_LANES];
    size_t lane = scan->slots[key] % SCAN_LANES;
    block->x0[lane] = (float)bounds->x0;
    block->x1[lane] = (float)bounds->x1;
    block->y0[lane] = (float)bounds->y0;
    block->y1[lane] = (float)bounds->y1;
}

/* The key must be in the scan. The last key takes its slot. */
void box_scan_remove(struct box_scan *scan, uint32_t key);

/* `found` has room for one more than the keys held. Returns how many it got. */
size_t box_scan_query(const struct box_scan *scan, struct box box, uint32_t *found);
