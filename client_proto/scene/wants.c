#include "scene/wants.h"

/* The entry's stamp, even if it is out of date. */
static const struct place_entry *look_up(struct wants *wants, struct place place) {
    const struct place_entry *entry =
        place_table_find(&wants->map->places, place, wants->cache->round);
    return entry && entry->is_known ? entry : NULL;
}

static void want(struct wants *wants, struct place place) {
    struct place_entry *entry = place_table_put(&wants->map->places, place, wants->cache->round);
    if ((entry && entry->wanted_in == wants->frame) || wants->count == MAX_WANTED)
        return;
    if (entry)
        entry->wanted_in = wants->frame;
    wants->places[wants->count++] = place;
}

static const struct terrain_block *find_block(struct wants *wants, isobake_tile at) {
    struct recent_block *recent = &wants->recent[at.y & 7][at.x & 7];
    if (recent->frame != wants->frame || recent->place.x != at.x || recent->place.y != at.y) {
        struct place place = {at.x, at.y, LEVEL_OF_TERRAIN};
        const struct place_entry *entry = look_up(wants, place);
        const struct cached_part *part =
            entry ? picture_cache_find(wants->cache, entry->list, PART_TERRAIN) : NULL;
        *recent = (struct recent_block){part ? (const void *)part->data : NULL, at, wants->frame,
                                        !part || !held_map_trusts(wants->map, entry)};
        if (recent->is_wanted)
            want(wants, place);
    }
    wants->last = recent;
    wants->requested_terrain |= recent->is_wanted;
    wants->missed_terrain |= !recent->block;
    return recent->block;
}

static isobake_tile block_of(isobake_tile tile) {
    return (isobake_tile){(int32_t)floor_div(tile.x, TERRAIN_SIDE),
                          (int32_t)floor_div(tile.y, TERRAIN_SIDE)};
}

static isobake_ground read_ground(void *context, isobake_tile tile) {
    const struct terrain_block *block = find_block(context, block_of(tile));
    int x = tile.x & (TERRAIN_SIDE - 1), y = tile.y & (TERRAIN_SIDE - 1);
    return block ? (isobake_ground){block->tiles[y][x], block->elevations[y][x], 1}
                 : (isobake_ground){0};
}

/* A tile's far corners may belong to the next block, but its own block has them too. */
static int16_t read_height(void *context, isobake_tile corner) {
    struct wants *wants = context;
    const struct recent_block *last = wants->last;
    if (last && last->block) {
        uint64_t x = (uint64_t)(corner.x - (int64_t)last->place.x * TERRAIN_SIDE);
        uint64_t y = (uint64_t)(corner.y - (int64_t)last->place.y * TERRAIN_SIDE);
        if (x <= TERRAIN_SIDE && y <= TERRAIN_SIDE && last->block->heights[y][x])
            return last->block->heights[y][x];
        if (x <= TERRAIN_SIDE && y <= TERRAIN_SIDE &&
            last->block
                ->tiles[min64((int64_t)y, TERRAIN_SIDE - 1)][min64((int64_t)x, TERRAIN_SIDE - 1)])
            return 0; /* not merely the zero of a block that does not exist */
    }
    const struct terrain_block *block = find_block(wants, block_of(corner));
    return (
        int16_t)(block
                     ? block->heights[corner.y & (TERRAIN_SIDE - 1)][corner.x & (TERRAIN_SIDE - 1)]
                     : 0);
}

bool wants_blocks_light(void *context, int64_t x, int64_t y) {
    struct wants *wants = context;
    if (!box_contains(wants->map->bounds, x, y))
        return false;
    const struct terrain_block *block =
        find_block(wants, block_of((isobake_tile){(int32_t)x, (int32_t)y}));
    return block && block->blockers[y & (TERRAIN_SIDE - 1)] >> (x & (TERRAIN_SIDE - 1)) & 1;
}

void wants_begin(struct wants *wants, struct held_map *map, struct picture_cache *cache) {
    wants->map = map;
    wants->cache = cache;
    wants->frame++;
    wants->count = 0;
    wants->last = NULL;
    wants->terrain = (isobake_terrain){.source = {.grid = grid_or_default(map->grid),
                                                  .ground = read_ground,
                                                  .height = map->has_palette ? read_height : NULL,
                                                  .context = wants,
                                                  .lowest = map->lowest,
                                                  .highest = map->highest,
                                                  .least_cost = 1},
                                       .bounds = map->bounds,
                                       .version = cache->round};
}

const struct held_animation *wants_tile(struct wants *wants, uint32_t tile, int64_t time_ms,
                                        bool *exists) {
    struct place place = {tile, 0, LEVEL_OF_TILES};
    const struct place_entry *entry = look_up(wants, place);
    struct held_list *held = entry ? held_list_use(wants->cache, entry->list) : NULL;
    bool is_trusted = entry && held_map_trusts(wants->map, entry);
    *exists = !is_trusted || entry->list;
    if (*exists && (!is_trusted || !held || !held->is_whole))
        want(wants, place);
    if (!held || !held->list.animation_count)
        return NULL;
    held_list_set_time(held, time_ms);
    return held->animations;
}
