#include "scene/nearby.h"

#include "base/array.h"
#include "scene/terrain_block.h"

#include <stdlib.h>

enum { SIDE = ISOBAKE_CHUNK_SIZE, FINER_LEVELS = 2, MAX_KEPT_BLOCKS = 1 << 14 };

struct gathering {
    struct nearby *nearby;
    struct held_map *map;
    struct picture_cache *cache;
    bool no_memory;
};

void nearby_finish(struct nearby *nearby) {
    free(nearby->states);
    free(nearby->grounds);
    free(nearby->things);
}

static struct box place_box(struct place place) {
    int64_t side = (int64_t)SIDE << place.level;
    return box_moved((struct box){0, 0, side, side}, place.x * side, place.y * side);
}

static void add_things(struct gathering *job, const struct nearby_ground *ground) {
    struct nearby *nearby = job->nearby;
    const struct held_list *held = ground->list;
    const struct scenery_item *items = held_list_section(held, SECTION_SORTED);
    size_t count = held->list.item_counts[SECTION_SORTED];
    job->no_memory |=
        !ARRAY_RESERVE(nearby->things, nearby->thing_capacity, nearby->thing_count + count);
    for (size_t i = 0; i < count && !job->no_memory; i++) {
        const struct held_animation *animation = &held->animations[items[i].animation];
        int64_t x = ground->x + items[i].x, y = ground->y + items[i].y;
        struct box reach = box_moved(animation->reach, x, y);
        if (box_meets(reach, ground->box))
            nearby->things[nearby->thing_count++] = (struct nearby_thing){
                reach, x, y, animation, &items[i], held->ids[i], animation->count > 1};
    }
}

/* What is held of the chunk at `from`, as far as it covers `place`. False if its ground is not. */
static bool look_up(struct gathering *job, struct place from, struct place place,
                    struct nearby_ground *ground, enum chunk_state *state) {
    const struct place_entry *entry = place_table_find(&job->map->places, from, job->cache->round);
    struct box box = place_box(place), whole = place_box(from);
    int32_t size = SIDE >> (from.level - place.level);
    *ground = (struct nearby_ground){place, box, .x = whole.x0, .y = whole.y0, .stand_in = true};
    *state = CHUNK_LACKING;
    if (!entry)
        return false;
    ground->source = (isobake_area){(int32_t)((box.x0 - whole.x0) >> from.level),
                                    (int32_t)((box.y0 - whole.y0) >> from.level), size, size};
    const struct cached_part *part = picture_cache_find(job->cache, entry->ground, PART_PICTURE);
    ground->part = part && part->area.w == SIDE && part->area.h == SIDE ? part : NULL;
    ground->list = held_list_use(job->cache, entry->list);
    bool has_ground = ground->part || !entry->ground;
    if (has_ground && (ground->list ? ground->list->is_whole : !entry->list))
        *state =
            job->map->is_current && held_map_trusts(job->map, entry) ? CHUNK_CURRENT : CHUNK_HELD;
    return has_ground;
}

static void add_ground(struct gathering *job, const struct nearby_ground *ground) {
    struct nearby *nearby = job->nearby;
    if (!ground->part && !ground->list)
        return;
    job->no_memory |=
        !ARRAY_RESERVE(nearby->grounds, nearby->ground_capacity, nearby->ground_count + 1);
    if (job->no_memory)
        return;
    nearby->grounds[nearby->ground_count++] = *ground;
    if (ground->list)
        add_things(job, ground);
}

static bool add_coarser(struct gathering *job, struct place place) {
    for (int up = 1; place.level + up <= MAX_LEVEL; up++) {
        struct nearby_ground ground;
        enum chunk_state state;
        if (look_up(job, (struct place){place.x >> up, place.y >> up, place.level + up}, place,
                    &ground, &state)) {
            add_ground(job, &ground);
            return true;
        }
    }
    return false;
}

static bool add_finer(struct gathering *job, struct place place, int levels) {
    bool found = false;
    for (int i = 0; i < 4 && levels > 0 && place.level > 0; i++) {
        struct place child = {2 * place.x + i % 2, 2 * place.y + i / 2, place.level - 1};
        struct nearby_ground ground;
        enum chunk_state state;
        bool is_held = look_up(job, child, child, &ground, &state);
        if (is_held)
            add_ground(job, &ground);
        found |= is_held || add_finer(job, child, levels - 1);
    }
    return found;
}

