#include "engine/map/layer_walk.h"

static bool add_summary(const struct node *node, void *context) {
    struct layer_walk *walk = context;
    if (node->level > 0 && !box_encloses(walk->area.box, node->summary.extent.box))
        return true;
    walk->overhang = box_union(walk->overhang, node->summary.overhang);
    walk->features |= node->summary.features;
    return false;
}

struct layer_walk layer_walk_prepare(const struct map *map, size_t layer, struct box box) {
    const struct block_tree *tree = &map->trees[layer];
    if (tree->root)
        box = box_intersection(box, tree->root->summary.extent.box);
    struct layer_walk walk = {.map = map,
                              .layer = layer,
                              .layout = cell_layout_of(map->def, layer),
                              .area = extent_of_box(map->def->grid, box)};
    block_tree_visit(tree, &walk.area, add_summary, &walk);
    return walk;
}

/* The cells whose art can reach the area: x - y along the box's x, and x + y along its y. */
static struct box reaching_cells(const struct layer_walk *walk) {
    if (box_is_empty(walk->overhang))
        return (struct box){0};
    struct box box = walk->area.box, overhang = walk->overhang;
    return cells_anchored_in(&walk->layout,
                             (struct box){box.x0 - overhang.x1 + 1, box.y0 - overhang.y1 + 1,
                                          box.x1 - overhang.x0, box.y1 - overhang.y0});
}

/* Row after row crosses the same few blocks, so a walk keeps those that it has found. */
struct row_walk {
    const struct layer_walk *walk;
    struct box cells;
    const struct block *blocks[4][4]; /* by the low bits of their place; null if not yet found */
};

static inline const struct block *block_at(struct row_walk *rows, int64_t x, int64_t y) {
    int32_t bx = (int32_t)(x >> BLOCK_SHIFT), by = (int32_t)(y >> BLOCK_SHIFT);
    const struct block **kept = &rows->blocks[by & 3][bx & 3];
    if (!*kept || (*kept)->node.bx != bx || (*kept)->node.by != by)
        *kept = block_tree_find(&rows->walk->map->trees[rows->walk->layer], bx, by);
    return *kept;
}

/* Whether the tile at (x, y) is sunk as deep as `cell`, on level ground. */
static inline bool is_as_deep(struct row_walk *rows, int64_t x, int64_t y, uint32_t cell) {
    const struct block *block = block_at(rows, x, y);
    if (!block || block->node.summary.features & NODE_HAS_SLOPES)
        return false;
    const struct tileset *tileset = rows->walk->layout.tileset;
    uint32_t other = block->cells[block_cell_index(x, y)];
    return other == cell || (other && tileset_find(tileset, other)->elevation <=
                                          tileset_find(tileset, cell)->elevation);
}

/* Where both tiles behind a pit are as deep, their walls and floors cover all of its walls. */
static bool backdrop_shows(struct row_walk *rows, const struct block *block, int64_t x, int64_t y) {
    uint32_t cell = block->cells[block_cell_index(x, y)];
    return cell && tileset_animation(rows->walk->layout.tileset, cell)->backdrop &&
           !(is_as_deep(rows, x - 1, y, cell) && is_as_deep(rows, x, y - 1, cell));
}

/* One row of the screen, from the left: the cells with x + y == sum. */
ALWAYS_INLINE void walk_row(struct row_walk *rows, int64_t sum, bool backdrops,
                            layer_walk_visitor *visit, void *context) {
    const struct cell_layout layout = rows->walk->layout; /* a copy that no visitor can change */
    int64_t end = (sum + rows->cells.x1 + 1) >> 1;
    for (int64_t x = (sum + rows->cells.x0 + 1) >> 1; x < end;) {
        int64_t y = sum - x;
        int64_t in_block = min64(BLOCK_SIZE - (x & (BLOCK_SIZE - 1)), (y & (BLOCK_SIZE - 1)) + 1);
        int64_t stop = min64(x + in_block, end);
        const struct block *block = block_at(rows, x, y);
        if (!block || (backdrops && !(block->node.summary.features & NODE_HAS_BACKDROPS)))
            x = stop;
        for (; x < stop; x++) {
            struct placed_art placed;
            if ((!backdrops || backdrop_shows(rows, block, x, sum - x)) &&
                place_cell(&layout, block, (int32_t)x, (int32_t)(sum - x), &placed))
                visit(&placed, context);
        }
    }
}

static void walk_repeats(const struct layer *layer, const struct decal *decal, struct box box,
                         layer_walk_visitor *visit, void *context) {
    struct box ink = box_moved(decal->animation->extent.box, decal->x, decal->y),
               copies = {0, 0, 1, 1};
    if (layer->repeat_w) {
        copies.x0 = ceil_div(box.x0 - ink.x1 + 1, layer->repeat_w);
        copies.x1 = ceil_div(box.x1 - ink.x0, layer->repeat_w);
    }
    if (layer->repeat_h) {
        copies.y0 = ceil_div(box.y0 - ink.y1 + 1, layer->repeat_h);
        copies.y1 = ceil_div(box.y1 - ink.y0, layer->repeat_h);
    }
    for (int64_t row = copies.y0; row < copies.y1; row++)
        for (int64_t column = copies.x0; column < copies.x1; column++)
            visit(&(struct placed_art){.animation = decal->animation,
                                       .x = decal->x + column * layer->repeat_w,
                                       .y = decal->y + row * layer->repeat_h,
                                       .opacity = decal->opacity},
                  context);
}

struct decal_search {
    const struct layer *layer;
    const struct decal *decals;
    struct box box;
    layer_walk_visitor *visit;
    void *context;
};

static void visit_decal(size_t number, void *context) {
    const struct decal_search *search = context;
    const struct decal *decal = &search->decals[number];
    if (box_meets(decal_box(search->layer, decal), search->box))
        walk_repeats(search->layer, decal, search->box, search->visit, search->context);
}

static void walk_decals(const struct layer_walk *walk, layer_walk_visitor *visit, void *context) {
    const struct object_list *list = map_objects(walk->map, walk->layer);
    struct decal_search search = {&walk->map->def->layers[walk->layer], list->decals,
                                  walk->area.box, visit, context};
    decal_index_search(list->index, search.box, visit_decal, &search);
}

void layer_walk_forward(const struct layer_walk *walk, layer_walk_visitor *visit, void *context) {
    struct row_walk rows = {walk, .cells = reaching_cells(walk)};
    for (int64_t sum = rows.cells.y0; sum < rows.cells.y1; sum++)
        walk_row(&rows, sum, false, visit, context);
    walk_decals(walk, visit, context);
}

void layer_walk_backdrops(const struct layer_walk *walk, layer_walk_visitor *visit, void *context) {
    if (!(walk->features & NODE_HAS_BACKDROPS))
        return;
    struct row_walk rows = {walk, .cells = reaching_cells(walk)};
    for (int64_t sum = rows.cells.y1 - 1; sum >= rows.cells.y0; sum--)
        walk_row(&rows, sum, true, visit, context);
}
