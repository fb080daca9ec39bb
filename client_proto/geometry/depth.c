#include <isobake/depth.h>

#include "geometry/depth_schedule.h"
#include "geometry/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_TILES 1e10

struct isobake_sorter {
    size_t count, capacity;
    bool sorted;
    bool oblong;      /* some footprint is not a square */
    bool has_heights; /* some box was added; until then `heights` is left untouched */
    bool raised;      /* some base is not 0 */

    /* One allocation, which starts at `footprints`. */
    struct box *footprints;
    struct z_range *heights;
    struct keyed *by_depth;
    void *scratch;
    uint32_t *order;
};

isobake_status isobake_sorter_create(size_t capacity, isobake_sorter **sorter) {
    *sorter = calloc(1, sizeof **sorter);
    isobake_status status = *sorter ? isobake_sorter_reserve(*sorter, capacity) : ISOBAKE_NO_MEMORY;
    if (status != ISOBAKE_OK) {
        free(*sorter);
        *sorter = NULL;
    }
    return status;
}

void isobake_sorter_destroy(isobake_sorter *sorter) {
    if (sorter)
        free(sorter->footprints);
    free(sorter);
}

isobake_status isobake_sorter_reserve(isobake_sorter *sorter, size_t capacity) {
    if (capacity <= sorter->capacity)
        return ISOBAKE_OK;
    if (capacity > ISOBAKE_SORTER_MAX_CAPACITY)
        return ISOBAKE_TOO_LARGE;
    size_t each =
        sizeof(struct box) + sizeof(struct z_range) + sizeof(struct keyed) + sizeof(uint32_t);
    size_t scratch_bytes = steps_scratch_bytes(capacity);
    if (scratch_bytes < strips_scratch_bytes(capacity))
        scratch_bytes = strips_scratch_bytes(capacity);
    if (scratch_bytes < heights_scratch_bytes(capacity))
        scratch_bytes = heights_scratch_bytes(capacity);
    if (capacity > (SIZE_MAX - scratch_bytes) / each)
        return ISOBAKE_NO_MEMORY;
    isobake_sorter grown = *sorter;
    grown.footprints = malloc(capacity * each + scratch_bytes);
    if (!grown.footprints)
        return ISOBAKE_NO_MEMORY;
    grown.capacity = capacity;
    grown.heights = (struct z_range *)(grown.footprints + capacity);
    grown.by_depth = (struct keyed *)(grown.heights + capacity);
    grown.scratch = grown.by_depth + capacity;
    grown.order = (uint32_t *)grown.scratch + scratch_bytes / sizeof(uint32_t);
    if (sorter->count) {
        memcpy(grown.footprints, sorter->footprints, sorter->count * sizeof *grown.footprints);
        if (sorter->has_heights)
            memcpy(grown.heights, sorter->heights, sorter->count * sizeof *grown.heights);
        memcpy(grown.order, sorter->order, sorter->count * sizeof *grown.order);
    }
    free(sorter->footprints);
    *sorter = grown;
    return ISOBAKE_OK;
}

size_t isobake_sorter_capacity(const isobake_sorter *sorter) {
    return sorter->capacity;
}

size_t isobake_sorter_count(const isobake_sorter *sorter) {
    return sorter->count;
}

void isobake_sorter_clear(isobake_sorter *sorter) {
    sorter->count = 0;
    sorter->sorted = sorter->oblong = sorter->has_heights = sorter->raised = false;
}

static bool is_span(double start, double length) {
    return fabs(start) <= MAX_TILES && length >= 0 && length <= MAX_TILES;
}

static struct z_range bare_footprint_heights(void) {
    return (struct z_range){0, to_units(2 * MAX_TILES)};
}

isobake_status isobake_sorter_add(isobake_sorter *sorter, double x, double y, double w, double d) {
    if (!is_span(x, w) || !is_span(y, d))
        return ISOBAKE_BAD_REQUEST;
    if (sorter->count == sorter->capacity)
        return ISOBAKE_TOO_LARGE;
    if (sorter->has_heights)
        sorter->heights[sorter->count] = bare_footprint_heights();
    struct box box = footprint_in_units(x, y, w, d);
    sorter->footprints[sorter->count++] = box;
    sorter->oblong |= is_oblong(box);
    sorter->sorted = false;
    return ISOBAKE_OK;
}

isobake_status isobake_sorter_add_box(isobake_sorter *sorter, isobake_grid grid, isobake_box box) {
    isobake_footprint under = box.footprint;
    isobake_status status = is_span(box.base, box.height)
                                ? isobake_sorter_add(sorter, under.x, under.y, under.w, under.d)
                                : ISOBAKE_BAD_REQUEST;
    if (status != ISOBAKE_OK)
        return status;
    for (size_t i = 0; !sorter->has_heights && i < sorter->count; i++)
        sorter->heights[i] = bare_footprint_heights();
    double per_pixel = 1.0 / grid_or_default(grid).tile_h;
    struct z_range z = {to_units(box.base * per_pixel),
                        to_units((box.base + box.height) * per_pixel)};
    sorter->heights[sorter->count - 1] = z;
    sorter->has_heights = true;
    sorter->raised |= z.base != 0;
    return ISOBAKE_OK;
}

/* Orders footprints of one depth from left to right, but by insertion within each group that is
 * joined by shared columns. */
static void settle_tie(const isobake_sorter *sorter, struct keyed *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        items[i].key = left_column(sorter->footprints[items[i].id]);
    keyed_sort(items, sorter->scratch, count);
    for (size_t start = 0, end = 1; end < count; start = end++) {
        int64_t right = right_column(sorter->footprints[items[start].id]);
        for (; end < count && right > items[end].key + COLUMN_SLACK; end++)
            right = max64(right, right_column(sorter->footprints[items[end].id]));
        if (end - start == 1)
            continue;
        for (size_t i = start; i < end; i++)
            items[i].key = items[i].id;
        keyed_sort(items + start, sorter->scratch, end - start);
    }
}

static void sort_by_depth(isobake_sorter *sorter) {
    struct keyed *items = sorter->by_depth;
    for (uint32_t id = 0; id < sorter->count; id++) {
        items[id] = (struct keyed){depth_of(sorter->footprints[id]), id};
    }
    keyed_sort(items, sorter->scratch, sorter->count);
    for (size_t start = 0, end = 1; end < sorter->count; start = end++) {
        while (end < sorter->count && items[end].key == items[start].key)
            end++;
        if (end - start > 1)
            settle_tie(sorter, items + start, end - start);
    }
}

void isobake_sorter_sort(isobake_sorter *sorter) {
    if (sorter->sorted)
        return;
    sorter->sorted = true;
    sort_by_depth(sorter);
    struct sort_job job = {(uint32_t)sorter->count, sorter->footprints, sorter->heights,
                           sorter->by_depth,        sorter->scratch,    sorter->order};
    if (!sorter->oblong) { /* A square only ever holds back squares of greater depth. */
        for (size_t i = 0; i < sorter->count; i++)
            sorter->order[i] = sorter->by_depth[i].id;
    } else if (!schedule_by_strips(&job)) {
        schedule_by_steps(&job);
    }
    if (sorter->raised)
        reorder_by_heights(&job);
}

isobake_status isobake_sorter_order(const isobake_sorter *sorter, const uint32_t **order,
                                    size_t *count) {
    *order = sorter->sorted ? sorter->order : NULL;
    *count = sorter->sorted ? sorter->count : 0;
    return sorter->sorted ? ISOBAKE_OK : ISOBAKE_STALE;
}
