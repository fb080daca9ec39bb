/* Removes the nodes of a path that a straight line can skip. */
#include <isobake/path.h>

#include "geometry/terrain_internal.h"

#include <stdlib.h>

#define IMPASSABLE UINT32_MAX

static uint32_t cost_at(const isobake_terrain *terrain, int64_t x, int64_t y) {
    uint32_t cost = terrain_ground(terrain, x, y).cost;
    return cost ? cost : IMPASSABLE;
}

/* The costliest tile that the line between two centres enters, or the first beyond `limit`. Where
 * the line goes exactly through a corner, both tiles beside it must be open, as for a diagonal
 * step. */
static uint32_t worst_on_line(const isobake_terrain *terrain, isobake_tile from, isobake_tile to,
                              uint32_t limit) {
    int64_t run_x = llabs((int64_t)to.x - from.x), run_y = llabs((int64_t)to.y - from.y);
    int step_x = to.x > from.x ? 1 : -1, step_y = to.y > from.y ? 1 : -1;
    int64_t lead = run_x - run_y; /* above 0 when the line next leaves its tile along x */
    uint32_t worst = 0;
    for (int64_t x = from.x, y = from.y; worst <= limit && (x != to.x || y != to.y);) {
        bool along_x = lead >= 0, along_y = lead <= 0;
        if (along_x && along_y &&
            (cost_at(terrain, x + step_x, y) == IMPASSABLE ||
             cost_at(terrain, x, y + step_y) == IMPASSABLE))
            return IMPASSABLE;
        x += along_x ? step_x : 0;
        y += along_y ? step_y : 0;
        lead += (along_y ? 2 * run_x : 0) - (along_x ? 2 * run_y : 0);
        worst = (uint32_t)max64(worst, cost_at(terrain, x, y));
    }
    return worst;
}

/* The cost of the costliest tile on the lines from nodes[0] to nodes[last]. */
static uint32_t worst_on_stretch(const isobake_terrain *terrain, const isobake_tile *nodes,
                                 size_t last) {
    uint32_t worst = 0;
    for (size_t i = 0; i < last; i++)
        worst = (uint32_t)max64(worst,
                                worst_on_line(terrain, nodes[i], nodes[i + 1], ISOBAKE_MAX_COST));
    return worst;
}

static bool has_shortcut(const isobake_terrain *terrain, const isobake_tile *nodes, size_t last) {
    uint32_t allowed = worst_on_stretch(terrain, nodes, last);
    return worst_on_line(terrain, nodes[0], nodes[last], allowed) <= allowed;
}

/* A node that the first has a shortcut to, while it has none to the one after. Doubling and halving
 * find it, where trying each node in turn would take the square of a straight stretch's length. */
static size_t reach_from(const isobake_terrain *terrain, const isobake_tile *nodes, size_t count) {
    size_t good = 1, bad = 2;
    for (; bad < count && has_shortcut(terrain, nodes, bad); bad *= 2)
        good = bad;
    for (bad = bad < count ? bad : count; bad - good > 1;) {
        size_t middle = good + (bad - good) / 2;
        if (has_shortcut(terrain, nodes, middle))
            good = middle;
        else
            bad = middle;
    }
    return good;
}

static size_t pull_once(const isobake_terrain *terrain, isobake_tile *nodes, size_t count) {
    size_t kept = 1;
    for (size_t at = 0; at + 1 < count;) {
        at += reach_from(terrain, nodes + at, count - at);
        nodes[kept++] = nodes[at];
    }
    return kept;
}

static bool is_too_long(const isobake_tile *nodes, size_t count) {
    int64_t length = 0;
    for (size_t i = 1; i < count && length <= ISOBAKE_MAX_NODES; i++)
        length += max64(llabs((int64_t)nodes[i].x - nodes[i - 1].x),
                        llabs((int64_t)nodes[i].y - nodes[i - 1].y));
    return length > ISOBAKE_MAX_NODES;
}

isobake_status isobake_simplify_path(const isobake_terrain *terrain, isobake_tile *nodes,
                                     size_t *count) {
    if (!nodes || !*count)
        return ISOBAKE_BAD_REQUEST;
    if (is_too_long(nodes, *count))
        return ISOBAKE_TOO_LARGE;
    if (cost_at(terrain, nodes[0].x, nodes[0].y) == IMPASSABLE ||
        worst_on_stretch(terrain, nodes, *count - 1) == IMPASSABLE)
        return ISOBAKE_BAD_REQUEST;
    /* A corner may become needless once its neighbours have gone. */
    for (size_t before = 0; before != *count;) {
        before = *count;
        *count = pull_once(terrain, nodes, before);
    }
    return ISOBAKE_OK;
}
