/* Writes out the path that a search found, from its end backwards. It is simplified one level
 * stretch at a time, so that no shortcut leaves its floor. */
#include "geometry/pathfinder.h"

#include <string.h>

struct stretch {
    const isobake_pathfinder *finder;
    const isobake_terrain *terrain;
    struct stance stance; /* zero without heights */
};

static bool is_level_with(struct stance a, struct stance b) {
    return a.low == b.low && a.high == b.high;
}

static isobake_ground read_level_ground(void *context, isobake_tile tile) {
    const struct stretch *stretch = context;
    struct stance stances[ISOBAKE_MAX_FLOORS];
    size_t i = terrain_stances(stretch->terrain, &stretch->finder->walker, tile.x, tile.y, stances);
    while (i-- > 0)
        if (is_level_with(stances[i], stretch->stance))
            return (isobake_ground){.tile = 1, .cost = stances[i].cost};
    return (isobake_ground){0};
}

static size_t keep_turns(isobake_tile *nodes, size_t count) {
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (i == count - 1 ||
            (nodes[kept - 1].x != nodes[i + 1].x && nodes[kept - 1].y != nodes[i + 1].y))
            nodes[kept++] = nodes[i];
    return kept;
}

/* Simplifies the nodes from `start` to `end`, which stays, and returns their new start. */
static size_t simplify_stretch(struct stretch *stretch, isobake_tile *nodes, size_t start,
                               size_t end) {
    const isobake_path_options *options = &stretch->finder->options;
    isobake_terrain level = {.source = {.ground = read_level_ground, .context = stretch},
                             .bounds = stretch->terrain->bounds};
    size_t count = end - start;
    if (!options->simplify || count < 3)
        return start;
    if (options->four_directions)
        count = keep_turns(nodes + start, count);
    else
        isobake_simplify_path(options->heights ? &level : stretch->terrain, nodes + start, &count);
    memmove(nodes + end - count, nodes + start, count * sizeof *nodes);
    return end - count;
}

void pathfinder_trace(const isobake_pathfinder *finder, const isobake_terrain *terrain,
                      isobake_path *path) {
    struct stretch stretch = {finder, .terrain = terrain};
    struct stance stances[ISOBAKE_MAX_FLOORS] = {0};
    size_t start = path->count, end = start;
    for (const struct path_node *node = &finder->nodes[finder->end]; node;
         node = pathfinder_before(finder, node)) {
        if (finder->options.heights)
            terrain_stances(terrain, &finder->walker, node->tile.x, node->tile.y, stances);
        if (!is_level_with(stances[node->floor], stretch.stance))
            start = end = simplify_stretch(&stretch, path->nodes, start, end);
        stretch.stance = stances[node->floor];
        path->nodes[--start] = node->tile;
        if (path->elevations)
            path->elevations[start] = stance_elevation(stretch.stance);
    }
    start = simplify_stretch(&stretch, path->nodes, start, end);
    path->count -= start;
    memmove(path->nodes, path->nodes + start, path->count * sizeof *path->nodes);
    if (path->elevations)
        memmove(path->elevations, path->elevations + start, path->count * sizeof *path->elevations);
}
