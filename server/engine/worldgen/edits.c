#include "engine/worldgen/edits.h"

#include "engine/worldgen/span.h"

#include <string.h>

bool edits_open(struct map *draft, int32_t bx, int32_t by, struct fault *fault) {
    struct block_tree *tree = &draft->trees[0];
    if (block_tree_find(tree, bx, by))
        return true;
    struct block *block = block_tree_write(tree, bx, by);
    if (!block)
        return fail_no_memory(fault);
    block->origin = world_block(draft, bx, by);
    tree->new_bytes += GENERATED_BLOCK_BYTES;
    return (block->origin && block_copy(block, block->origin)) || fail_no_memory(fault);
}

static isobake_tile tile_of(const struct block *block, int index) {
    return (isobake_tile){block->node.bx * BLOCK_SIZE + index % BLOCK_SIZE,
                          block->node.by * BLOCK_SIZE + index / BLOCK_SIZE};
}

/* 0 if the tile is as it was generated. */
static uint64_t edit_hash(const struct block *block, isobake_tile tile) {
    size_t index = block_cell_index(tile.x, tile.y);
    struct facet facet = block_facet(block, tile.x, tile.y);
    struct facet before = block_facet(block->origin, tile.x, tile.y);
    if (block->cells[index] == block->origin->cells[index] &&
        !memcmp(&facet, &before, sizeof facet))
        return 0;
    const int32_t parts[] = {tile.x, tile.y, facet.top, facet.right, facet.bottom, facet.left};
    uint64_t hash = block->cells[index];
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        hash = hash_with(hash, (uint32_t)parts[i]);
    return hash;
}

void edits_summarise(struct block *block) {
    struct summary *summary = &block->node.summary;
    const struct summary *origin = &block->origin->node.summary;
    extent_add(&summary->extent, &origin->extent);
    summary->bytes += origin->bytes;
    for (int i = 0; i < BLOCK_CELLS; i++)
        summary->edits += edit_hash(block, tile_of(block, i));
}

struct search {
    struct placer placer;
    struct box box; /* of the world, or a span */
    uint64_t sum;
    void (*visit)(const struct tile_edit *edit, void *context);
    void *context;
};

/* Like an enclosed node, this counts an enclosed slope that faces away and paints nothing. */
static bool inks(const struct search *search, const struct block *block, isobake_tile tile) {
    struct placed placed;
    return place_cell(&search->placer, block, tile.x, tile.y, &placed) &&
           (placed_has_ink_in(&search->placer, &placed, search->box) ||
            box_encloses(search->box, placed_extent(&search->placer, &placed).box));
}

static bool add_inking(const struct node *node, void *context) {
    struct search *search = context;
    if (!node->summary.edits || box_encloses(search->box, node->summary.extent.box)) {
        search->sum += node->summary.edits;
        return false;
    }
    const struct block *block = (const struct block *)node;
    for (int i = 0; node->level == 0 && i < BLOCK_CELLS; i++) {
        isobake_tile tile = tile_of(block, i);
        uint64_t hash = edit_hash(block, tile);
        if (hash && (inks(search, block, tile) || inks(search, block->origin, tile)))
            search->sum += hash;
    }
    return true;
}

uint64_t edits_inking(const struct map *map, struct box box) {
    struct search search = {.placer = placer_of(map->def, 0), .box = box};
    struct extent area = extent_of_box(map->def->grid, box);
    block_tree_visit(&map->trees[0], &area, add_inking, &search);
    return search.sum;
}

static void take_edit(struct search *search, const struct block *block, int64_t across,
                      int64_t down) {
    isobake_tile tile = {(int32_t)((down + across) / 2), (int32_t)((down - across) / 2)};
    uint64_t hash = edit_hash(block, tile);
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
    struct search *search = context;
    struct box whole = span_of_blocks(node->bx, node->by, INT64_C(1) << node->level * BRANCH_SHIFT);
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

static void search_span(const struct map *map, struct search *search) {
    const struct node *root = map->trees[0].root;
    if (root)
        block_tree_visit(&map->trees[0], &root->summary.extent, add_within, search);
}

uint64_t edits_within(const struct map *map, struct box span) {
    struct search search = {.box = span};
    search_span(map, &search);
    return search.sum;
}

void edits_visit(const struct map *map, struct box span,
                 void (*visit)(const struct tile_edit *edit, void *context), void *context) {
    search_span(map, &(struct search){.box = span, .visit = visit, .context = context});
}
