#include "geometry/floors.h"

/* Without floors of its own, a terrain has one at the height of each tile's centre. */
static size_t read_floors(const isobake_terrain *terrain, isobake_tile tile,
                          isobake_floor floors[ISOBAKE_MAX_FLOORS]) {
    if (terrain->source.floors) {
        size_t count = terrain->source.floors(terrain->source.context, tile, floors);
        return count < ISOBAKE_MAX_FLOORS ? count : ISOBAKE_MAX_FLOORS;
    }
    isobake_ground ground = terrain_ground(terrain, tile.x, tile.y);
    struct facet facet = terrain_facet(terrain, tile);
    int64_t centre = floor_div(facet.top + facet.right + facet.bottom + facet.left + 2, 4);
    floors[0] =
        (isobake_floor){.elevation = (int32_t)centre + ground.elevation, .cost = ground.cost};
    return ground.tile != 0;
}

size_t terrain_stances(const isobake_terrain *terrain, const struct walker *walker, int64_t x,
                       int64_t y, struct stance stances[ISOBAKE_MAX_FLOORS]) {
    if (!box_contains(terrain->bounds, x, y))
        return 0;
    isobake_floor floors[ISOBAKE_MAX_FLOORS];
    size_t count = read_floors(terrain, (isobake_tile){(int32_t)x, (int32_t)y}, floors);
    int64_t ceiling = INT64_MAX;
    for (size_t i = count; i-- > 0;) {
        int64_t low = floors[i].elevation;
        bool fits = low + walker->headroom <= ceiling;
        stances[i] = (struct stance){low, low + max64(floors[i].rise, 0), ceiling,
                                     fits ? (uint16_t)min64(floors[i].cost, ISOBAKE_MAX_COST) : 0};
        ceiling = low - max64(floors[i].thickness, 0);
    }
    return count;
}

static int64_t gap_to(struct stance stance, int64_t z) {
    return max64(max64(stance.low - z, z - stance.high), 0);
}

size_t stance_nearest(const struct stance *stances, size_t count, int64_t z) {
    size_t nearest = 0;
    for (size_t i = 1; i < count; i++)
        if (gap_to(stances[i], z) <= gap_to(stances[nearest], z))
            nearest = i;
    return nearest;
}
