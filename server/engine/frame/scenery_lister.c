#include "engine/frame/scenery_lister.h"

#include "base/array.h"
#include "engine/map/art_hit.h"
#include "engine/map/layer_walk.h"
#include "engine/sprites/sorted_layers.h"
#include "scene/terrain_block.h"

#include <stdlib.h>

enum { CELLS_PER_THING = 64 }; /* visiting this many cells costs as much as listing one thing */

/* An animation that the list has already. */
struct lister_memo {
    const struct tile_animation *animation;
    uint32_t tint, index;
    bool mask_only;
};

void scenery_lister_finish(struct scenery_lister *lister) {
    free(lister->list.frame_counts);
    free(lister->list.frames);
    free(lister->list.items);
    free(lister->memos);
    free(lister->overlay);
}

static bool fail(struct scenery_lister *lister) {
    lister->failed = true;
    return fail_no_memory(&lister->parts->task->fault);
}

static bool add_frame(struct scenery_lister *lister, const struct art *art, struct box clip,
                      uint32_t tint, int64_t end_ms) {
    struct box part = box_intersection(art_box(art), clip);
    struct scenery_frame *frame = &lister->list.frames[lister->list.frame_count++];
    *frame = (struct scenery_frame){.end_ms = end_ms};
    if (box_is_empty(part))
        return true;
    *frame = (struct scenery_frame){
        scenery_parts_add_image(lister->parts, art, part, tint,
                                lister->section == SECTION_BAKED ? IMAGE_MASK : IMAGE_ART),
        end_ms,
        (int32_t)part.x0,
        (int32_t)part.y0,
        (int32_t)(part.x1 - part.x0),
        (int32_t)(part.y1 - part.y0)};
    return frame->stamp || fail(lister);
}

static bool append_animation(struct scenery_lister *lister, const struct tile_animation *animation,
                             struct box clip, uint32_t tint) {
    struct scenery_list *list = &lister->list;
    if (!ARRAY_RESERVE(list->frame_counts, lister->animation_capacity, list->animation_count + 1) ||
        !ARRAY_RESERVE(list->frames, lister->frame_capacity,
                       list->frame_count + animation->frame_count))
        return fail(lister);
    list->frame_counts[list->animation_count++] = animation->frame_count;
    for (uint32_t i = 0; i < animation->frame_count; i++)
        if (!add_frame(lister, animation->frames[i], clip, tint,
                       animation->clock ? animation->clock->ends_ms[i] : 0))
            return false;
    return true;
}

static struct box square_in_world(const struct scenery_lister *lister) {
    return box_moved(scenery_square(lister->square), lister->chunk.x0, lister->chunk.y0);
}

/* Art that is larger than a square, such as an image layer's, may be too large for a texture. */
static bool find_animation(struct scenery_lister *lister, const struct placed_art *placed,
                           uint32_t tint, uint32_t *index) {
    const struct tile_animation *animation = placed->animation;
    struct box reach = animation->extent.box;
    *index = (uint32_t)lister->list.animation_count;
    if (lister->section != SECTION_SORTED &&
        max64(reach.x1 - reach.x0, reach.y1 - reach.y0) > OVERLAY_SIDE)
        return append_animation(lister, animation,
                                box_moved(square_in_world(lister), -placed->x, -placed->y), tint);

    bool mask_only = lister->section == SECTION_BAKED;
    struct lister_memo *memo = &lister->memos[hash_with(animation->hash, tint) % LISTER_MEMOS];
    if (memo->animation == animation && memo->tint == tint && memo->mask_only == mask_only) {
        *index = memo->index;
        return true;
    }
    *memo = (struct lister_memo){animation, tint, *index, mask_only};
    return append_animation(lister, animation, reach, tint);
}

static void add_item(struct scenery_lister *lister, const struct placed_art *placed, uint32_t tint,
                     struct scenery_item item) {
    struct scenery_list *list = &lister->list;
    size_t count = scenery_list_items(list);
    if (lister->failed || count == SCENERY_MAX_ITEMS ||
        list->frame_count + placed->animation->frame_count > SCENERY_MAX_ITEMS ||
        !(ARRAY_RESERVE(list->items, lister->item_capacity, count + 1) || fail(lister)) ||
        !find_animation(lister, placed, tint, &item.animation))
        return;
    item.x = (int32_t)(placed->x - lister->chunk.x0);
    item.y = (int32_t)(placed->y - lister->chunk.y0);
    item.tile = placed->cell;
    item.layer = (uint16_t)lister->layer;
    item.square = (uint8_t)lister->square;
    list->items[count] = item;
    list->item_counts[lister->section]++;
}

