#include "engine/cache/dirty_cells.h"

static int64_t cell_size(const struct dirty_cells *dirty) {
    return (int64_t)(CHUNK_SIZE / DIRTY_SIDE) << dirty->key.level;
}

/* The bits from `first` up to `end`, which is greater. */
static uint64_t span(int64_t first, int64_t end) {
    return UINT64_MAX >> (DIRTY_SIDE - (end - first)) << first;
}

void dirty_cells_mark(struct dirty_cells *dirty, struct box box) {
    struct box chunk = chunk_box(dirty->key);
    box = box_moved(box_intersection(box, chunk), -chunk.x0, -chunk.y0);
    if (box_is_empty(box))
        return;
    int64_t size = cell_size(dirty);
    for (int64_t y = box.y0 / size; y < ceil_div(box.y1, size); y++)
        dirty->rows[y] |= span(box.x0 / size, ceil_div(box.x1, size));
}

unsigned dirty_cells_count(const struct dirty_cells *dirty) {
    unsigned count = 0;
    for (int y = 0; y < DIRTY_SIDE; y++)
        count += (unsigned)__builtin_popcountll(dirty->rows[y]);
    return count;
}

struct box dirty_cells_take(struct dirty_cells *dirty, int64_t side) {
    int64_t size = cell_size(dirty), most = max64(side / size, 1), top = 0;
    while (top < DIRTY_SIDE && !dirty->rows[top])
        top++;
    if (top == DIRTY_SIDE)
        return (struct box){0};

    int64_t left = __builtin_ctzll(dirty->rows[top]), right = left + 1, bottom = top;
    while (right < min64(left + most, DIRTY_SIDE) && dirty->rows[top] >> right & 1)
        right++;
    uint64_t bits = span(left, right);
    while (bottom < min64(top + most, DIRTY_SIDE) && (dirty->rows[bottom] & bits) == bits)
        dirty->rows[bottom++] &= ~bits;

    struct box chunk = chunk_box(dirty->key);
    return box_moved((struct box){left * size, top * size, right * size, bottom * size}, chunk.x0,
                     chunk.y0);
}
