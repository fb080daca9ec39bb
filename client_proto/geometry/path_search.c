/* A*. Of the tiles that promise the same total, the one nearest the goal goes first, which keeps a
 * search on open ground to a narrow band. Among those the first one reached wins. */
#include "base/sized_struct.h"
#include "geometry/heuristic.h"
#include "geometry/outcome.h"
#include "geometry/pathfinder.h"

#include <stdlib.h>

enum {
    RATIO_UNITS = 16,    /* `max_ratio` is rounded down to sixteenths */
    NEAREST_RADIUS = 64, /* how far around a blocked goal open tiles are looked for */
};

#define MAX_RANK ((INT64_C(1) << 36) - 1)

struct path_search {
    isobake_pathfinder *finder;
    const isobake_terrain *terrain;
    struct heuristic heuristic;
    uint64_t weight; /* of the heuristic, in RATIO_UNITS */

    isobake_tile goal;
    bool has_goal_z; /* else any floor of the goal will do */
    int32_t goal_z;
    /* Squared distances from the goal: the least of any open tile, and of any that was reached. */
    double least_possible, nearest;

    bool is_over;
    isobake_outcome outcome;
    isobake_status status;
};

/* Without heights, a tile has one floor. */
static size_t stances_at(const struct path_search *search, int64_t x, int64_t y,
                         struct stance stances[ISOBAKE_MAX_FLOORS]) {
    if (search->finder->options.heights)
        return terrain_stances(search->terrain, &search->finder->walker, x, y, stances);
    stances[0] = (struct stance){.cost = (uint16_t)terrain_ground(search->terrain, x, y).cost};
    return 1;
}

/* A tile's height in pixels counts as one tile. */
static double squared_distance(const struct path_search *search, int64_t x, int64_t y,
                               struct stance stance) {
    double dx = (double)(x - search->goal.x), dy = (double)(y - search->goal.y), dz = 0;
    if (search->has_goal_z)
        dz = ((double)stance_elevation(stance) - search->goal_z) /
             search->terrain->source.grid.tile_h;
    return dx * dx + dy * dy + dz * dz;
}

/* Expanding */

static struct frontier_entry entry_of(const struct path_search *search, uint32_t index) {
    const struct path_node *node = &search->finder->nodes[index];
    const struct heuristic *heuristic = &search->heuristic;
    int64_t rank = heuristic_distance(heuristic, box_of_tile(node->tile), heuristic->goal);
    int64_t left = rank * heuristic->least_cost;
    if (heuristic->usual_cost)
        rank = left = heuristic_by_areas(heuristic, node->tile);
    return frontier_entry(node->cost * RATIO_UNITS + (uint64_t)left * search->weight,
                          (uint64_t)min64(rank, MAX_RANK), index);
}

static isobake_tile step_from(isobake_tile tile, int step) {
    return (isobake_tile){tile.x + steps[step].dx, tile.y + steps[step].dy};
}

static inline void add_node(struct path_search *search, struct path_node node) {
    isobake_pathfinder *finder = search->finder;
    if (finder->count == finder->max_nodes) {
        search->outcome = ISOBAKE_NODE_LIMIT;
        search->is_over = true;
    } else if (finder->count == finder->capacity && !pathfinder_grow(finder)) {
        search->status = ISOBAKE_NO_MEMORY;
        search->is_over = true;
    } else {
        uint32_t index = (uint32_t)finder->count++;
        node.slot = pathfinder_slot(finder, node.tile, node.floor);
        finder->nodes[index] = node;
        finder->slots[node.slot] = index + 1;
        frontier_add(&finder->frontier, entry_of(search, index));
    }
}

/* Offers a way to a floor of the tile that the step leads to. `known` is what its slot holds. */
static inline void reach(struct path_search *search, const struct path_node *from, int step,
                         unsigned floor, uint16_t tile_cost, uint32_t known) {
    isobake_pathfinder *finder = search->finder;
    uint64_t cost = from->cost + (uint64_t)steps[step].cost * tile_cost;
    if (!known) {
        add_node(search, (struct path_node){step_from(from->tile, step), cost, 0, tile_cost,
                                            (uint8_t)step, floor, from->floor});
        return;
    }
    struct path_node *node = &finder->nodes[known - 1];
    if (cost < node->cost && finder->frontier.places[known - 1] != FRONTIER_ABSENT) {
        node->cost = cost;
        node->step = (uint8_t)step;
        node->floor_before = from->floor;
        frontier_improve(&finder->frontier, entry_of(search, known - 1));
    }
}

