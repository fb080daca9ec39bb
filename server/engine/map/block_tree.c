#include "engine/map/block_tree.h"

#include "geometry/terrain_internal.h"

#include <stdlib.h>
#include <string.h>

/* Added to block coordinates to make them positive. Every base-4 digit is 1, so the origin lies
 * inside a branch at every level, and a map around it needs no taller a tree than one beside it. */
enum { BIAS = 0x5555555 };

static int level_shift(unsigned level) {
    return (int)level * BRANCH_SHIFT;
}

/* The first block of the node of that level which covers block `b`. */
static int32_t node_start(int32_t b, unsigned level) {
    return ((b + BIAS) >> level_shift(level) << level_shift(level)) - BIAS;
}

static bool covers(const struct node *node, int32_t bx, int32_t by) {
    return ((uint32_t)(bx - node->bx) | (uint32_t)(by - node->by)) >> level_shift(node->level) == 0;
}

static size_t child_index(const struct node *branch, int32_t bx, int32_t by) {
    int shift = level_shift(branch->level - 1u);
    return (size_t)((by - branch->by) >> shift << BRANCH_SHIFT | (bx - branch->bx) >> shift);
}

static struct node *node_ref(struct node *node) {
    if (node)
        atomic_fetch_add(&node->references, 1);
    return node;
}

static void node_unref(struct node *node) {
    if (!node || atomic_fetch_sub(&node->references, 1) != 1)
        return;
    if (node->level == 0) {
        free(((struct block *)node)->heights);
        block_unref(((struct block *)node)->origin);
    }
    for (int i = 0; node->level > 0 && i < BRANCH_CHILDREN; i++)
        node_unref(((struct branch *)node)->children[i]);
    free(node);
}

static struct node *node_create(unsigned level, int32_t bx, int32_t by) {
    struct node *node = calloc(1, level ? sizeof(struct branch) : sizeof(struct block));
    if (node) {
        atomic_init(&node->references, 1);
        node->level = (uint8_t)level;
        node->unsealed = true;
        node->bx = node_start(bx, level);
        node->by = node_start(by, level);
    }
    return node;
}

struct block *block_create(int32_t bx, int32_t by) {
    return (struct block *)node_create(0, bx, by);
}

struct block *block_ref(const struct block *block) {
    return (struct block *)node_ref((struct node *)block);
}

void block_unref(struct block *block) {
    node_unref((struct node *)block);
}

bool block_copy(struct block *copy, const struct block *block) {
    if (block->origin)
        copy->origin = block_ref(block->origin);
    memcpy(copy->cells, block->cells, sizeof copy->cells);
    if (!block->heights)
        return true;
    copy->heights = malloc(BLOCK_CORNERS * sizeof(int16_t));
    if (copy->heights)
        memcpy(copy->heights, block->heights, BLOCK_CORNERS * sizeof(int16_t));
    return copy->heights != NULL;
}

/* Makes `*slot` a node that only this tree holds. */
static bool unshare(struct block_tree *tree, struct node **slot, unsigned level, int32_t bx,
                    int32_t by) {
    struct node *shared = *slot;
    if (shared && shared->unsealed)
        return true;
    struct node *copy = node_create(level, bx, by);
    if (!copy ||
        (shared && !level && !block_copy((struct block *)copy, (const struct block *)shared))) {
        node_unref(copy);
        return false;
    }
    for (int i = 0; shared && level && i < BRANCH_CHILDREN; i++)
        ((struct branch *)copy)->children[i] = node_ref(((struct branch *)shared)->children[i]);
    tree->new_bytes += level ? sizeof(struct branch) : sizeof(struct block);
    *slot = copy;
    node_unref(shared);
    return true;
}

struct block_tree block_tree_share(const struct block_tree *tree) {
    return (struct block_tree){.root = node_ref(tree->root)};
}

void block_tree_finish(struct block_tree *tree) {
    node_unref(tree->root);
    *tree = (struct block_tree){0};
}

const struct block *block_tree_find(const struct block_tree *tree, int32_t bx, int32_t by) {
    if (tree->recent && covers(&tree->recent->node, bx, by))
        return tree->recent;
    const struct node *node = tree->root;
    if (!node || !covers(node, bx, by))
        return NULL;
    while (node && node->level)
        node = ((const struct branch *)node)->children[child_index(node, bx, by)];
    return (const struct block *)node;
}

