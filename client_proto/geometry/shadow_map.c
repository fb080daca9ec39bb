#include "geometry/shadow_map.h"

#include "geometry/box.h"

#include <math.h>

enum { SIDE = 2 * SHADOW_REACH + 1, RAYS_FOR_A_TILE = 32, TAPS = 4 };

/* In tiles. Light enters a wall a little way, so that the wall's face is lit. */
static const float LIT_DEPTH = 0.25F, FADING_DEPTH = 0.45F, TAP_SPACING = 0.12F;
static const float UNBLOCKED = 4 * ISOBAKE_MAX_LIGHT_RADIUS;

struct surroundings {
    bool blocked[SIDE][SIDE]; /* the light's tile is in the middle */
    int reach;
    float x, y; /* of the light, within its tile */
};

static bool look_around(struct surroundings *around, const struct light_source *source,
                        const struct light_blockers *blockers) {
    int64_t x = whole_below(source->x), y = whole_below(source->y);
    bool any = false;
    around->reach = (int)min64((int64_t)source->radius + 1, SHADOW_REACH);
    around->x = (float)(source->x - (double)x);
    around->y = (float)(source->y - (double)y);
    for (int dy = -around->reach; dy <= around->reach; dy++)
        for (int dx = -around->reach; dx <= around->reach; dx++)
            any |= around->blocked[SHADOW_REACH + dy][SHADOW_REACH + dx] =
                blockers->blocks(blockers->context, x + dx, y + dy);
    return any;
}

/* Follows a ray from tile to tile. Neither part of its direction is 0. */
static float trace(const struct surroundings *around, float dx, float dy) {
    float length = sqrtf(dx * dx + dy * dy), per_x = length / fabsf(dx), per_y = length / fabsf(dy);
    float next_x = per_x * (dx > 0 ? 1 - around->x : around->x);
    float next_y = per_y * (dy > 0 ? 1 - around->y : around->y);
    for (int x = SHADOW_REACH, y = SHADOW_REACH;;) {
        bool along_x = next_x < next_y;
        float depth = along_x ? next_x : next_y;
        if (depth >= (float)around->reach - 0.001F)
            return UNBLOCKED;
        x += along_x ? (dx > 0 ? 1 : -1) : 0;
        y += along_x ? 0 : (dy > 0 ? 1 : -1);
        next_x += along_x ? per_x : 0;
        next_y += along_x ? 0 : per_y;
        if (around->blocked[y][x])
            return depth;
    }
}

/* Directions are measured along the diamond |x| + |y| = 1, from 0 to 4, which needs no atan2(). */
void shadow_map_cast(struct shadow_map *map, const struct light_source *source,
                     const struct light_blockers *blockers) {
    struct surroundings around = {0};
    map->rays = 0;
    map->nearest = UNBLOCKED;
    if (!blockers->blocks || !look_around(&around, source, blockers))
        return;
    map->rays = RAYS_FOR_A_TILE;
    while (map->rays < SHADOW_MAX_RAYS && map->rays < RAYS_FOR_A_TILE * around.reach)
        map->rays *= 2;
    for (int ray = 0; ray < map->rays; ray++) {
        float turn = 4 * ((float)ray + 0.5F) / (float)map->rays, dx = fabsf(turn - 2) - 1;
        float depth = map->depths[ray] =
            trace(&around, dx, turn < 2 ? 1 - fabsf(dx) : fabsf(dx) - 1);
        map->nearest = depth < map->nearest ? depth : map->nearest;
    }
}

float shadow_map_at(const struct shadow_map *map, float dx, float dy) {
    float distance = sqrtf(dx * dx + dy * dy);
    if (distance <= map->nearest + LIT_DEPTH)
        return 1;
    /* Taps across the ray soften a shadow's edge. A whole turn more keeps each of them above 0. */
    float quarter = (float)map->rays / 4, scale = quarter / (fabsf(dx) + fabsf(dy)), sum = 0;
    float middle = dy >= 0 ? 5 * quarter - dx * scale : 7 * quarter + dx * scale;
    for (int tap = 0; tap < TAPS; tap++) {
        int ray = (int)(middle + ((float)tap - (TAPS - 1) / 2.0F) * TAP_SPACING * scale);
        float lit = map->depths[ray & (map->rays - 1)] + (LIT_DEPTH + FADING_DEPTH) - distance;
        lit = lit > 0 ? lit : 0;
        sum += lit < FADING_DEPTH ? lit : FADING_DEPTH;
    }
    return sum * (1 / (TAPS * FADING_DEPTH));
}