/* Both give false if the step leads nowhere. */
static bool step_on_ground(struct path_search *search, const struct path_node *from, int step) {
    const isobake_pathfinder *finder = search->finder;
    isobake_tile tile = step_from(from->tile, step);
    uint32_t known = finder->slots[pathfinder_slot(finder, tile, 0)];
    uint16_t tile_cost = known ? finder->nodes[known - 1].tile_cost
                               : (uint16_t)terrain_ground(search->terrain, tile.x, tile.y).cost;
    if (tile_cost)
        reach(search, from, step, 0, tile_cost, known);
    return tile_cost;
}

static bool step_on_floors(struct path_search *search, const struct path_node *from, int step,
                           const struct stance *stance) {
    const isobake_pathfinder *finder = search->finder;
    isobake_tile tile = step_from(from->tile, step);
    struct stance stances[ISOBAKE_MAX_FLOORS];
    size_t count = stances_at(search, tile.x, tile.y, stances);
    bool leads_on = false;
    for (unsigned floor = 0; floor < count && !search->is_over; floor++) {
        if (!walker_can_step(&finder->walker, *stance, stances[floor]))
            continue;
        leads_on = true;
        reach(search, from, step, floor, stances[floor].cost,
              finder->slots[pathfinder_slot(finder, tile, floor)]);
    }
    return leads_on;
}

static void expand(struct path_search *search, const struct path_node *from, struct stance stance) {
    int step_count = search->finder->options.four_directions ? STRAIGHT_STEPS : STEP_COUNT;
    bool heights = search->finder->options.heights;
    unsigned blocked = 0;
    for (int step = 0; step < step_count && !search->is_over; step++)
        if (!step_cuts_corner(step, blocked) &&
            !(heights ? step_on_floors(search, from, step, &stance)
                      : step_on_ground(search, from, step)))
            blocked |= 1u << step;
}

/* Keeps the node as the path's end if it is the nearest yet, or as near and cheaper. */
static void consider_end(struct path_search *search, uint32_t index, struct stance stance) {
    isobake_pathfinder *finder = search->finder;
    const struct path_node *node = &finder->nodes[index];
    double distance = squared_distance(search, node->tile.x, node->tile.y, stance);
    if (distance > search->nearest ||
        (distance == search->nearest && node->cost >= finder->nodes[finder->end].cost))
        return;
    search->nearest = distance;
    finder->end = index;
    search->is_over = distance <= search->least_possible;
    if (distance == 0)
        search->outcome = ISOBAKE_FOUND;
}

static void explore(struct path_search *search, struct path_node start) {
    isobake_pathfinder *finder = search->finder;
    struct stance stances[ISOBAKE_MAX_FLOORS] = {0};
    add_node(search, start);
    for (size_t taken = 1; !search->is_over && finder->frontier.count; taken++) {
        uint32_t index = frontier_take(&finder->frontier);
        struct path_node from = finder->nodes[index];
        if (finder->options.heights)
            stances_at(search, from.tile.x, from.tile.y, stances);
        consider_end(search, index, stances[from.floor]);
        if (taken % PATH_CHECK_INTERVAL == 0 && finder->goes_on &&
            !finder->goes_on(finder->context)) {
            search->status = ISOBAKE_FAILED;
            return;
        }
        expand(search, &from, stances[from.floor]);
    }
}

/* The two ends */

/* The floor nearest to `*z`, or without that the lowest open one. False if it is blocked. */
static bool choose_floor(const struct path_search *search, isobake_tile tile, const int32_t *z,
                         size_t *floor, struct stance *stance) {
    struct stance stances[ISOBAKE_MAX_FLOORS];
    size_t count = stances_at(search, tile.x, tile.y, stances);
    *floor = z && count ? stance_nearest(stances, count, *z) : 0;
    while (!z && *floor < count && !stances[*floor].cost)
        ++*floor;
    if (*floor < count)
        *stance = stances[*floor];
    return *floor < count && stance->cost;
}

/* Gives ISOBAKE_UNREACHABLE where only a search can tell. */
static isobake_outcome place_goal(struct path_search *search) {
    const isobake_path_options *options = &search->finder->options;
    const int32_t *z = options->heights && options->has_to_z ? &options->to_z : NULL;
    struct stance stance = {.low = options->to_z, .high = options->to_z};
    size_t floor;
    bool is_open = choose_floor(search, search->goal, z, &floor, &stance);
    search->has_goal_z = z != NULL;
    search->goal_z = stance_elevation(stance);
    if (!isobake_terrain_contains(search->terrain, search->goal))
        return ISOBAKE_GOAL_OFF_MAP;
    return is_open ? ISOBAKE_UNREACHABLE : ISOBAKE_GOAL_BLOCKED;
}

/* How near a walker could come to a blocked goal. Knowing that, a search can stop beside a chest,
 * and need not flood the map in the hope of something nearer. */
