#include "engine/map/content_hash.h"

#include "engine/map/layer_walk.h"

struct layer_hasher {
    struct cell_layout layout;
    struct box box;
    struct content_hash hash;
};

static bool add_node(const struct node *node, void *context) {
    struct layer_hasher *hasher = context;
    if (box_encloses(hasher->box, node->summary.extent.box)) {
        content_hash_add(&hasher->hash, &node->summary.hash);
        return false;
    }
    for (int32_t i = 0; node->level == 0 && i < BLOCK_CELLS; i++) {
        struct placed_art placed;
        if (!place_cell(&hasher->layout, (const struct block *)node,
                        node->bx * BLOCK_SIZE + i % BLOCK_SIZE,
                        node->by * BLOCK_SIZE + i / BLOCK_SIZE, &placed))
            continue;
        /* The sum of a node that lies wholly in the box includes slopes that face away and paint
         * nothing, so they must count here too. */
        if (placed_has_ink_in(&hasher->layout, &placed, hasher->box) ||
            (placed.sloped &&
             box_encloses(hasher->box, placed_extent(&hasher->layout, &placed).box))) {
            struct content_hash hash = placed_hash(&placed);
            content_hash_add(&hasher->hash, &hash);
        }
    }
    return true;
}

static void add_decal(const struct placed_art *placed, void *context) {
    struct layer_hasher *hasher = context;
    if (!placed_has_ink_in(&hasher->layout, placed, hasher->box))
        return;
    /* A cell's place implies its order. A decal's does not, so the count so far goes in too. */
    struct content_hash hash = placed_hash(placed);
    hash.sum = hash_with(hash_with(hash.sum, (uint64_t)placed->x),
                         hasher->hash.count << 8 | placed->opacity);
    content_hash_add(&hasher->hash, &hash);
}

static struct content_hash hash_layer(const struct map *map, const struct draw_params *params,
                                      size_t layer, struct box box) {
    struct layer_hasher hasher = {.layout = cell_layout_of(map->def, layer), .box = box};
    if (map->def->layers[layer].kind == LAYER_TILES) {
        struct extent area = extent_of_box(map->def->grid, box);
        block_tree_visit(&map->trees[layer], &area, add_node, &hasher);
    } else {
        struct layer_walk walk = layer_walk_prepare(map, layer, box);
        layer_walk_forward(&walk, add_decal, &hasher);
    }
    hasher.hash.sum = hash_with(hash_with(hasher.hash.sum, (uint64_t)hasher.layout.bias_x),
                                layer_tint(params, map->def, layer));
    return hasher.hash;
}

struct content_hash content_hash_of_box(const struct map *map, const struct draw_params *params,
                                        struct box box) {
    const struct map_def *def = map->def;
    struct content_hash total = {
        .sum = hash_with((uint32_t)def->grid.tile_w, (uint32_t)def->grid.tile_h)};
    for (size_t layer = 0; layer < def->layer_count; layer++) {
        if (!layer_is_baked(params, def, layer))
            continue;
        struct content_hash hash = hash_layer(map, params, layer, box);
        if (hash.count)
            total = (struct content_hash){hash_with(total.sum, hash.sum),
                                          total.clocks | hash.clocks, total.count + hash.count};
    }
    return total;
}

uint64_t hash_of_animation_frames(const struct map_def *def, uint64_t clocks, int64_t time_ms) {
    uint64_t sum = 0;
    for (const struct animation_clock *clock = def->tileset.clocks; clocks && clock;
         clock = clock->next)
        if (clocks & clock->bit)
            sum += hash_with(clock->hash, animation_clock_frame(clock, time_ms));
    return sum;
}

void find_blocks_in_box(const struct map *map, const struct draw_params *params, struct box box,
                        block_visitor *found, void *context) {
    map->ops->find_blocks(map, params, box, found, context);
}
