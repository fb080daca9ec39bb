#include "engine/raster/preview.h"

#include "engine/map/layer_walk.h"
#include "engine/raster/sampler.h"

/* Raise this with any change to a preview's pixels: clients keep stamps across upgrades. */
enum { PREVIEW_RULES = 2 };

enum { SAMPLES_IN_A_TILES_BOX = 8 };

uint64_t preview_hash(const struct map *map, const struct draw_params *params) {
    uint64_t hash = PREVIEW_RULES;
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        const struct node *root = map->trees[layer].root;
        if (!root || !layer_is_baked(params, map->def, layer))
            continue;
        struct cell_layout layout = cell_layout_of(map->def, layer);
        const uint64_t parts[] = {layer, root->summary.hash.sum,
                                  layer_tint(params, map->def, layer), (uint64_t)layout.bias_x,
                                  (uint64_t)layout.bias_y};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
            hash = hash_with(hash, parts[i]);
    }
    return hash;
}

/* One tile layer of the smaller map, whose cell (x, y) is the real one's (x, y) << skip. */
struct thinned_layer {
    const struct block_tree *tree;
    struct cell_layout layout;
    int skip;
    bool is_ground;   /* the lowest that is shown */
    struct box cells; /* ranges of x - y and x + y */
    struct sample_grid grid;
};

/* Ground that is laid in tiles of 2 by 2 cells fills one cell in four, and must not get holes. */
static uint32_t cell_near(const struct thinned_layer *layer, const struct block *block, int64_t x,
                          int64_t y) {
    uint32_t cell = block->cells[block_cell_index(x, y)];
    for (int i = 1; !cell && layer->is_ground && layer->skip && i < 4; i++)
        cell = block->cells[block_cell_index(x + i % 2, y + i / 2)];
    return cell;
}

static void paint_cells(const struct thinned_layer *layer, bool backdrops) {
    struct box cells = layer->cells;
    int64_t pitch = INT64_C(1) << layer->skip;
    for (int64_t sum = cells.y0; sum < cells.y1; sum++) {
        const struct block *block = NULL;
        for (int64_t x = (sum + cells.x0 + 1) >> 1; x < (sum + cells.x1 + 1) >> 1; x++) {
            int64_t real_x = x * pitch, real_y = (sum - x) * pitch;
            int32_t bx = (int32_t)(real_x >> BLOCK_SHIFT), by = (int32_t)(real_y >> BLOCK_SHIFT);
            if (!block || block->node.bx != bx || block->node.by != by)
                block = block_tree_find(layer->tree, bx, by);
            uint32_t cell = block ? cell_near(layer, block, real_x, real_y) : 0;
            if (!cell)
                continue;
            const struct tile_animation *animation = tileset_animation(layer->layout.tileset, cell);
            const struct art *art = backdrops ? animation->backdrop : animation->frames[0];
            if (art)
                sampler_draw(&layer->grid, art, anchor_x(&layer->layout, 2 * x - sum),
                             anchor_y(&layer->layout, sum), 255);
        }
    }
}

static void paint_tile_layer(const struct map *map, size_t index, bool is_ground, struct box box,
                             struct sample_grid grid) {
    isobake_grid tile = map->def->grid;
    struct thinned_layer layer = {&map->trees[index], cell_layout_of(map->def, index),
                                  .is_ground = is_ground, .grid = grid};
    while (layer.grid.shift > 0 && (int64_t)tile.tile_w * tile.tile_h <
                                       (int64_t)SAMPLES_IN_A_TILES_BOX << 2 * layer.grid.shift) {
        layer.skip++;
        layer.grid.shift--;
    }
    layer.grid.x >>= layer.skip;
    layer.grid.y >>= layer.skip;
    layer.layout.bias_x >>= layer.skip;
    layer.layout.bias_y >>= layer.skip;

    const struct summary *all = &layer.tree->root->summary;
    struct box reach = box_union(all->overhang, (struct box){0, -tile.tile_h, tile.tile_w, 0});
    layer.cells = cells_anchored_in(&layer.layout, (struct box){(box.x0 >> layer.skip) - reach.x1,
                                                                (box.y0 >> layer.skip) - reach.y1,
                                                                (box.x1 >> layer.skip) - reach.x0,
                                                                (box.y1 >> layer.skip) - reach.y0});
    if (all->features & NODE_HAS_BACKDROPS)
        paint_cells(&layer, true);
    paint_cells(&layer, false);
}

static void paint_decal(const struct placed_art *placed, void *grid) {
    sampler_draw(grid, placed->animation->frames[0], placed->x, placed->y, placed->opacity);
}

void preview_paint(const struct map *map, const struct draw_params *params, struct box box,
                   int shift, const struct image *samples) {
    struct sample_grid grid = sampler_begin(samples, box, shift);
    bool is_ground = true;
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        if (!layer_is_baked(params, map->def, layer))
            continue;
        grid.tint = layer_tint(params, map->def, layer);
        if (map->trees[layer].root) {
            paint_tile_layer(map, layer, is_ground, box, grid);
            is_ground = false;
        } else {
            struct layer_walk walk = layer_walk_prepare(map, layer, box);
            layer_walk_forward(&walk, paint_decal, &grid);
        }
    }
}
