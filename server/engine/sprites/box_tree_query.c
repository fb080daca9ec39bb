#include "engine/sprites/box_tree_node.h"

/* No box lies beyond this, even with the tree's margin around it. */
#define WORLD_LIMIT (INT64_C(1) << 45)

struct convex_region convex_region_of(struct box box) {
    return (struct convex_region){
        .planes = {{-1, 0, -clamp64(box.x0, -WORLD_LIMIT, WORLD_LIMIT)},
                   {0, -1, -clamp64(box.y0, -WORLD_LIMIT, WORLD_LIMIT)},
                   {1, 0, clamp64(box.x1, -WORLD_LIMIT, WORLD_LIMIT) - 1},
                   {0, 1, clamp64(box.y1, -WORLD_LIMIT, WORLD_LIMIT) - 1}},
        .count = 4,
    };
}

/* True if the box's pixel that is deepest in the half-plane lies in it. */
static bool reaches_into(struct half_plane plane, const struct box *box) {
    int64_t x = plane.a > 0 ? box->x0 : box->x1 - 1, y = plane.b > 0 ? box->y0 : box->y1 - 1;
    return plane.a * x + plane.b * y <= plane.c;
}

static bool lies_within(struct half_plane plane, const struct box *box) {
    return !reaches_into((struct half_plane){-plane.a, -plane.b, -plane.c - 1}, box);
}

/* Sets of planes and of entries are bit masks. */
static unsigned entries_reaching(const struct box_node *node, const struct convex_region *region,
                                 unsigned planes) {
    unsigned entries = (1U << node->count) - 1;
    for (; planes; planes &= planes - 1) {
        struct half_plane plane = region->planes[__builtin_ctz(planes)];
        unsigned reaching = 0;
        for (int i = node->count; i-- > 0;)
            reaching = 2 * reaching + reaches_into(plane, &node->entries[i].bounds);
        entries &= reaching;
    }
    return entries;
}

static unsigned planes_cutting(const struct box *box, const struct convex_region *region,
                               unsigned planes) {
    for (unsigned rest = region->unmasked ? 0 : planes; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        planes &= ~((unsigned)lies_within(region->planes[i], box) << i);
    }
    return planes;
}

/* `planes` are those that the node is not known to lie within. Returns the new end of `found`. */
static uint32_t *search(const struct box_node *node, const struct convex_region *region,
                        unsigned planes, uint32_t *found) {
    unsigned entries = entries_reaching(node, region, planes);
    for (; entries; entries &= entries - 1) {
        const struct box_entry *entry = &node->entries[__builtin_ctz(entries)];
        if (node->height == 0)
            *found++ = entry->key;
        else
            found =
                search(entry->child, region, planes_cutting(&entry->bounds, region, planes), found);
    }
    return found;
}

size_t box_tree_query(const struct box_tree *tree, const struct convex_region *region,
                      uint32_t *found) {
    if (!tree->root)
        return 0;
    return (size_t)(search(tree->root, region, (1U << region->count) - 1, found) - found);
}
