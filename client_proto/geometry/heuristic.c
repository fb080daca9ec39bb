/* One road tile would make a search treat a whole meadow as road, and flood it. So the estimate is
 * the cheapest way over a simpler map, which has no walls, the usual cost everywhere, and a few
 * boxes around the cheaper tiles within which walking is free. */
#include "geometry/heuristic.h"

#include "geometry/floors.h"

#include <stdlib.h>

enum {
    LONG_WAY = 128, /* in tiles; a shorter search is quick even if it floods */
    SAMPLES = 31,
    MAX_BLOCKS_READ = 1 << 16,
};

void heuristic_init(struct heuristic *heuristic, const isobake_terrain *terrain, isobake_tile goal,
                    bool four_directions) {
    heuristic->goal = box_of_tile(goal);
    heuristic->diagonal_cost = four_directions ? 2 * STRAIGHT_COST : DIAGONAL_COST;
    heuristic->least_cost = terrain->source.least_cost;
    heuristic->usual_cost = 0;
    heuristic->area_count = 0;
}

struct area_search {
    struct heuristic *heuristic;
    const isobake_terrain *terrain;
    bool has_floors;
    int64_t reads_left, finds_left; /* of blocks; beyond either, the estimate is not worth it */
};

/* That of the tile's cheapest floor, or 0 if none is open. */
static uint32_t cost_at(const struct area_search *search, int64_t x, int64_t y) {
    if (!search->has_floors)
        return terrain_ground(search->terrain, x, y).cost;
    struct stance stances[ISOBAKE_MAX_FLOORS];
    uint32_t least = 0;
    for (size_t i = terrain_stances(search->terrain, &(struct walker){0}, x, y, stances); i-- > 0;)
        least = lesser_cost(least, stances[i].cost);
    return least;
}

/* The lower quartile of the open tiles on the straight line, or 0. */
static int64_t usual_cost_between(const struct area_search *search, struct box from,
                                  struct box to) {
    uint32_t costs[SAMPLES] = {0};
    size_t count = 0;
    for (int64_t i = 1; i <= SAMPLES; i++) {
        uint32_t cost = cost_at(search, from.x0 + (to.x0 - from.x0) * i / (SAMPLES + 1),
                                from.y0 + (to.y0 - from.y0) * i / (SAMPLES + 1));
        if (!cost)
            continue;
        size_t at = count++;
        for (; at > 0 && costs[at - 1] > cost; at--)
            costs[at] = costs[at - 1];
        costs[at] = cost;
    }
    return costs[count / 4];
}

/* Joins the area to one that it touches, or to the nearest if there is no room for more. */
static void add_area(struct heuristic *heuristic, struct cheap_area area) {
    struct cheap_area *nearest = NULL;
    int64_t least = heuristic->area_count < MAX_CHEAP_AREAS ? 2 * STRAIGHT_COST + 1 : INT64_MAX;
    for (size_t i = 0; i < heuristic->area_count; i++) {
        int64_t distance = heuristic_distance(heuristic, area.tiles, heuristic->areas[i].tiles);
        if (distance < least) {
            least = distance;
            nearest = &heuristic->areas[i];
        }
    }
    if (!nearest) {
        heuristic->areas[heuristic->area_count++] = area;
        return;
    }
    nearest->tiles = box_union(nearest->tiles, area.tiles);
    nearest->least_cost = min64(nearest->least_cost, area.least_cost);
}

