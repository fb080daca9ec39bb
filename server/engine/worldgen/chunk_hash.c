#include "engine/worldgen/chunk_hash.h"

#include "engine/map/layer_walk.h"
#include "engine/worldgen/edits.h"
#include "geometry/grid.h"

#include <stdlib.h>

/* A verdict takes a fraction of a microsecond, and these run on the frame thread. */
enum { MAX_VERDICTS = 128 };

/* In samples: the side of the squares by which the ground in front of an overview is judged. */
enum { FOREGROUND_SQUARE = 32 };

/* Covers a rotated box and all that its tiles or samples depend on. |dx| + |dy| on the grid is the
 * greater of the distances across and down. */
static struct diamond region_around(struct box rotated, int level) {
    int64_t across = (rotated.x0 + rotated.x1) >> 1, down = (rotated.y0 + rotated.y1) >> 1;
    int64_t steps =
        max64(rotated.x1 - rotated.x0, rotated.y1 - rotated.y0) / 2 + sample_padding(level);
    return (struct diamond){down + across, down - across, 2 * steps};
}

/* All the ground that can show in a box if none of it is higher than `height`. */
static struct box ground_up_to(const struct world *world, struct box box, int level,
                               int32_t height) {
    return ground_showing_in(box, level, -world->sink, (height >> HEIGHT_SHIFT) + 1 + world->rise);
}

struct proof {
    const struct world *world;
    struct box box;
    int level;
    uint8_t tile;
    int verdicts_left;
};

/* Whether each part of a rotated box is the proof's tile on flat ground, or is too low to show. */
static bool shows_only_the_tile(struct proof *proof, struct box rotated) {
    if (proof->verdicts_left-- <= 0)
        return false;
    struct verdict verdict =
        verdict_on(&proof->world->generators[proof->level], region_around(rotated, proof->level));
    if (verdict_uniform_tile(verdict) == proof->tile ||
        !box_meets(rotated, ground_up_to(proof->world, proof->box, proof->level, verdict.high)))
        return true;
    int64_t w = rotated.x1 - rotated.x0, h = rotated.y1 - rotated.y0;
    if (max64(w, h) <= sample_padding(proof->level))
        return false;
    struct box first = rotated, second = rotated;
    if (w > h)
        first.x1 = second.x0 = rotated.x0 + w / 2;
    else
        first.y1 = second.y0 = rotated.y0 + h / 2;
    return shows_only_the_tile(proof, first) && shows_only_the_tile(proof, second);
}

/* The only tile that can show in a box before any edit, or 0 if none is proved to be. */
static uint8_t only_tile(const struct world *world, struct box box, int level, struct box ground) {
    struct diamond centre = region_around(ground_up_to(world, box, level, 0), level);
    centre.radius = 0;
    struct proof proof = {world, box, level,
                          verdict_uniform_tile(verdict_on(&world->generators[level], centre)),
                          MAX_VERDICTS};
    return proof.tile && shows_only_the_tile(&proof, ground) ? proof.tile : 0;
}

/* Cuts off the front of the ground, as far as that is too low to show. */
static struct box without_low_foreground(const struct world *world, struct box box, int level) {
    const struct generator *generator = &world->generators[level];
    struct box most = ground_up_to(world, box, level, generator->relief);
    struct box ground = ground_up_to(world, box, level, 0);
    int64_t side = FOREGROUND_SQUARE * sample_pitch(level);
    for (int64_t y = most.y1; y > ground.y1; y -= side) {
        for (int64_t x = most.x0; x < most.x1; x += side) {
            struct box square = {x, y - side, x + side, y};
            struct box shown = ground_up_to(
                world, box, level, verdict_on(generator, region_around(square, level)).high);
            if (box_meets(square, shown))
                ground.y1 = max64(ground.y1, min64(y, shown.y1));
        }
    }
    return ground;
}

struct box overview_ground(const struct map *map, struct box box, int level) {
    const struct world *world = world_of(map);
    struct box ground = without_low_foreground(world, box, level);
    /* An overview joins an edited height to samples beside it, which may be at any height. */
    int64_t slack = (world->generators[level].relief >> HEIGHT_SHIFT) + world->rise + world->sink +
                    2 * sample_padding(level) * ROTATED_STEP_X;
    struct box near = {ground.x0 * ROTATED_STEP_X, box.y0 - slack, ground.x1 * ROTATED_STEP_X,
                       box.y1 + slack};
    struct box overhang = layer_walk_prepare(map, 0, near).overhang;
    if (box_is_empty(overhang))
        return ground;
    return box_union(ground,
                     ground_showing_in(box, level,
                                       -overhang.y1 - WORLD_TILE_H - world->rise - world->sink,
                                       -overhang.y0 + world->rise + world->sink));
}

struct box generated_change_reach(struct box box, int level) {
    if (level < WORLD_OVERVIEW_LEVEL)
        return box;
    int64_t aside = (sample_padding(level) + 1) * ROTATED_STEP_X;
    return (struct box){box.x0 - aside, -WORLD_REACH, box.x1 + aside, WORLD_REACH};
}

/* The least and the greatest magnitude in [from, to). */
static int64_t nearest(int64_t from, int64_t to) {
    return llabs(clamp64(0, from, to - 1));
}

static int64_t furthest(int64_t from, int64_t to) {
    return max64(llabs(from), llabs(to - 1));
}

static uint64_t edits_showing(const struct map *map, struct box box, int level) {
    if (!map->trees[0].root)
        return 0;
    return level < WORLD_OVERVIEW_LEVEL ? edits_with_ink_in(map, box)
                                        : edits_within(map, overview_ground(map, box, level));
}

struct content_hash generated_chunk_hash(const struct map *map, struct box box, int level) {
    const struct world *world = world_of(map);
    struct box ground = ground_up_to(world, box, level, world->generators[level].relief);
    uint64_t edits = edits_showing(map, box, level);
    /* The grid is where |across| + |down| is at most twice its limit. */
    int64_t edge = 2 * (int64_t)GRID_LIMIT;
    if (!edits && nearest(ground.x0, ground.x1) + nearest(ground.y0, ground.y1) > edge + 1)
        return (struct content_hash){0};
    bool inside = furthest(ground.x0, ground.x1) + furthest(ground.y0, ground.y1) <= edge;
    uint8_t tile = inside && !edits ? only_tile(world, box, level, ground) : 0;
    uint64_t sum = hash_with(hash_with(world->identity, (uint64_t)level), tile);
    if (!tile)
        sum = hash_with(hash_with(hash_with(sum, (uint64_t)box.x0), (uint64_t)box.y0), edits);
    return (struct content_hash){.sum = sum, .count = tile ? UNIFORM_COUNT : 1};
}