/* The client applies a view's tints to the sorted layers itself. */
static uint32_t tint_of_layer(const struct scenery_lister *lister) {
    const struct map_def *def = lister->map->def;
    return lister->section == SECTION_SORTED ? def->layers[lister->layer].tint
                                             : layer_tint(lister->ground, def, lister->layer);
}

static void add_draw(struct scenery_lister *lister, const struct placed_art *placed,
                     struct scenery_item item) {
    uint32_t tint = pixel_scale(tint_of_layer(lister), placed->opacity);
    add_item(lister, placed, lister->section == SECTION_BAKED ? PIXEL_WHITE : tint, item);
}

static bool reaches(const struct placed_art *placed, struct box box) {
    return box_meets(box_moved(placed->animation->extent.box, placed->x, placed->y), box);
}

static void visit_overlay(const struct placed_art *placed, void *context) {
    struct scenery_lister *lister = context;
    if (overlay_takes(lister->overlay, placed))
        add_draw(lister, placed, (struct scenery_item){.cell = placed->tile});
}

static void visit_baked(const struct placed_art *placed, void *context) {
    if (reaches(placed, square_in_world(context)))
        add_draw(context, placed, (struct scenery_item){.cell = placed->tile});
}

static void visit_sorted(const struct placed_art *placed, void *context) {
    struct scenery_lister *lister = context;
    if (!reaches(placed, lister->chunk))
        return;
    isobake_box box = sorted_tile_box(lister->map->def, lister->layer, placed);
    add_draw(lister, placed, (struct scenery_item){.cell = placed->tile, .box = box});
}

static void visit_object(size_t number, void *context) {
    struct scenery_lister *lister = context;
    const struct decal *decal = &map_objects(lister->map, lister->layer)->decals[number];
    struct placed_art placed = {decal->animation, decal->x, decal->y, decal->opacity,
                                .cell = decal->cell};
    bool is_sorted = lister->section == SECTION_SORTED;
    if (!reaches(&placed, is_sorted ? lister->chunk : square_in_world(lister)))
        return;
    struct scenery_item item = {.cell =
                                    art_hit_of_decal(lister->map->def, lister->layer, decal).tile,
                                .object = (uint32_t)number,
                                .object_id = decal->object->id,
                                .is_object = true};
    if (is_sorted)
        item.box = sorted_object_box(lister->map->def, lister->layer, decal);
    add_draw(lister, &placed, item);
}

/* The overlay walks every layer as the baker does. The other sections go through objects one by
 * one, since their items carry the objects' ids. */
static void add_layers(struct scenery_lister *lister, const struct layer_set *layers,
                       struct box area, layer_walk_visitor *visit) {
    const struct map_def *def = lister->map->def;
    for (lister->layer = 0; lister->layer < def->layer_count; lister->layer++) {
        const struct layer *layer = &def->layers[lister->layer];
        if (!layer_set_has(layers, lister->layer) || !tint_of_layer(lister))
            continue;
        if (lister->section == SECTION_OVERLAY || layer->kind == LAYER_TILES) {
            struct layer_walk walk = layer_walk_prepare(lister->map, lister->layer, area);
            layer_walk_forward(&walk, visit, lister);
        } else if (layer->kind == LAYER_OBJECTS) {
            decal_index_search(map_objects(lister->map, lister->layer)->index, area, visit_object,
                               lister);
        }
    }
}

static void add_squares(struct scenery_lister *lister, enum scenery_section section, int level) {
    lister->section = section;
    for (lister->square = 0; lister->square < 1 << 2 * level; lister->square++) {
        struct box square = square_in_world(lister);
        if (section == SECTION_OVERLAY)
            overlay_begin(lister->overlay, square.x0, square.y0);
        add_layers(lister, &lister->ground->layers, square,
                   section == SECTION_OVERLAY ? visit_overlay : visit_baked);
    }
    lister->square = 0;
}

static bool begin_list(struct scenery_lister *lister, struct box chunk) {
    struct scenery_list *list = &lister->list;
    *list = (struct scenery_list){list->frame_counts, list->frames, .items = list->items};
    lister->chunk = chunk;
    lister->section = SECTION_SORTED;
    if (!lister->memos && !(lister->memos = malloc(LISTER_MEMOS * sizeof *lister->memos)))
        return fail(lister);
    memset(lister->memos, 0, LISTER_MEMOS * sizeof *lister->memos);
    return true;
}

static bool end_list(struct scenery_lister *lister, uint64_t *stamp) {
    *stamp = 0;
    if (lister->failed || !scenery_list_items(&lister->list))
        return !lister->failed;
    struct listed_bytes *listed =
        scenery_parts_new_list(lister->parts, scenery_list_size(&lister->list));
    if (!listed)
        return false;
    scenery_list_write(&lister->list, listed->bytes);
    *stamp = scenery_parts_add_list(lister->parts, listed);
    return *stamp != 0;
}

