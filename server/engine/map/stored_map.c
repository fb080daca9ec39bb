/* The map_ops of a stored map, which has all of its cells in its block trees. */
#include "engine/map/content_hash.h"
#include "engine/map/placement.h"

static void no_source(void *source) {
    (void)source;
}

static uint32_t empty_cell(const struct map *map, int32_t x, int32_t y) {
    (void)map, (void)x, (void)y;
    return 0;
}

static int16_t flat_height(const struct map *map, int32_t x, int32_t y) {
    (void)map, (void)x, (void)y;
    return 0;
}

static struct block *no_block(const struct map *map, int32_t bx, int32_t by) {
    (void)map, (void)bx, (void)by;
    return NULL;
}

static bool nothing_to_prepare(struct map *draft, int32_t bx, int32_t by, struct fault *fault) {
    (void)draft, (void)bx, (void)by, (void)fault;
    return true;
}

static bool no_height_range(const struct map *map, int32_t *lowest, int32_t *highest) {
    (void)map;
    *lowest = *highest = 0;
    return false;
}

static struct box decals_box(const struct map *map, size_t index) {
    const struct layer *layer = &map->def->layers[index];
    struct box box = decal_index_bounds(map_objects(map, index)->index);
    return layer->repeat_w || layer->repeat_h ? box_intersection(box, map->def->canvas) : box;
}

static struct box find_bounds(const struct map *map, const struct draw_params *params) {
    struct box bounds = {0};
    for (size_t i = 0; i < map->def->layer_count; i++) {
        if (!layer_set_has(&params->layers, i))
            continue;
        if (map->trees[i].root)
            bounds = box_union(bounds, map->trees[i].root->summary.extent.box);
        bounds = box_union(bounds, decals_box(map, i));
    }
    return box_is_empty(bounds) ? (struct box){0} : bounds;
}

struct stored_search {
    const struct map *map;
    const struct draw_params *params;
    struct extent area;
    size_t layer;
    block_visitor *found;
    void *context;
    bool stopped;
};

static bool found_in_lower_layer(const struct stored_search *search, const struct node *node) {
    for (size_t layer = 0; layer < search->layer; layer++) {
        const struct block *block = block_tree_find(&search->map->trees[layer], node->bx, node->by);
        if (block && layer_set_has(&search->params->layers, layer) &&
            extent_meets(&block->node.summary.extent, &search->area))
            return true;
    }
    return false;
}

static bool report_block(const struct node *node, void *context) {
    struct stored_search *search = context;
    if (!search->stopped && node->level == 0 && !found_in_lower_layer(search, node))
        search->stopped = !search->found(node->bx, node->by, search->context);
    return !search->stopped;
}

static void find_blocks(const struct map *map, const struct draw_params *params, struct box box,
                        block_visitor *found, void *context) {
    struct stored_search search = {.map = map,
                                   .params = params,
                                   .area = extent_of_box(map->def->grid, box),
                                   .found = found,
                                   .context = context};
    for (; search.layer < map->def->layer_count; search.layer++)
        if (layer_set_has(&params->layers, search.layer))
            block_tree_visit(&map->trees[search.layer], &search.area, report_block, &search);
}

static struct content_hash chunk_hash(const struct map *map, const struct draw_params *params,
                                      struct box chunk, int level) {
    (void)level;
    return content_hash_of_box(map, params, chunk);
}

static struct box change_reach(struct box changed, int level) {
    (void)level;
    return changed;
}

static bool no_overview(const struct map *map, const struct draw_params *params, struct box chunk,
                        int level, struct box wanted, uint32_t *scratch, uint32_t *pixels) {
    (void)map, (void)params, (void)chunk, (void)level, (void)wanted, (void)scratch, (void)pixels;
    return false;
}

static struct map *whole_map(const struct map *map, const struct draw_params *params,
                             struct box box, struct fault *fault) {
    (void)params, (void)box, (void)fault;
    return map_ref((struct map *)map);
}

const struct map_ops stored_map_ops = {
    .overview_level = INT32_MAX,
    .ref_source = no_source,
    .unref_source = no_source,
    .cell = empty_cell,
    .height = flat_height,
    .block = no_block,
    .prepare_edit = nothing_to_prepare,
    .height_range = no_height_range,
    .bounds = find_bounds,
    .find_blocks = find_blocks,
    .chunk_hash = chunk_hash,
    .change_reach = change_reach,
    .paint_overview = no_overview,
    .stored_region = whole_map,
};
