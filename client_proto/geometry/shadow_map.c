#include "geometry/shadow_map.h"

#include "base/array.h"
#include "base/hash.h"
#include "geometry/box.h"
#include "platform/wide_vectors.h"

#include <stdlib.h>

enum { SIDE = 2 * SHADOW_REACH + 1, RAYS_FOR_A_TILE = 32, TURNS = 4, RAYS_AT_ONCE = 8 };

static const float UNBLOCKED = 4 * SHADOW_REACH;

/* In tiles. It keeps a light off its tile's sides, where a wall would have no direction. */
static const float INSET = 1.0F / 65536;

/* In rays. It keeps rounding from leaving a gap where two walls meet. */
static const float OVERLAP = 1e-4F;

void shadow_map_finish(struct shadow_map *map) {
    free(map->walls);
}

/* `own` is the light's tile, in rows of SIDE. */
static bool add_walls(struct shadow_map *map, const bool *own, int reach, int turn) {
    static const ptrdiff_t steps[] = {1, SIDE, -1, -SIDE, 1};
    ptrdiff_t forward = steps[turn], sideways = steps[turn + 1];
    for (int ahead = 1; ahead <= reach; ahead++) {
        for (int at = -reach, first = at; at <= reach + 1; at++) {
            ptrdiff_t tile = ahead * forward + at * sideways;
            if (at <= reach && own[tile] && !own[tile - forward])
                continue;
            if (at > first) {
                if (!ARRAY_RESERVE(map->walls, map->wall_capacity, map->wall_count + 1))
                    return false;
                map->walls[map->wall_count++] =
                    (struct wall){(uint8_t)turn, (uint8_t)ahead, (int16_t)first, (int16_t)at};
            }
            first = at + 1;
        }
    }
    return true;
}

static bool find_walls(struct shadow_map *map, int64_t x, int64_t y, int reach,
                       const struct light_blockers *blockers) {
    bool blocked[SIDE * SIDE] = {0}, *own = &blocked[SIDE * SIDE / 2], ok = true;
    map->wall_count = 0;
    if (!blockers->blocks)
        return true;
    for (int dy = -reach; dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
            own[dy * SIDE + dx] = blockers->blocks(blockers->context, x + dx, y + dy);
    *own = false;
    for (int turn = 0; ok && turn < TURNS; turn++)
        ok = add_walls(map, own, reach, turn);
    return ok;
}

/* Each ray keeps the greatest 1 / (|x| + |y|) at which it meets a wall. Along a wall that is linear
 * in the direction. The wall is `ahead` of the light, and runs from `from` to `to` sideways. */
static inline void project_wall(float *nearness, int rays, int turn, float ahead, float from,
                                float to) {
    float quarter = (float)rays / TURNS, slope = 1 / (ahead * quarter);
    float first = quarter * from / (ahead + fabsf(from)) - OVERLAP;
    float last = quarter * to / (ahead + fabsf(to)) + OVERLAP;
    int axis = (TURNS + turn) * (rays / TURNS);
    for (int ray = (int)((float)axis + first) & -RAYS_AT_ONCE; (float)(ray - axis) < last;
         ray += RAYS_AT_ONCE) {
        float *group = nearness + (ray & (rays - 1));
        for (int i = 0; i < RAYS_AT_ONCE; i++) {
            float off = (float)(ray - axis + i) + 0.5F, near = (quarter - fabsf(off)) * slope;
            group[i] = greater(group[i], ((off >= first) & (off <= last)) ? near : 0);
        }
    }
}

/* `x` and `y` are the light's place within its tile. */
WIDE_VECTORS static void find_depths(struct shadow_map *map, float x, float y, int reach) {
    const float behind[] = {x, y, 1 - x, 1 - y, x};
    int rays = map->rays, quarter = rays / TURNS;
    float per_ray = 1 / (float)quarter, nearness[SHADOW_MAX_RAYS];
    memset(nearness, 0, (size_t)rays * sizeof *nearness);
    for (size_t i = 0; i < map->wall_count; i++) {
        struct wall wall = map->walls[i];
        float side = behind[wall.turn + 1];
        project_wall(nearness, rays, wall.turn, (float)wall.ahead - behind[wall.turn],
                     (float)wall.first - side, (float)wall.end - side);
    }
    for (int ray = 0; ray < rays; ray += RAYS_AT_ONCE) {
        const float *group = nearness + ray;
        int32_t *depths = map->depths + ray;
        for (int i = 0; i < RAYS_AT_ONCE; i++) {
            float part = ((float)((ray + i) & (quarter - 1)) + 0.5F) * per_ray;
            float depth = sqrtf(part * part + (1 - part) * (1 - part)) / greater(group[i], INSET);
            depths[i] =
                (int32_t)((depth < (float)reach - 0.001F ? depth : UNBLOCKED) * SHADOW_UNITS);
        }
    }
}

static void find_lit_sectors(struct shadow_map *map) {
    const int32_t spill = (int32_t)((SHADOW_LIT_DEPTH + SHADOW_FADING_DEPTH) * SHADOW_UNITS);
    const int32_t *depth = map->depths;
    memset(map->lit_sectors, 0, sizeof map->lit_sectors);
    for (int sector = 0; sector < SHADOW_SECTORS; sector++) {
        int32_t deepest = 0;
        for (int ray = 0; ray < map->rays / SHADOW_SECTORS; ray++, depth++)
            deepest = *depth > deepest ? *depth : deepest;
        int32_t ring = (deepest + spill) / (SHADOW_UNITS / SHADOW_RINGS_FOR_A_TILE);
        map->lit_sectors[min64(ring, SHADOW_RINGS - 1)] |= UINT32_C(1) << sector;
    }
    for (int ring = SHADOW_RINGS - 1; ring > 0; ring--)
        map->lit_sectors[ring - 1] |= map->lit_sectors[ring];
}

static float within_tile(double place) {
    return lesser(greater((float)(place - (double)whole_below(place)), INSET), 1 - INSET);
}

bool shadow_map_cast(struct shadow_map *map, const struct light_source *source,
                     const struct light_blockers *blockers, uint64_t version) {
    int64_t x = whole_below(source->x), y = whole_below(source->y);
    int reach = (int)min64((int64_t)source->radius + 1, SHADOW_REACH);
    const int64_t place[] = {x, y, reach, blockers->blocks != NULL};
    uint64_t key = hash_bytes(version, place, sizeof place);
    if (key != map->walls_key) {
        map->walls_key = 0;
        if (!find_walls(map, x, y, reach, blockers))
            return false;
        map->walls_key = key;
    }
    map->rays = RAYS_FOR_A_TILE;
    while (map->wall_count && map->rays < SHADOW_MAX_RAYS && map->rays < RAYS_FOR_A_TILE * reach)
        map->rays *= 2;
    find_depths(map, within_tile(source->x), within_tile(source->y), reach);
    find_lit_sectors(map);
    return true;
}
