#include "engine/map/content_hash.h"

#include "engine/map/layer_walk.h"
#include "engine/worldgen/generated_region.h"

struct layer_survey {
    struct placer placer;
    struct box box;
    struct digest digest;
};

static bool add_node(const struct node *node, void *context) {
    struct layer_survey *survey = context;
    if (box_encloses(survey->box, node->summary.extent.box)) {
        digest_add(&survey->digest, &node->summary.digest);
        return false;
    }
    for (int32_t i = 0; node->level == 0 && i < BLOCK_CELLS; i++) {
        struct placed placed;
        if (!place_cell(&survey->placer, (const struct block *)node,
                        node->bx * BLOCK_SIZE + i % BLOCK_SIZE,
                        node->by * BLOCK_SIZE + i / BLOCK_SIZE, &placed))
            continue;
        /* An enclosed node counts a slope that faces away and paints nothing, so this must too. */
        if (placed_has_ink_in(&survey->placer, &placed, survey->box) ||
            (placed.sloped &&
             box_encloses(survey->box, placed_extent(&survey->placer, &placed).box))) {
            struct digest digest = placed_digest(&placed);
            digest_add(&survey->digest, &digest);
        }
    }
    return true;
}

static void add_decal(const struct placed *placed, void *context) {
    struct layer_survey *survey = context;
    if (!placed_has_ink_in(&survey->placer, placed, survey->box))
        return;
    /* A cell's place implies its order. A decal's does not, so the count so far goes in too. */
    struct digest digest = placed_digest(placed);
    digest.sum = hash_with(hash_with(digest.sum, (uint64_t)placed->x),
                           survey->digest.count << 8 | placed->opacity);
    digest_add(&survey->digest, &digest);
}

static struct digest survey_layer(const struct map *map, size_t layer, struct box box) {
    struct layer_survey survey = {.placer = placer_of(map->plan, layer), .box = box};
    if (map->plan->layers[layer].kind == LAYER_TILES) {
        struct extent area = extent_of_box(map->plan->grid, box);
        tree_visit(&map->trees[layer], &area, add_node, &survey);
    } else {
        struct walk walk = walk_prepare(map, layer, box);
        walk_forward(&walk, add_decal, &survey);
    }
    survey.digest.sum = hash_with(hash_with(survey.digest.sum, (uint64_t)survey.placer.bias_x),
                                  map->plan->layers[layer].tint);
    return survey.digest;
}

struct digest survey_box(const struct map *map, const struct outlook *outlook, struct box box) {
    const struct plan *plan = map->plan;
    struct digest total = {.sum =
                               hash_with((uint32_t)plan->grid.tile_w, (uint32_t)plan->grid.tile_h)};
    for (size_t layer = 0; layer < plan->layer_count; layer++) {
        if (!outlook_bakes(outlook, plan, layer))
            continue;
        struct digest digest = survey_layer(map, layer, box);
        if (digest.count)
            total = (struct digest){hash_with(total.sum, digest.sum), total.clocks | digest.clocks,
                                    total.count + digest.count};
    }
    return total;
}

uint64_t survey_clocks(const struct plan *plan, uint64_t clocks, int64_t time_ms) {
    uint64_t sum = 0;
    for (const struct clock *clock = plan->tileset.clocks; clocks && clock; clock = clock->next)
        if (clocks & clock->bit)
            sum += hash_with(clock->hash, clock_frame(clock, time_ms));
    return sum;
}

struct block_search {
    const struct map *map;
    const struct outlook *outlook;
    struct extent area;
    size_t layer;
    bool (*found)(int32_t bx, int32_t by, void *context);
    void *context;
    bool stopped;
};

static bool found_in_lower_layer(const struct block_search *search, const struct node *node) {
    for (size_t layer = 0; layer < search->layer; layer++) {
        const struct block *block = tree_find(&search->map->trees[layer], node->bx, node->by);
        if (block && layer_set_has(&search->outlook->layers, layer) &&
            extent_meets(&block->node.summary.extent, &search->area))
            return true;
    }
    return false;
}

static bool report_block(const struct node *node, void *context) {
    struct block_search *search = context;
    if (!search->stopped && node->level == 0 && !found_in_lower_layer(search, node))
        search->stopped = !search->found(node->bx, node->by, search->context);
    return !search->stopped;
}

void survey_blocks(const struct map *map, const struct outlook *outlook, struct box box,
                   bool (*found)(int32_t bx, int32_t by, void *context), void *context) {
    if (map->world) {
        if (layer_set_has(&outlook->layers, 0))
            world_blocks(map, box, found, context);
        return;
    }
    struct block_search search = {.map = map,
                                  .outlook = outlook,
                                  .area = extent_of_box(map->plan->grid, box),
                                  .found = found,
                                  .context = context};
    for (; search.layer < map->plan->layer_count; search.layer++)
        if (layer_set_has(&outlook->layers, search.layer))
            tree_visit(&map->trees[search.layer], &search.area, report_block, &search);
}