static bool read_block(int32_t bx, int32_t by, void *context) {
    struct area_search *search = context;
    struct cheap_area area = {.least_cost = ISOBAKE_MAX_COST};
    for (int i = 0; i < ISOBAKE_BLOCK_SIZE * ISOBAKE_BLOCK_SIZE; i++) {
        isobake_tile tile = {bx * ISOBAKE_BLOCK_SIZE + i % ISOBAKE_BLOCK_SIZE,
                             by * ISOBAKE_BLOCK_SIZE + i / ISOBAKE_BLOCK_SIZE};
        uint32_t cost = cost_at(search, tile.x, tile.y);
        if (cost && cost < search->heuristic->usual_cost) {
            area.tiles = box_union(area.tiles, box_of_tile(tile));
            area.least_cost = min64(area.least_cost, cost);
        }
    }
    if (!box_is_empty(area.tiles)) {
        add_area(search->heuristic, area);
        search->finds_left--;
    }
    return --search->reads_left > 0 && search->finds_left > 0;
}

/* From a box to the goal by way of an area. The step that enters the area pays its lower cost. */
static int64_t cost_through(const struct heuristic *heuristic, struct box from,
                            const struct cheap_area *area) {
    int64_t longest_step =
        heuristic->diagonal_cost == DIAGONAL_COST ? DIAGONAL_COST : STRAIGHT_COST;
    int64_t there = heuristic_distance(heuristic, from, area->tiles) * heuristic->usual_cost -
                    longest_step * (heuristic->usual_cost - area->least_cost);
    return max64(there, 0) + area->onwards;
}

static int64_t cost_from(const struct heuristic *heuristic, struct box from) {
    int64_t least = heuristic_distance(heuristic, from, heuristic->goal) * heuristic->usual_cost;
    for (size_t i = 0; i < heuristic->area_count; i++)
        least = min64(least, cost_through(heuristic, from, &heuristic->areas[i]));
    return least;
}

/* Dijkstra's method, from the goal backwards. The settled areas gather at the front. */
static void settle_areas(struct heuristic *heuristic) {
    struct cheap_area *areas = heuristic->areas;
    size_t count = heuristic->area_count;
    for (size_t i = 0; i < count; i++)
        areas[i].onwards =
            heuristic_distance(heuristic, areas[i].tiles, heuristic->goal) * heuristic->usual_cost;
    for (size_t settled = 0; settled < count; settled++) {
        size_t best = settled;
        for (size_t i = settled; i < count; i++)
            best = areas[i].onwards < areas[best].onwards ? i : best;
        struct cheap_area next = areas[best];
        areas[best] = areas[settled];
        areas[settled] = next;
        for (size_t i = settled + 1; i < count; i++)
            areas[i].onwards =
                min64(areas[i].onwards, cost_through(heuristic, areas[i].tiles, &next));
    }
}

void heuristic_sharpen(struct heuristic *heuristic, const isobake_terrain *terrain,
                       isobake_tile start, bool heights) {
    int64_t way =
        heuristic_distance(heuristic, box_of_tile(start), heuristic->goal) / STRAIGHT_COST;
    if (way < LONG_WAY || !terrain->find_cheap_blocks)
        return;
    int64_t blocks = min64(way / ISOBAKE_BLOCK_SIZE + 1, MAX_BLOCKS_READ);
    struct area_search search = {heuristic, terrain, heights && terrain->source.floors,
                                 min64(2 * blocks * blocks, MAX_BLOCKS_READ),
                                 4 * blocks + MAX_CHEAP_AREAS};
    int64_t usual = usual_cost_between(&search, box_of_tile(start), heuristic->goal);
    if (usual <= heuristic->least_cost)
        return;
    heuristic->usual_cost = usual;
    bool knows_all = terrain->find_cheap_blocks(terrain, (uint32_t)usual, read_block, &search);
    settle_areas(heuristic);
    if (!knows_all ||
        cost_from(heuristic, box_of_tile(start)) <= way * STRAIGHT_COST * heuristic->least_cost)
        heuristic->usual_cost = 0;
}

int64_t heuristic_by_areas(const struct heuristic *heuristic, isobake_tile tile) {
    struct box from = box_of_tile(tile);
    return max64(cost_from(heuristic, from),
                 heuristic_distance(heuristic, from, heuristic->goal) * heuristic->least_cost);
}
