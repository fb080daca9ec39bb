#include "engine/map/map.h"

#include "engine/map/edited_block.h"
#include "engine/map/placement.h"

#include <stdlib.h>

static struct map *allocate(struct map_def *def, struct fault *fault) {
    size_t layer_bytes = sizeof(struct block_tree) + sizeof(struct object_list *);
    struct map *map = calloc(1, sizeof *map + def->layer_count * layer_bytes);
    if (!map) {
        fail_no_memory(fault);
        return NULL;
    }
    atomic_init(&map->references, 1);
    map->def = map_def_ref(def);
    map->ops = &stored_map_ops;
    map->next_object_id = 1;
    map->objects = (struct object_list **)&map->trees[def->layer_count];
    return map;
}

struct map *map_create(struct map_def *def, struct fault *fault) {
    struct map *map = allocate(def, fault);
    map_def_unref(def);
    return map;
}

struct map *map_draft(const struct map *map, struct fault *fault) {
    struct map *draft = allocate(map->def, fault);
    if (!draft)
        return NULL;
    draft->drafted = true;
    draft->least_cost = map->least_cost;
    draft->next_object_id = map->next_object_id;
    draft->ops = map->ops;
    draft->source = map->source;
    map->ops->ref_source(map->source);
    for (size_t i = 0; i < map->def->layer_count; i++) {
        draft->trees[i] = block_tree_share(&map->trees[i]);
        draft->objects[i] = object_list_ref(map->objects[i]);
    }
    return draft;
}

void map_unref(struct map *map) {
    if (!map || atomic_fetch_sub(&map->references, 1) != 1)
        return;
    for (size_t i = 0; i < map->def->layer_count; i++) {
        block_tree_finish(&map->trees[i]);
        object_list_unref(map->objects[i]);
    }
    map->ops->unref_source(map->source);
    map_def_unref(map->def);
    free(map);
}

static const struct block *block_at(const struct map *map, size_t layer, int32_t x, int32_t y) {
    return block_tree_find(&map->trees[layer], x >> BLOCK_SHIFT, y >> BLOCK_SHIFT);
}

/* Called before and after a change, for each tile that it affects. */
static void note_change(struct map *draft, size_t layer, int32_t x, int32_t y) {
    if (!draft->drafted)
        return;
    struct cell_layout layout = cell_layout_of(draft->def, layer);
    const struct block *block = block_at(draft, layer, x, y);
    struct placed_art placed;
    draft->differs = true;
    if (block && place_cell(&layout, block, x, y, &placed))
        change_list_add(&draft->changed, placed_extent(&layout, &placed).box);
}

bool map_set_cell(struct map *draft, size_t layer, int32_t x, int32_t y, uint32_t cell,
                  struct fault *fault) {
    cell = cell & CELL_ID_MASK ? cell & (CELL_ID_MASK | ~0u << CELL_FLIP_SHIFT) : 0;
    const struct block *old = block_at(draft, layer, x, y);
    if (cell == (old ? old->cells[block_cell_index(x, y)] : draft->ops->cell(draft, x, y)))
        return true;
    if (cell && !tileset_prepare(&draft->def->tileset, cell, fault))
        return false;
    if (!old && !draft->ops->prepare_edit(draft, x >> BLOCK_SHIFT, y >> BLOCK_SHIFT, fault))
        return false;
    struct block *block =
        block_tree_write(&draft->trees[layer], x >> BLOCK_SHIFT, y >> BLOCK_SHIFT);
    if (!block)
        return fail_no_memory(fault);
    note_change(draft, layer, x, y);
    block->cells[block_cell_index(x, y)] = cell;
    note_change(draft, layer, x, y);
    uint32_t cost = cell ? tileset_find(&draft->def->tileset, cell)->cost : 0;
    if (cost && (cost < draft->least_cost || !draft->least_cost))
        draft->least_cost = cost;
    return true;
}

static void note_corner_change(struct map *draft, int32_t x, int32_t y) {
    for (int i = 0; i < 4; i++)
        note_change(draft, 0, x - i % 2, y - i / 2);
}