static enum chunk_state add_chunk(struct gathering *job, struct place place) {
    struct nearby_ground ground;
    enum chunk_state state;
    if (look_up(job, place, place, &ground, &state) ||
        (!add_coarser(job, place) && !add_finer(job, place, FINER_LEVELS))) {
        ground.stand_in = state != CHUNK_CURRENT;
        add_ground(job, &ground);
    }
    return state;
}

/* Keeps the terrain in view for as long as its chunks. False if some has been evicted. */
static bool keep_terrain(struct gathering *job, struct box world) {
    struct held_map *map = job->map;
    int64_t across = (int64_t)map->grid.tile_w * TERRAIN_SIDE,
            down = (int64_t)map->grid.tile_h * TERRAIN_SIDE;
    struct box diagonals = {
        floor_div(2 * world.x0, across) - 2, floor_div(2 * (world.y0 + map->lowest), down) - 3,
        ceil_div(2 * world.x1, across) + 2, ceil_div(2 * (world.y1 + map->highest), down) + 1};
    bool is_kept = true;
    if ((diagonals.x1 - diagonals.x0) * (diagonals.y1 - diagonals.y0) > MAX_KEPT_BLOCKS)
        return true;
    for (int64_t sum = diagonals.y0; sum < diagonals.y1; sum++) {
        for (int64_t x = (sum + diagonals.x0) >> 1; 2 * x - sum < diagonals.x1; x++) {
            struct place_entry *entry = place_table_find(
                &map->places, (struct place){x, sum - x, LEVEL_OF_TERRAIN}, job->cache->round);
            if (entry && entry->is_known && !picture_cache_touch(job->cache, entry->list))
                is_kept = entry->is_known = false;
        }
    }
    return is_kept;
}

static int compare_things(const void *left, const void *right) {
    const struct scenery_item *a = ((const struct nearby_thing *)left)->item;
    const struct scenery_item *b = ((const struct nearby_thing *)right)->item;
    int64_t order = a->layer - b->layer;
    if (!order)
        order = a->is_object - b->is_object;
    if (!order)
        order = (int64_t)a->object - b->object;
    if (!order)
        order = ((int64_t)a->cell.x + a->cell.y) - ((int64_t)b->cell.x + b->cell.y);
    if (!order)
        order = (int64_t)a->cell.x - b->cell.x;
    return (order > 0) - (order < 0);
}

/* A thing is in the list of every chunk that it reaches. */
static void order_things(struct nearby *nearby) {
    size_t kept = 0;
    if (!nearby->thing_count)
        return;
    qsort(nearby->things, nearby->thing_count, sizeof *nearby->things, compare_things);
    for (size_t i = 0; i < nearby->thing_count; i++)
        if (!kept || compare_things(&nearby->things[kept - 1], &nearby->things[i]))
            nearby->things[kept++] = nearby->things[i];
    nearby->thing_count = kept;
}

bool nearby_gather(struct nearby *nearby, struct held_map *map, struct picture_cache *cache,
                   struct box range, int level) {
    struct gathering job = {nearby, map, cache, false};
    int64_t side = (int64_t)SIDE << level;
    size_t count = (size_t)((range.x1 - range.x0) * (range.y1 - range.y0)), at = 0;
    picture_cache_begin(cache);
    nearby->range = range;
    nearby->level = level;
    nearby->round = cache->round;
    nearby->ground_count = nearby->thing_count = 0;
    job.no_memory = !ARRAY_RESERVE(nearby->states, nearby->state_capacity, count);
    bool has_terrain = !count || level > MAX_TERRAIN_LEVEL ||
                       keep_terrain(&job, (struct box){range.x0 * side, range.y0 * side,
                                                       range.x1 * side, range.y1 * side});
    for (int64_t cy = range.y0; cy < range.y1 && !job.no_memory; cy++) {
        for (int64_t cx = range.x0; cx < range.x1; cx++) {
            struct place place = {cx, cy, level};
            struct place_entry *entry = place_table_find(&map->places, place, cache->round);
            if (entry && !has_terrain)
                entry->version = 0; /* so that it is asked for again, with its terrain */
            nearby->states[at++] = (uint8_t)add_chunk(&job, place);
        }
    }
    if (job.no_memory) {
        nearby->range = (struct box){0};
        nearby->ground_count = nearby->thing_count = 0;
    }
    order_things(nearby);
    return !job.no_memory;
}

bool nearby_is_current(const struct nearby *nearby, struct box part) {
    if (!box_is_empty(part) && !box_encloses(nearby->range, part))
        return false;
    for (int64_t cy = part.y0; cy < part.y1; cy++)
        for (int64_t cx = part.x0; cx < part.x1; cx++)
            if (nearby_state(nearby, cx, cy) != CHUNK_CURRENT)
                return false;
    return true;
}
