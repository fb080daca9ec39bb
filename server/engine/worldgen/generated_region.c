#include "engine/worldgen/generated_region.h"

#include "engine/worldgen/rotated_grid.h"
#include "geometry/grid.h"

struct block_search {
    const struct map *map;
    struct extent area;
    block_visitor *found;
    void *context;
    bool stopped;
    uint64_t culled;
};

/* All that a block can cover if its ground lies from `low` to `high` pixels up. */
static struct extent block_reach(const struct map *map, int64_t bx, int64_t by, int64_t low,
                                 int64_t high) {
    enum { HALF_W = BLOCK_SIZE * ROTATED_STEP_X, HALF_H = BLOCK_SIZE * ROTATED_STEP_Y };
    static const int corners[4][2] = {{0, 0}, {1, 1}, {0, 2}, {-1, 1}};
    struct extent total = {0};
    for (int i = 0; i < 4; i++) {
        int64_t x = (bx - by + corners[i][0]) * HALF_W, y = (bx + by + corners[i][1]) * HALF_H;
        struct extent post =
            extent_of_box(map->def->grid, (struct box){x - 1, y - high - world_of(map)->rise - 1,
                                                       x + 1, y - low + world_of(map)->sink + 1});
        extent_add(&total, &post);
    }
    total.box.x0++;
    total.box.x1--;
    return total;
}

static bool meets(const struct block_search *search, int32_t bx, int32_t by, int32_t low,
                  int32_t high) {
    struct extent reach =
        block_reach(search->map, bx, by, low >> HEIGHT_SHIFT, high >> HEIGHT_SHIFT);
    return extent_meets(&reach, &search->area);
}

static bool can_touch(struct block_search *search, int32_t bx, int32_t by) {
    const struct generator *generator = &world_of(search->map)->generators[0];
    int32_t relief = generator->relief;
    if (!meets(search, bx, by, 0, relief))
        return false;
    if (meets(search, bx, by, 0, 0) && meets(search, bx, by, relief, relief))
        return true; /* no verdict could rule it out */
    struct verdict verdict = verdict_on(generator, block_diamond(bx, by));
    bool touches = meets(search, bx, by, verdict.low, verdict.high);
    search->culled += !touches;
    return touches;
}

static bool report_edited(const struct node *node, void *context) {
    struct block_search *search = context;
    if (!search->stopped && node->level == 0)
        search->stopped = !search->found(node->bx, node->by, search->context);
    return !search->stopped;
}

static void report_generated(struct block_search *search, int64_t bx, int64_t by) {
    enum { FIRST = -GRID_LIMIT / BLOCK_SIZE, LAST = GRID_LIMIT / BLOCK_SIZE };
    if (min64(bx, by) >= FIRST && max64(bx, by) <= LAST &&
        !block_tree_find(&search->map->trees[0], (int32_t)bx, (int32_t)by) &&
        can_touch(search, (int32_t)bx, (int32_t)by))
        search->stopped = !search->found((int32_t)bx, (int32_t)by, search->context);
}

void world_blocks(const struct map *map, struct box box, block_visitor *found, void *context) {
    if (box_is_empty(box))
        return;
    const struct world *world = world_of(map);
    struct block_search search = {map, extent_of_box(map->def->grid, box), found, context, false,
                                  0};
    block_tree_visit(&map->trees[0], &search.area, report_edited, &search);

    struct box rotated = ground_showing_in(
        box, 0, -world->sink, (world->generators[0].relief >> HEIGHT_SHIFT) + world->rise);
    int64_t left = rotated.x0 >> BLOCK_SHIFT, right = (rotated.x1 >> BLOCK_SHIFT) + 1;
    for (int64_t sum = (rotated.y0 >> BLOCK_SHIFT) - 1; sum <= rotated.y1 >> BLOCK_SHIFT; sum++)
        for (int64_t bx = (sum + left + 1) >> 1; !search.stopped && bx <= (sum + right) >> 1; bx++)
            report_generated(&search, bx, sum - bx);
    block_cache_count(world->cache, BLOCKS_CULLED, search.culled);
}

struct region_copy {
    const struct map *map;
    struct map *region;
    bool ok;
};

static bool add_to_region(int32_t bx, int32_t by, void *context) {
    struct region_copy *copy = context;
    const struct block *edited = block_tree_find(&copy->map->trees[0], bx, by);
    struct block *block = edited ? block_ref(edited) : world_block(copy->map, bx, by);
    copy->ok = block && block_tree_graft(&copy->region->trees[0], block);
    block_unref(block);
    return copy->ok;
}

struct map *generated_region_create(const struct map *map, struct box box, struct fault *fault) {
    struct region_copy copy = {map, map_create(map_def_ref(map->def), fault), true};
    if (!copy.region)
        return NULL;
    world_blocks(map, box, add_to_region, &copy);
    if (!copy.ok) {
        map_unref(copy.region);
        fail_no_memory(fault);
        return NULL;
    }
    map_seal(copy.region);
    return copy.region;
}
