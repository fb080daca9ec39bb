#include "engine/raster/sampler.h"

#include "engine/map/layer_walk.h"

#include <string.h>

struct sampling {
    struct sample_grid grid;
    const struct cell_layout *layout;
    int64_t time_ms;
};

int sampler_shift(isobake_grid grid, int level) {
    int shift = level - 2;
    while (shift >= ART_AVERAGE_SHIFT && (2 << shift > grid.tile_h || 4 << shift > grid.tile_w))
        shift--;
    return shift >= ART_AVERAGE_SHIFT ? shift : 0;
}

/* The samples that fall in a box of the world. */
static struct box samples_in(const struct sample_grid *grid, struct box box) {
    int shift = grid->shift;
    int64_t round_up = (INT64_C(1) << shift) - 1;
    box = box_moved(box, round_up - grid->x, round_up - grid->y);
    return box_intersection(
        (struct box){box.x0 >> shift, box.y0 >> shift, box.x1 >> shift, box.y1 >> shift},
        (struct box){0, 0, grid->samples->w, grid->samples->h});
}

void sampler_draw(const struct sample_grid *grid, const struct art *art, int64_t at_x, int64_t at_y,
                  uint32_t opacity) {
    struct box box = box_moved(art_box(art), at_x, at_y), in = samples_in(grid, box);
    uint32_t tint = pixel_scale(grid->tint, opacity);
    for (int64_t row = in.y0; row < in.y1; row++) {
        int64_t y = grid->y + (row << grid->shift) - box.y0;
        const uint32_t *pixels = image_row(&art->image, y);
        const uint32_t *averages = image_row(&art->averages, y >> ART_AVERAGE_SHIFT);
        uint32_t *out = image_row(grid->samples, row);
        for (int64_t column = in.x0; column < in.x1; column++) {
            int64_t x = grid->x + (column << grid->shift) - box.x0;
            uint32_t alpha = pixels[x] >> 24, color = averages[x >> ART_AVERAGE_SHIFT];
            if (alpha == 255 && tint == PIXEL_WHITE)
                out[column] = color;
            else if (alpha)
                out[column] = pixel_over(pixel_tint(pixel_scale(color, alpha), tint), out[column]);
        }
    }
}

/* Fills the rows of one column of samples that a stripe covers. */
static inline void sample_stripe(const struct sample_grid *grid, int64_t column, int64_t top,
                                 struct stripe stripe, uint32_t color) {
    const struct image *samples = grid->samples;
    int64_t origin = top - grid->y + (INT64_C(1) << grid->shift) - 1;
    int64_t end = min64((origin + stripe.y1) >> grid->shift, samples->h);
    for (int64_t row = max64((origin + stripe.y0) >> grid->shift, 0); row < end; row++)
        image_row(samples, row)[column] = color;
}

static void sample_slope(const struct sampling *sampling, const struct placed_art *placed,
                         bool backdrop) {
    isobake_grid grid = sampling->layout->grid;
    const struct tile *tile = tileset_find(sampling->layout->tileset, placed->cell);
    struct palette_colors colors = palette_colors(grid, tile, placed->facet);
    struct box in =
        samples_in(&sampling->grid, (struct box){placed->x, 0, placed->x + grid.tile_w, 0});
    int64_t top = placed->y - grid.tile_h;
    for (int64_t i = in.x0; i < in.x1; i++) {
        int64_t x = sampling->grid.x + (i << sampling->grid.shift);
        int32_t across = (int32_t)(x - placed->x);
        struct ground_column column = ground_column(grid, placed->facet, tile->elevation, across);
        if (backdrop || tile->elevation > 0)
            sample_stripe(&sampling->grid, i, top, column.side,
                          colors.sides[across >= grid.tile_w / 2]);
        if (!backdrop)
            sample_stripe(&sampling->grid, i, top, column.top, colors.top);
    }
}

static void sample_backdrop(const struct placed_art *placed, void *context) {
    const struct sampling *sampling = context;
    if (placed->sloped)
        sample_slope(sampling, placed, true);
    else
        sampler_draw(&sampling->grid, placed->animation->backdrop, placed->x, placed->y,
                     placed->opacity);
}

static void sample_surface(const struct placed_art *placed, void *context) {
    const struct sampling *sampling = context;
    if (placed->sloped)
        sample_slope(sampling, placed, false);
    else
        sampler_draw(&sampling->grid, tile_animation_art(placed->animation, sampling->time_ms),
                     placed->x, placed->y, placed->opacity);
}

struct sample_grid sampler_begin(const struct image *samples, struct box box, int shift) {
    for (int32_t y = 0; y < samples->h; y++)
        memset(image_row(samples, y), 0, (size_t)samples->w * sizeof(uint32_t));
    int64_t centre = INT64_C(1) << shift >> 1;
    return (struct sample_grid){samples, box.x0 + centre, box.y0 + centre, shift, PIXEL_WHITE};
}

void sampler_paint(const struct map *map, const struct draw_params *params, struct box box,
                   int shift, const struct image *samples) {
    struct sample_grid grid = sampler_begin(samples, box, shift);
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        if (!layer_is_baked(params, map->def, layer))
            continue;
        struct layer_walk walk = layer_walk_prepare(map, layer, box);
        grid.tint = layer_tint(params, map->def, layer);
        struct sampling sampling = {grid, &walk.layout, params->time_ms};
        layer_walk_backdrops(&walk, sample_backdrop, &sampling);
        layer_walk_forward(&walk, sample_surface, &sampling);
    }
}