static double least_possible_distance(const struct path_search *search) {
    double least = (NEAREST_RADIUS + 1) * (NEAREST_RADIUS + 1);
    for (int64_t ring = 0; ring <= NEAREST_RADIUS && (double)(ring * ring) < least; ring++) {
        for (int64_t dy = -ring; dy <= ring; dy++) {
            for (int64_t dx = -ring; dx <= ring; dx += llabs(dy) == ring ? 1 : 2 * ring) {
                int64_t x = search->goal.x + dx, y = search->goal.y + dy;
                struct stance stances[ISOBAKE_MAX_FLOORS];
                for (size_t i = stances_at(search, x, y, stances); i-- > 0;)
                    if (stances[i].cost)
                        least = fmin(least, squared_distance(search, x, y, stances[i]));
            }
        }
    }
    return least;
}

static void search_from(struct path_search *search, isobake_tile from) {
    const isobake_terrain *terrain = search->terrain;
    const isobake_path_options *options = &search->finder->options;
    size_t floor;
    struct stance stance;
    search->outcome = place_goal(search);
    if (!isobake_terrain_contains(terrain, from)) {
        search->outcome = ISOBAKE_START_OFF_MAP;
        return;
    }
    if (!choose_floor(search, from, options->has_from_z ? &options->from_z : NULL, &floor,
                      &stance)) {
        if (search->outcome != ISOBAKE_GOAL_OFF_MAP || options->nearest)
            search->outcome = ISOBAKE_START_BLOCKED;
        return;
    }
    if (search->outcome != ISOBAKE_UNREACHABLE) {
        if (!options->nearest)
            return;
        search->least_possible = least_possible_distance(search);
    }
    heuristic_init(&search->heuristic, terrain, search->goal, options->four_directions);
    heuristic_sharpen(&search->heuristic, terrain, from, options->heights);
    explore(search,
            (struct path_node){from, .tile_cost = stance.cost, .step = STEP_COUNT, .floor = floor});
}

/* The caller's structs */

static int64_t pixels_or(int32_t given, int64_t fallback) {
    return given ? max64(given, 0) : fallback;
}

static bool take_options(isobake_pathfinder *finder, isobake_grid grid,
                         const isobake_path_options *given) {
    isobake_path_options *options = &finder->options;
    *options = (isobake_path_options){0};
    if (given && !sized_read(options, sizeof *options, given, "options", &(struct fault){0}))
        return false;
    if (options->max_ratio == 0)
        options->max_ratio = 1;
    int64_t max_step = pixels_or(options->max_step, grid.tile_h / 2);
    finder->walker = (struct walker){max_step, pixels_or(options->max_drop, max_step),
                                     pixels_or(options->headroom, grid.tile_h)};
    return options->max_ratio >= 1 && options->max_ratio <= ISOBAKE_MAX_PATH_RATIO &&
           min64(min64(options->max_step, options->max_drop), options->headroom) >=
               ISOBAKE_ZERO_PIXELS;
}

isobake_status isobake_find_path_with(isobake_pathfinder *finder, const isobake_terrain *terrain,
                                      isobake_tile from, isobake_tile to,
                                      const isobake_path_options *options, isobake_path *path) {
    isobake_path given;
    if (!sized_read(&given, sizeof given, path, "path", &(struct fault){0}) ||
        given.size < offsetof(isobake_path, elevations) ||
        !take_options(finder, terrain->source.grid, options))
        return ISOBAKE_BAD_REQUEST;
    struct path_search search = {finder, terrain, .goal = to, .nearest = INFINITY,
                                 .weight = (uint64_t)(finder->options.max_ratio * RATIO_UNITS)};
    pathfinder_clear(finder);
    search_from(&search, from);
    if (search.status != ISOBAKE_OK)
        return search.status;

    isobake_path result = {.nodes = given.nodes,
                           .capacity = given.capacity,
                           .elevations = given.elevations,
                           .found = search.outcome == ISOBAKE_FOUND ||
                                    (finder->options.nearest && finder->count),
                           .outcome = search.outcome,
                           .visited = finder->count,
                           .version = terrain->version};
    if (result.outcome != ISOBAKE_FOUND)
        outcome_explain(&result, from, to);
    if (result.found) {
        const struct path_node *node = &finder->nodes[finder->end];
        for (result.cost = (int64_t)node->cost; node; node = pathfinder_before(finder, node))
            result.count++;
    }
    bool fits = !result.nodes || result.count <= result.capacity;
    if (result.found && result.nodes && fits)
        pathfinder_trace(finder, terrain, &result);
    sized_write(path, &result, sizeof result);
    return fits ? ISOBAKE_OK : ISOBAKE_TOO_LARGE;
}

isobake_status isobake_find_path(isobake_pathfinder *finder, const isobake_terrain *terrain,
                                 isobake_tile from, isobake_tile to, isobake_path *path) {
    return isobake_find_path_with(finder, terrain, from, to, NULL, path);
}
