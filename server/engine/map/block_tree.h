/* A layer's blocks, in a persistent tree with 4 by 4 children to a branch.
 *
 * Writing copies the path from the root to the block, so versions share all the rest. Each node
 * sums up what lies below it, which lets a query skip or accept whole regions at any zoom. */
#pragma once

#include "geometry/extent.h"

#include <stdatomic.h>
#include <stddef.h>

enum {
    BLOCK_SHIFT = 4,
    BLOCK_SIZE = ISOBAKE_BLOCK_SIZE,
    BLOCK_CELLS = BLOCK_SIZE * BLOCK_SIZE,
    BLOCK_CORNERS = (BLOCK_SIZE + 1) * (BLOCK_SIZE + 1),
    BRANCH_SHIFT = 2,
    BRANCH_CHILDREN = 16,
};

/* A hash of a set of tiles or decals. The hashes of disjoint sets add up to the hash of their
 * union. */
struct content_hash {
    uint64_t sum;    /* of a hash of each member's art and position */
    uint64_t clocks; /* the `bit` of each of their animation clocks (tile_animation.h) */
    uint64_t count;
};

enum { NODE_HAS_BACKDROPS = 1, NODE_HAS_SLOPES = 2 };

/* Describes all the cells below a node. */
struct summary {
    struct extent extent;     /* of the ink, in the world */
    struct box overhang;      /* the furthest that ink lies from the anchor of its own cell */
    struct content_hash hash; /* of the cells that have ink */
    uint64_t edits;           /* in a generated map: the sum of a hash of each edited tile */
    unsigned features;
    uint32_t least_cost; /* of its walkable tiles, or 0 */
    size_t bytes;
};

struct node {
    atomic_uint references;
    uint8_t level;  /* 0 for a block */
    bool unsealed;  /* private to one draft, and its summary is out of date */
    int32_t bx, by; /* the first block that it covers */
    struct summary summary;
};

struct block {
    struct node node;
    /* Null on flat ground. Corners on a border are repeated in each block that they touch. */
    int16_t *heights;
    struct block *origin; /* in a generated map: the block as it was before any edit */
    uint32_t cells[BLOCK_CELLS];
};

struct branch {
    struct node node;
    struct node *children[BRANCH_CHILDREN];
};

/* Zero is an empty tree. */
struct block_tree {
    struct node *root;
    struct block *recent; /* the block that a draft last wrote to */
    size_t new_bytes;     /* allocated by a draft for nodes of its own */
};

static inline size_t block_cell_index(int64_t x, int64_t y) {
    return (size_t)((y & (BLOCK_SIZE - 1)) << BLOCK_SHIFT | (x & (BLOCK_SIZE - 1)));
}

/* The tile of the grid that `cells[index]` holds. */
static inline isobake_tile block_tile(const struct block *block, int index) {
    return (isobake_tile){block->node.bx * BLOCK_SIZE + index % BLOCK_SIZE,
                          block->node.by * BLOCK_SIZE + index / BLOCK_SIZE};
}

/* The `count` of a uniform chunk: one that shows a single tile on flat ground throughout. */
#define UNIFORM_COUNT UINT64_MAX

static inline bool content_hash_is_uniform(struct content_hash hash) {
    return hash.count == UNIFORM_COUNT;
}

static inline void content_hash_add(struct content_hash *total, const struct content_hash *part) {
    total->sum += part->sum;
    total->clocks |= part->clocks;
    total->count += part->count;
}

/* An empty, unsealed block outside any tree. Null without memory. */
struct block *block_create(int32_t bx, int32_t by);
struct block *block_ref(const struct block *block);
void block_unref(struct block *block);

/* Gives an empty block the cells and heights of another. False without memory. */
bool block_copy(struct block *copy, const struct block *block);

struct block_tree block_tree_share(const struct block_tree *tree);
void block_tree_finish(struct block_tree *tree);

const struct block *block_tree_find(const struct block_tree *tree, int32_t bx, int32_t by);

/* A block that only this tree holds, made or copied if need be. Null without memory. */
struct block *block_tree_write(struct block_tree *tree, int32_t bx, int32_t by);

/* Adds a reference to a sealed block where the tree has none. False without memory. */
bool block_tree_graft(struct block_tree *tree, const struct block *block);

/* Brings the summaries up to date, through `summarise` for each block that was written to, and
 * drops the nodes that have become empty. */
void block_tree_seal(struct block_tree *tree,
                     void (*summarise)(struct block *block, const void *context),
                     const void *context);

/* Visits every node whose extent meets `area`, parents first. `visit` returns whether to go on to
 * the children of a branch. */
void block_tree_visit(const struct block_tree *tree, const struct extent *area,
                      bool (*visit)(const struct node *node, void *context), void *context);

/* Visits every block, even one without ink. */
void block_tree_each_block(const struct block_tree *tree,
                           void (*visit)(const struct block *block, void *context), void *context);