bool map_set_height(struct map *draft, int32_t x, int32_t y, int16_t height, struct fault *fault) {
    if (height == map_height(draft, x, y))
        return true;
    for (int32_t by = (y - 1) >> BLOCK_SHIFT; by <= y >> BLOCK_SHIFT; by++)
        for (int32_t bx = (x - 1) >> BLOCK_SHIFT; bx <= x >> BLOCK_SHIFT; bx++)
            if (!draft->ops->prepare_edit(draft, bx, by, fault))
                return false;
    note_corner_change(draft, x, y);
    for (int32_t by = (y - 1) >> BLOCK_SHIFT; by <= y >> BLOCK_SHIFT; by++) {
        for (int32_t bx = (x - 1) >> BLOCK_SHIFT; bx <= x >> BLOCK_SHIFT; bx++) {
            struct block *block = block_tree_write(&draft->trees[0], bx, by);
            if (block && !block->heights)
                block->heights = calloc(BLOCK_CORNERS, sizeof(int16_t));
            if (!block || !block->heights)
                return fail_no_memory(fault);
            block->heights[(y - by * BLOCK_SIZE) * (BLOCK_SIZE + 1) + x - bx * BLOCK_SIZE] = height;
        }
    }
    note_corner_change(draft, x, y);
    return true;
}

bool map_set_objects(struct map *draft, size_t layer, struct object_list *list,
                     struct fault *fault) {
    if (!object_list_seal(list, &draft->def->layers[layer])) {
        object_list_unref(list);
        return fail_no_memory(fault);
    }
    object_list_unref(draft->objects[layer]);
    draft->objects[layer] = list;
    return true;
}

static void summarise(struct block *block, const void *context) {
    const struct cell_layout *layout = context;
    struct summary total = {.bytes = sizeof *block +
                                     (block->heights ? BLOCK_CORNERS * sizeof(int16_t) : 0)};
    for (int32_t i = 0; i < BLOCK_CELLS; i++) {
        int32_t x = block->node.bx * BLOCK_SIZE + i % BLOCK_SIZE;
        int32_t y = block->node.by * BLOCK_SIZE + i / BLOCK_SIZE;
        struct placed_art placed;
        if (!place_cell(layout, block, x, y, &placed))
            continue;
        total.least_cost =
            lesser_cost(total.least_cost, tileset_find(layout->tileset, placed.cell)->cost);
        struct extent extent = placed_extent(layout, &placed);
        if (box_is_empty(extent.box))
            continue;
        struct content_hash hash = placed_hash(&placed);
        extent_add(&total.extent, &extent);
        content_hash_add(&total.hash, &hash);
        total.overhang = box_union(
            total.overhang, box_moved(extent.box, -placed.x, -anchor_y(layout, (int64_t)x + y)));
        total.features |= (placed.animation->backdrop ? NODE_HAS_BACKDROPS : 0) |
                          (placed.sloped ? NODE_HAS_SLOPES : 0);
    }
    block->node.summary = total;
    if (block->origin)
        edited_block_summarise(block);
}

void map_seal_block(const struct map *map, struct block *block) {
    struct cell_layout layout = cell_layout_of(map->def, 0);
    summarise(block, &layout);
    block->node.unsealed = false;
}

void map_seal(struct map *draft) {
    for (size_t i = 0; i < draft->def->layer_count; i++) {
        struct cell_layout layout = cell_layout_of(draft->def, i);
        block_tree_seal(&draft->trees[i], summarise, &layout);
    }
}

uint32_t map_cell(const struct map *map, size_t layer, int32_t x, int32_t y) {
    const struct block *block = block_at(map, layer, x, y);
    return block ? block->cells[block_cell_index(x, y)] : map->ops->cell(map, x, y);
}

int16_t map_height(const struct map *map, int32_t x, int32_t y) {
    const struct block *block = map->def->has_palette ? block_at(map, 0, x, y) : NULL;
    return (int16_t)(block ? block_facet(block, x, y).top : map->ops->height(map, x, y));
}

size_t map_bytes(const struct map *map) {
    size_t bytes =
        sizeof *map->def + map->def->data_bytes + map->def->tileset.bytes + map->ops->source_bytes;
    for (size_t i = 0; i < map->def->layer_count; i++) {
        bytes += sizeof(struct layer) + map_objects(map, i)->bytes;
        if (map->trees[i].root)
            bytes += map->trees[i].root->summary.bytes;
    }
    return bytes;
}

size_t map_art_bytes(const struct map *map) {
    size_t bytes = map->def->tileset.art_bytes;
    for (size_t i = 0; i < map->def->layer_count; i++)
        bytes += map_objects(map, i)->art_bytes;
    return bytes;
}
