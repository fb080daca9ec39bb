/* The shadows of one light: how far it gets in each direction before it meets a tile that blocks.
 *
 * Directions are measured along the diamond |x| + |y| = 1, in quarter turns from x towards y, which
 * needs no atan2(). */
#pragma once

#include "geometry/lighting.h"

#include <math.h>

enum {
    SHADOW_REACH = 32, /* tiles further than this from a light cast no shadow */
    SHADOW_MAX_RAYS = 512,
    SHADOW_SECTORS = 32,
    SHADOW_RINGS_FOR_A_TILE = 2,
    SHADOW_RINGS = SHADOW_RINGS_FOR_A_TILE * (SHADOW_REACH + 2),
    SHADOW_TAPS = 4,
    SHADOW_UNITS = 1 << 20, /* the fixed-point scale of distances in tiles, and of ray numbers */
};

/* In tiles. Light enters a wall a little way, so that the wall's face is lit. */
#define SHADOW_LIT_DEPTH 0.25F
#define SHADOW_FADING_DEPTH 0.45F
#define SHADOW_TAP_SPACING 0.12F

struct light_blockers {
    bool (*blocks)(void *context, int64_t x, int64_t y); /* null if nothing does */
    void *context;
};

/* A straight run of blocking tiles' sides that face the light. It is counted in tiles from the
 * light's own, as seen when looking along `turn`. */
struct wall {
    uint8_t turn, ahead;
    int16_t first, end;
};

/* Zero it to start. */
struct shadow_map {
    int rays;
    int32_t depths[SHADOW_MAX_RAYS];    /* in tiles times SHADOW_UNITS */
    uint32_t lit_sectors[SHADOW_RINGS]; /* by ring: a bit for each sector that is lit there */

    /* These stay while the light is on the same tile. */
    uint64_t walls_key;
    struct wall *walls;
    size_t wall_count, wall_capacity;
};

void shadow_map_finish(struct shadow_map *map);

/* The light's own tile never blocks it, so a torch may hang on a wall. `version` changes whenever
 * the blockers may have. False without memory. */
bool shadow_map_cast(struct shadow_map *map, const struct light_source *source,
                     const struct light_blockers *blockers, uint64_t version);

/* Unlike fminf() and fmaxf(), each of these is one instruction. */
static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

/* The part of the light, from 0 to 1, that gets to a place this many tiles from it. Whole numbers
 * keep it free of branches, so that a loop over places becomes vector code. */
static inline float shadow_map_at(const struct shadow_map *map, float dx, float dy) {
    const int32_t lit = (int32_t)(SHADOW_LIT_DEPTH * SHADOW_UNITS);
    const int32_t fading = (int32_t)(SHADOW_FADING_DEPTH * SHADOW_UNITS);
    float distance = lesser(sqrtf(dx * dx + dy * dy), 2 * SHADOW_REACH);
    int32_t clear = (int32_t)(distance * SHADOW_UNITS) - lit, dark = clear - fading, sum = 0;

    /* Taps across the ray soften a shadow's edge. A whole turn more keeps each of them above 0. */
    int32_t quarter = map->rays * (SHADOW_UNITS / 4), sign = dy < 0 ? 1 : -1;
    float scale = (float)quarter / greater(fabsf(dx) + fabsf(dy), SHADOW_LIT_DEPTH);
    int32_t spacing = (int32_t)(SHADOW_TAP_SPACING * scale);
    int32_t first = 6 * quarter + sign * (quarter + (int32_t)(dx * scale)) -
                    (int32_t)((uint32_t)spacing * (SHADOW_TAPS - 1) / 2);
#pragma GCC unroll 4
    for (int tap = 0; tap < SHADOW_TAPS; tap++) {
        int32_t depth =
            map->depths[(uint32_t)(first + tap * spacing) / SHADOW_UNITS & (map->rays - 1)];
        depth = depth > dark ? depth : dark;
        sum += depth < clear ? depth : clear;
    }
    return (float)(sum - SHADOW_TAPS * dark) * (1 / (float)(SHADOW_TAPS * fading));
}

/* True only if shadow_map_at() is 0 all over a square that reaches `half` from this place, in x and
 * in y. `distance` is the least of its points' distances, and `steps` of their |x| + |y|. */
static inline bool shadow_map_is_dark(const struct shadow_map *map, float dx, float dy, float half,
                                      float distance, float steps) {
    const float quarter = SHADOW_SECTORS / 4.0F, margin = SHADOW_TAP_SPACING * SHADOW_TAPS / 2;
    float along = quarter + quarter * dx / greater(fabsf(dx) + fabsf(dy), SHADOW_LIT_DEPTH);
    float middle = 10 * quarter - copysignf(along, dy);
    float spread = quarter * (half + margin) / greater(steps, half + margin);
    int first = (int)(middle - spread), count = (int)(middle + spread) - first + 1;
    uint64_t lit =
        map->lit_sectors[(int)lesser(distance * SHADOW_RINGS_FOR_A_TILE, SHADOW_RINGS - 1)];
    uint64_t from_first = (lit | lit << SHADOW_SECTORS) >> first % SHADOW_SECTORS;
    return (steps >= half + margin) & !(from_first & ((UINT64_C(1) << count) - 1));
}
