/* Builds a tree from the leaves up. Each level's entries are sorted into upright strips, each strip
 * from top to bottom, and that order is dealt out to nodes. */
#include "engine/sprites/box_tree_node.h"

#include "geometry/depth_keys.h"

#include <math.h>
#include <stdlib.h>

/* A full node would split as soon as an insertion passed through it. */
enum { PACKED_ENTRIES = BOX_NODE_ENTRIES - 2 };

struct packer {
    struct box_tree tree;
    struct box_entry *entries, *parents;
    struct keyed *order, *spare;
};

static size_t nodes_over(size_t entries) {
    return (entries + PACKED_ENTRIES - 1) / PACKED_ENTRIES;
}

static size_t nodes_in_tree(size_t keys) {
    return keys <= PACKED_ENTRIES ? 1 : nodes_over(keys) + nodes_in_tree(nodes_over(keys));
}

static void sort_into_strips(struct packer *packer, size_t count) {
    const struct box_entry *entries = packer->entries;
    struct keyed *order = packer->order;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (struct keyed){entries[i].bounds.x0 + entries[i].bounds.x1, i};
    keyed_sort(order, packer->spare, count);
    for (size_t i = 0; i < count; i++)
        order[i].key = entries[order[i].id].bounds.y0 + entries[order[i].id].bounds.y1;
    size_t strip = (size_t)ceil(sqrt((double)nodes_over(count))) * PACKED_ENTRIES;
    for (size_t start = 0; start < count; start += strip)
        keyed_sort(order + start, packer->spare, count - start < strip ? count - start : strip);
}

/* Replaces `count` entries with those of the nodes that now hold them. */
static void pack_level(struct packer *packer, size_t count, int height) {
    sort_into_strips(packer, count);
    for (size_t i = 0, made = 0; i < count; made++) {
        struct box_node *node = box_node_take(&packer->tree, height);
        for (; i < count && node->count < PACKED_ENTRIES; i++)
            box_node_append(&packer->tree, node, packer->entries[packer->order[i].id]);
        packer->parents[made] = box_entry_of_node(node);
        packer->tree.root = node;
    }
    struct box_entry *used = packer->entries;
    packer->entries = packer->parents;
    packer->parents = used;
}

static bool pack(struct packer *packer, const uint32_t *keys, size_t count,
                 const struct box *bounds) {
    packer->entries = calloc(count, sizeof *packer->entries);
    packer->parents = calloc(nodes_over(count), sizeof *packer->parents);
    packer->order = calloc(count, sizeof *packer->order);
    packer->spare = calloc(count, sizeof *packer->spare);
    if (!packer->entries || !packer->parents || !packer->order || !packer->spare)
        return false;
    int64_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        packer->entries[i] = box_entry_of_key(keys[i], bounds[keys[i]]);
        greatest = max64(greatest, keys[i]);
    }
    if (!box_tree_prepare(&packer->tree, (size_t)greatest + 1, nodes_in_tree(count)))
        return false;
    packer->tree.count = count;
    for (int height = 0; height == 0 || count > 1; count = nodes_over(count))
        pack_level(packer, count, height++);
    return true;
}

bool box_tree_pack(struct box_tree *tree, const uint32_t *keys, size_t count,
                   const struct box *bounds) {
    struct packer packer = {0};
    bool packed = count == 0 || pack(&packer, keys, count, bounds);
    box_tree_finish(packed ? tree : &packer.tree);
    if (packed)
        *tree = packer.tree;
    free(packer.entries);
    free(packer.parents);
    free(packer.order);
    free(packer.spare);
    return packed;
}
