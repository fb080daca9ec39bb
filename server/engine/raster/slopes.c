#include "engine/raster/slopes.h"

struct slope_job {
    const struct painter *painter;
    const struct cell_layout *layout;
    int64_t left, top;
};

/* One tile, with the top left corner of its box on the target. */
struct slope {
    const struct slope_job *job;
    struct facet facet;
    int32_t elevation;
    int64_t x, y;
};

enum part { PART_TOP, PART_SIDE };

/* Fills one part of the tile's columns [first, end). */
static void fill_part(const struct slope *slope, enum part part, int32_t first, int32_t end,
                      uint32_t fill, uint32_t ends) {
    const struct painter *painter = slope->job->painter;
    struct box clip = painter->clip;
    int64_t x0 = max64(slope->x + first, clip.x0), x1 = min64(slope->x + end, clip.x1);
    for (int64_t vector = x0 & -VECTOR_PIXELS; vector < x1; vector += VECTOR_PIXELS) {
        struct columns columns = {0};
        int64_t highest = clip.y1, lowest = clip.y0;
        for (int64_t x = max64(vector, x0); x < min64(vector + VECTOR_PIXELS, x1); x++) {
            struct ground_column column = ground_column(slope->job->layout->grid, slope->facet,
                                                        slope->elevation, (int32_t)(x - slope->x));
            struct stripe stripe = part == PART_TOP ? column.top : column.side;
            columns.y0[x - vector] = (int32_t)(slope->y + stripe.y0);
            columns.y1[x - vector] = (int32_t)(slope->y + stripe.y1);
            highest = min64(highest, slope->y + stripe.y0);
            lowest = max64(lowest, slope->y + stripe.y1);
        }
        painter->kernels->fill_columns(painter->target + vector, &columns,
                                       (int32_t)max64(highest, clip.y0),
                                       (int32_t)min64(lowest, clip.y1), fill, ends);
    }
}

static void paint_tile(const struct slope_job *job, const struct placed_art *placed,
                       bool backdrop) {
    struct box reach = box_moved(placed_extent(job->layout, placed).box, -job->left, -job->top);
    if (!box_meets(reach, job->painter->clip))
        return;
    isobake_grid grid = job->layout->grid;
    const struct tile *tile = tileset_find(job->layout->tileset, placed->cell);
    struct palette_colors colors = palette_colors(grid, tile, placed->facet);
    struct slope slope = {job, placed->facet, tile->elevation, placed->x - job->left,
                          placed->y - grid.tile_h - job->top};
    if (backdrop || tile->elevation > 0) {
        int32_t half = grid.tile_w / 2;
        fill_part(&slope, PART_SIDE, 0, half, colors.sides[0], colors.sides[0]);
        fill_part(&slope, PART_SIDE, half, grid.tile_w, colors.sides[1], colors.sides[1]);
    }
    if (!backdrop)
        fill_part(&slope, PART_TOP, 0, grid.tile_w, colors.top, colors.outline);
}

static void paint_backdrop(const struct placed_art *placed, void *job) {
    paint_tile(job, placed, true);
}

static void paint_surface(const struct placed_art *placed, void *job) {
    paint_tile(job, placed, false);
}

void slopes_paint(struct painter *painter, const struct layer_walk *walk, int64_t left,
                  int64_t top) {
    struct slope_job job = {painter, &walk->layout, left, top};
    painter_complete(painter, DESTINATION_CACHED);
    layer_walk_backdrops(walk, paint_backdrop, &job);
    layer_walk_forward(walk, paint_surface, &job);
}
