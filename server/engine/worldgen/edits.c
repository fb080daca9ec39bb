#include "engine/worldgen/edits.h"

#include "engine/map/edited_block.h"
#include "engine/worldgen/rotated_grid.h"

bool edits_prepare(struct map *draft, int32_t bx, int32_t by, struct fault *fault) {
    struct block_tree *tree = &draft->trees[0];
    if (block_tree_find(tree, bx, by))
        return true;
    struct block *block = block_tree_write(tree, bx, by);
    if (!block)
        return fail_no_memory(fault);
    block->origin = world_block_for_edit(draft, bx, by);
    tree->new_bytes += GENERATED_BLOCK_BYTES;
    return (block->origin && block_copy(block, block->origin)) || fail_no_memory(fault);
}

struct edit_search {
    struct cell_layout layout;
    struct box box; /* of the world, or of the rotated grid */
    uint64_t sum;
    void (*visit)(const struct tile_edit *edit, void *context);
    void *context;
};

/* A slope that lies wholly in the box counts even if it faces away and paints nothing, as it does
 * in a node's sum. */
static bool has_ink_in(const struct edit_search *search, const struct block *block,
                       isobake_tile tile) {
    struct placed_art placed;
    return place_cell(&search->layout, block, tile.x, tile.y, &placed) &&
           (placed_has_ink_in(&search->layout, &placed, search->box) ||
            box_encloses(search->box, placed_extent(&search->layout, &placed).box));
}

static bool add_with_ink(const struct node *node, void *context) {
    struct edit_search *search = context;
    if (!node->summary.edits || box_encloses(search->box, node->summary.extent.box)) {
        search->sum += node->summary.edits;
        return false;
    }
    const struct block *block = (const struct block *)node;
    for (int i = 0; node->level == 0 && i < BLOCK_CELLS; i++) {
        isobake_tile tile = block_tile(block, i);
        uint64_t hash = edited_tile_hash(block, tile);
        if (hash && (has_ink_in(search, block, tile) || has_ink_in(search, block->origin, tile)))
            search->sum += hash;
    }
    return true;
}

uint64_t edits_with_ink_in(const struct map *map, struct box box) {
    struct edit_search search = {.layout = cell_layout_of(map->def, 0), .box = box};
    struct extent area = extent_of_box(map->def->grid, box);
    block_tree_visit(&map->trees[0], &area, add_with_ink, &search);
    return search.sum;
}

static void take_edit(struct edit_search *search, const struct block *block, int64_t across,
                      int64_t down) {
    isobake_tile tile = {(int32_t)((down + across) / 2), (int32_t)((down - across) / 2)};
    uint64_t hash = edited_tile_hash(block, tile);
    search->sum += hash;
    if (!hash || !search->visit)
        return;
    size_t index = block_cell_index(tile.x, tile.y);
    uint32_t cell = block->cells[index];
    int32_t height = block_facet(block, tile.x, tile.y).top;
    search->visit(
        &(struct tile_edit){across, down, cell != block->origin->cells[index],
                            cell && height != block_facet(block->origin, tile.x, tile.y).top, cell,
                            height},
        search->context);
}

static bool add_within(const struct node *node, void *context) {
    struct edit_search *search = context;
    struct box whole =
        rotated_box_of_blocks(node->bx, node->by, INT64_C(1) << node->level * BRANCH_SHIFT);
    struct box part = box_intersection(whole, search->box);
    if (!node->summary.edits || box_is_empty(part))
        return false;
    if (!search->visit && box_encloses(search->box, whole)) {
        search->sum += node->summary.edits;
        return false;
    }
    for (int64_t down = part.y0; node->level == 0 && down < part.y1; down++) {
        int64_t half = min64(down - whole.y0, whole.y1 - 1 - down);
        int64_t middle = whole.x0 + BLOCK_SIZE - 1;
        for (int64_t across = middle - half; across <= middle + half; across += 2)
            if (across >= part.x0 && across < part.x1)
                take_edit(search, (const struct block *)node, across, down);
    }
    return true;
}

static void search_rotated(const struct map *map, struct edit_search *search) {
    const struct node *root = map->trees[0].root;
    if (root)
        block_tree_visit(&map->trees[0], &root->summary.extent, add_within, search);
}

uint64_t edits_within(const struct map *map, struct box rotated) {
    struct edit_search search = {.box = rotated};
    search_rotated(map, &search);
    return search.sum;
}

void edits_visit(const struct map *map, struct box rotated,
                 void (*visit)(const struct tile_edit *edit, void *context), void *context) {
    search_rotated(map, &(struct edit_search){.box = rotated, .visit = visit, .context = context});
}
