/* An incremental tree of bounding boxes over dense keys: an R-tree with all leaves at one depth.
 *
 * Each key's box is fattened, so a small move changes nothing, and a query may find keys that just
 * miss it. Boxes are not empty and lie within 2^44 of the origin. A zeroed tree is empty. */
#pragma once

#include "geometry/box.h"

#include <stddef.h>

enum {
    BOX_TREE_MARGIN = 16, /* pixels by which a box is fattened on every side */
    CONVEX_MAX_PLANES = 8
};

struct box_tree {
    struct box_node *root;
    struct box_node **leaves; /* by key, for keys below `known`; null if it is not held */
    size_t count, known, capacity;
    struct box_node *spare; /* nodes that are out of use, linked by `parent` */
    size_t spare_count, node_count;
};

/* The pixels with a * x + b * y <= c. `a` and `b` lie within 2^16 of zero, and `c` within 2^62. */
struct half_plane {
    int64_t a, b, c;
};

/* The pixels that lie in all of some half-planes. */
struct convex_region {
    struct half_plane planes[CONVEX_MAX_PLANES];
    int count;
    bool unmasked; /* test every plane at every node, as a reference for tests */
};

void box_tree_finish(struct box_tree *tree);
size_t box_tree_bytes(const struct box_tree *tree);

/* Reserves room in `leaves` for each key below `keys`, and `nodes` spare nodes. */
bool box_tree_prepare(struct box_tree *tree, size_t keys, size_t nodes);

static inline bool box_tree_contains(const struct box_tree *tree, uint32_t key) {
    return key < tree->known && tree->leaves[key];
}

/* True if the key is held and its fattened box encloses `bounds`. */
bool box_tree_covers(const struct box_tree *tree, uint32_t key, struct box bounds);

/* Inserts or moves. False, with nothing changed, without memory. */
bool box_tree_set(struct box_tree *tree, uint32_t key, struct box bounds);

/* Does nothing to a key that is not held. */
void box_tree_remove(struct box_tree *tree, uint32_t key);

/* Replaces all that the tree holds with `count` different keys, whose boxes are bounds[key]. It is
 * faster than setting each, and the tree is tighter. False, with nothing changed, without memory.
 */
bool box_tree_pack(struct box_tree *tree, const uint32_t *keys, size_t count,
                   const struct box *bounds);

struct convex_region convex_region_of(struct box box);

/* Finds the keys whose fattened boxes reach into every one of the half-planes. `found` has room
 * for all keys held. Returns how many it got. */
size_t box_tree_query(const struct box_tree *tree, const struct convex_region *region,
                      uint32_t *found);

/* Null if the structure is sound and each key's fattened box encloses bounds[key]. Otherwise it
 * says what is wrong. */
const char *box_tree_validate(const struct box_tree *tree, const struct box *bounds);
