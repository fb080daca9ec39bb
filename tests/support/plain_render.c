#include "support/plain_render.h"

#include "engine/map/palette.h"
#include "engine/map/placement.h"
#include "support/testing.h"

#include <stdlib.h>

struct canvas {
    struct image image;
    struct box box;
};

static void blend_pixel(const struct canvas *canvas, int64_t x, int64_t y, uint32_t pixel) {
    if (!box_contains(canvas->box, x, y))
        return;
    uint32_t *under = &image_row(&canvas->image, y - canvas->box.y0)[x - canvas->box.x0];
    *under = pixel_over(pixel, *under);
}

static void draw_art(const struct canvas *canvas, const struct placed_art *placed,
                     const struct art *art, uint32_t tint) {
    struct box box = box_moved(art_box(art), placed->x, placed->y);
    struct box shown = box_intersection(box, canvas->box);
    for (int64_t y = shown.y0; y < shown.y1; y++) {
        for (int64_t x = shown.x0; x < shown.x1; x++) {
            uint32_t pixel = image_row(&art->image, y - box.y0)[x - box.x0];
            blend_pixel(canvas, x, y, tint == PIXEL_WHITE ? pixel : pixel_tint(pixel, tint));
        }
    }
}

static void draw_slope(const struct canvas *canvas, const struct map_def *def,
                       const struct placed_art *placed, bool backdrop) {
    const struct tile *tile = tileset_find(&def->tileset, placed->cell);
    struct palette_colors colors = palette_colors(def->grid, tile, placed->facet);
    int64_t top = placed->y - def->grid.tile_h;
    for (int32_t x = 0; x < def->grid.tile_w; x++) {
        if (placed->x + x < canvas->box.x0 || placed->x + x >= canvas->box.x1)
            continue;
        struct ground_column column = ground_column(def->grid, placed->facet, tile->elevation, x);
        for (int32_t y = column.side.y0; backdrop == (tile->elevation < 0) && y < column.side.y1;
             y++)
            blend_pixel(canvas, placed->x + x, top + y, colors.sides[x >= def->grid.tile_w / 2]);
        for (int32_t y = column.top.y0; !backdrop && y < column.top.y1; y++)
            blend_pixel(canvas, placed->x + x, top + y,
                        y == column.top.y0 || y == column.top.y1 - 1 ? colors.outline : colors.top);
    }
}

static void draw_row(const struct canvas *canvas, const struct map *map, size_t layer, int32_t sum,
                     bool backdrops) {
    struct box tiles = map_def_tile_bounds(map->def);
    struct cell_layout layout = cell_layout_of(map->def, layer);
    for (int32_t x = (int32_t)tiles.x0; x < tiles.x1; x++) {
        const struct block *block =
            block_tree_find(&map->trees[layer], x >> BLOCK_SHIFT, (sum - x) >> BLOCK_SHIFT);
        struct placed_art placed;
        if (!block || !place_cell(&layout, block, x, sum - x, &placed))
            continue;
        const struct art *art =
            backdrops ? placed.animation->backdrop : placed.animation->frames[0];
        if (placed.sloped)
            draw_slope(canvas, map->def, &placed, backdrops);
        else if (art)
            draw_art(canvas, &placed, art, map->def->layers[layer].tint);
    }
}

struct image plain_render(const struct map *map, struct box box) {
    struct canvas canvas = {.box = box};
    assert_true(image_init(&canvas.image, (int32_t)(box.x1 - box.x0), (int32_t)(box.y1 - box.y0)));
    struct box tiles = map_def_tile_bounds(map->def);
    int32_t first = (int32_t)(tiles.x0 + tiles.y0), last = (int32_t)(tiles.x1 + tiles.y1);
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        for (int32_t sum = last; sum >= first; sum--)
            draw_row(&canvas, map, layer, sum, true);
        for (int32_t sum = first; sum <= last; sum++)
            draw_row(&canvas, map, layer, sum, false);
    }
    return canvas.image;
}

void assert_same_picture(const struct image *actual, const struct image *expected) {
    assert_int_equal(actual->w, expected->w);
    assert_int_equal(actual->h, expected->h);
    for (int32_t y = 0; y < actual->h; y++) {
        const uint32_t *got = image_row(actual, y), *wanted = image_row(expected, y);
        if (!memcmp(got, wanted, (size_t)actual->w * sizeof *got))
            continue;
        for (int32_t x = 0; x < actual->w; x++)
            if (got[x] != wanted[x])
                fail_msg("pixel (%d, %d) is %08x, not %08x", x, y, got[x], wanted[x]);
    }
}

struct map *random_palette_map(struct random *random, int width, int height,
                               const struct palette *palette, int kinds, int relief) {
    size_t cells = (size_t)width * (size_t)height, corners = cells + (size_t)(width + height + 1);
    uint8_t *tiles = test_malloc(cells);
    int16_t *heights = test_malloc(corners * sizeof *heights);
    for (size_t i = 0; i < cells; i++)
        tiles[i] = (uint8_t)random_int(random, 0, kinds);
    /* Few distinct heights, so that some tiles come out level. */
    for (size_t i = 0; i < corners; i++)
        heights[i] =
            (int16_t)(random_int(random, 0, 2) ? relief / 3 : random_int(random, -relief, relief));
    struct fault fault;
    struct map *map = palette_map_create(
        &(struct palette_grid){{64, 32}, width, height, tiles, heights}, palette, &fault);
    assert_ok(map, fault);
    test_free(tiles);
    test_free(heights);
    return map;
}