/* Where a block belongs, under branches that only this tree holds. Null without memory. */
static struct node **block_slot(struct block_tree *tree, int32_t bx, int32_t by) {
    while (tree->root && !covers(tree->root, bx, by)) {
        struct node *old = tree->root, *root = node_create(old->level + 1u, old->bx, old->by);
        if (!root)
            return NULL;
        ((struct branch *)root)->children[child_index(root, old->bx, old->by)] = old;
        tree->root = root;
    }
    struct node **slot = &tree->root;
    for (unsigned level = tree->root ? tree->root->level : 0; level > 0; level--) {
        if (!unshare(tree, slot, level, bx, by))
            return NULL;
        slot = &((struct branch *)*slot)->children[child_index(*slot, bx, by)];
    }
    return slot;
}

struct block *block_tree_write(struct block_tree *tree, int32_t bx, int32_t by) {
    if (tree->recent && covers(&tree->recent->node, bx, by))
        return tree->recent;
    struct node **slot = block_slot(tree, bx, by);
    if (!slot || !unshare(tree, slot, 0, bx, by))
        return NULL;
    return tree->recent = (struct block *)*slot;
}

bool block_tree_graft(struct block_tree *tree, const struct block *block) {
    struct node **slot = block_slot(tree, block->node.bx, block->node.by);
    if (slot)
        *slot = &block_ref(block)->node;
    return slot != NULL;
}

/* Whether the map is the same without it: a generated block whose edits were all undone, or a
 * stored one that was cleared. */
static bool is_needless(const struct block *block) {
    static const uint32_t no_cells[BLOCK_CELLS];
    if (block->origin)
        return !block->node.summary.edits;
    return !block->heights && !memcmp(block->cells, no_cells, sizeof no_cells);
}

/* False if it has no children. */
static bool summarise_branch(struct branch *branch) {
    struct summary total = {.bytes = sizeof(struct branch)};
    for (int i = 0; i < BRANCH_CHILDREN; i++) {
        const struct node *child = branch->children[i];
        if (!child)
            continue;
        extent_add(&total.extent, &child->summary.extent);
        content_hash_add(&total.hash, &child->summary.hash);
        total.overhang = box_union(total.overhang, child->summary.overhang);
        total.edits += child->summary.edits;
        total.features |= child->summary.features;
        total.least_cost = lesser_cost(total.least_cost, child->summary.least_cost);
        total.bytes += child->summary.bytes;
    }
    branch->node.summary = total;
    return total.bytes > sizeof(struct branch);
}

static void seal_node(struct node **slot, void (*summarise)(struct block *, const void *),
                      const void *context) {
    struct node *node = *slot;
    if (!node || !node->unsealed)
        return;
    node->unsealed = false;
    if (node->level == 0)
        summarise((struct block *)node, context);
    for (int i = 0; node->level > 0 && i < BRANCH_CHILDREN; i++)
        seal_node(&((struct branch *)node)->children[i], summarise, context);
    if (node->level ? !summarise_branch((struct branch *)node)
                    : is_needless((struct block *)node)) {
        node_unref(node);
        *slot = NULL;
    }
}

void block_tree_seal(struct block_tree *tree,
                     void (*summarise)(struct block *block, const void *context),
                     const void *context) {
    seal_node(&tree->root, summarise, context);
    tree->recent = NULL;
}

static void visit_node(const struct node *node, const struct extent *area,
                       bool (*visit)(const struct node *, void *), void *context) {
    if (!visit(node, context) || node->level == 0)
        return;
    for (int i = 0; i < BRANCH_CHILDREN; i++) {
        const struct node *child = ((const struct branch *)node)->children[i];
        if (child && extent_meets(&child->summary.extent, area))
            visit_node(child, area, visit, context);
    }
}

void block_tree_visit(const struct block_tree *tree, const struct extent *area,
                      bool (*visit)(const struct node *node, void *context), void *context) {
    if (tree->root && extent_meets(&tree->root->summary.extent, area))
        visit_node(tree->root, area, visit, context);
}

void block_tree_each_block(const struct block_tree *tree,
                           void (*visit)(const struct block *block, void *context), void *context) {
    const struct node *node = tree->root;
    if (node && node->level == 0)
        visit((const struct block *)node, context);
    for (int i = 0; node && node->level > 0 && i < BRANCH_CHILDREN; i++)
        block_tree_each_block(
            &(struct block_tree){.root = ((const struct branch *)node)->children[i]}, visit,
            context);
}