bool list_chunk_scenery(struct scenery_lister *lister, struct chunk_key key, uint64_t *stamp) {
    const struct map_def *def = lister->map->def;
    if (!begin_list(lister, chunk_box(key)))
        return false;
    if (lister->ground->has_overlay) {
        if (!lister->overlay && !(lister->overlay = malloc(sizeof *lister->overlay)))
            return fail(lister);
        add_squares(lister, SECTION_OVERLAY, key.level);
    }
    lister->section = SECTION_SORTED;
    add_layers(lister, &lister->sorted, lister->chunk, visit_sorted);
    if (lister->lists_baked && key.level <= MAX_OVERLAY_LEVEL && !def->has_palette)
        add_squares(lister, SECTION_BAKED, key.level);
    return end_list(lister, stamp);
}

bool list_tile_art(struct scenery_lister *lister, uint32_t cell, uint64_t *stamp) {
    struct tileset *tileset = &lister->map->def->tileset;
    if (!begin_list(lister, (struct box){0}))
        return false;
    if (tileset_find(tileset, cell)) {
        struct placed_art placed = {
            .animation = tileset_prepare(tileset, cell, &lister->parts->task->fault), .cell = cell};
        if (!placed.animation)
            return false;
        lister->layer = 0;
        add_item(lister, &placed, PIXEL_WHITE, (struct scenery_item){0});
    }
    return end_list(lister, stamp);
}

static void add_ground(struct terrain_block *terrain, const struct tileset *tileset,
                       const struct block *block) {
    for (int i = 0; i < BLOCK_CELLS; i++) {
        uint32_t cell = block->cells[i];
        if (!cell)
            continue;
        terrain->tiles[i / BLOCK_SIZE][i % BLOCK_SIZE] = cell;
        terrain->elevations[i / BLOCK_SIZE][i % BLOCK_SIZE] =
            (int16_t)tileset_find(tileset, cell)->elevation;
    }
    if (block->heights)
        memcpy(terrain->heights, block->heights, sizeof terrain->heights);
}

static void add_blockers(struct terrain_block *terrain, const struct block *block) {
    for (int i = 0; i < BLOCK_CELLS; i++)
        terrain->blockers[i / BLOCK_SIZE] |= (uint16_t)((block->cells[i] != 0) << i % BLOCK_SIZE);
}

bool list_terrain_block(struct scenery_lister *lister, isobake_tile block, uint64_t *stamp) {
    const struct map *map = lister->map;
    struct terrain_block terrain = {0};
    bool is_stored = false;
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        const struct block *stored = block_tree_find(&map->trees[layer], block.x, block.y);
        if (stored)
            add_ground(&terrain, &map->def->tileset, stored);
        if (stored && layer == lister->blocking_layer)
            add_blockers(&terrain, stored);
        is_stored |= stored != NULL;
    }
    if (!is_stored && map_is_generated(map)) {
        struct block *generated = map->ops->block(map, block.x, block.y);
        if (!generated)
            return fail(lister);
        add_ground(&terrain, &map->def->tileset, generated);
        if (!lister->blocking_layer)
            add_blockers(&terrain, generated);
        block_unref(generated);
    }
    struct listed_bytes *listed = scenery_parts_new_list(lister->parts, TERRAIN_BLOCK_BYTES);
    if (!listed)
        return false;
    listed->is_terrain = true;
    terrain_block_write(&terrain, listed->bytes);
    *stamp = scenery_parts_add_list(lister->parts, listed);
    return *stamp != 0;
}

struct estimate {
    struct box box;
    size_t things;
};

static bool count_node(const struct node *node, void *context) {
    struct estimate *estimate = context;
    if (node->level > 0 && !box_encloses(estimate->box, node->summary.extent.box))
        return true;
    estimate->things += node->summary.hash.count;
    return false;
}

static void count_object(size_t number, void *context) {
    (void)number;
    ((struct estimate *)context)->things++;
}

size_t estimate_scenery(const struct map *map, const struct layer_set *layers, struct box box) {
    struct estimate estimate = {box, 0};
    isobake_grid grid = map->def->grid;
    struct extent area = extent_of_box(grid, box);
    double cells = 0;
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        if (!layer_set_has(layers, layer))
            continue;
        decal_index_search(map_objects(map, layer)->index, box, count_object, &estimate);
        const struct node *root = map->trees[layer].root;
        struct box part = root ? box_intersection(box, root->summary.extent.box) : (struct box){0};
        if (box_is_empty(part))
            continue;
        block_tree_visit(&map->trees[layer], &area, count_node, &estimate);
        cells += 2.0 * (double)(part.x1 - part.x0) * (double)(part.y1 - part.y0) /
                 ((double)grid.tile_w * grid.tile_h);
    }
    return (size_t)fmax((double)estimate.things, cells / CELLS_PER_THING);
}
