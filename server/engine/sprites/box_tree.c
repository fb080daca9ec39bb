#include "engine/sprites/box_tree_node.h"

#include "engine/sprites/resize.h"
#include "geometry/depth_keys.h"

#include <math.h>

/* Nodes */

/* As box_union(), without the cost of allowing for empty boxes. */
static struct box hull(struct box a, struct box b) {
    return (struct box){min64(a.x0, b.x0), min64(a.y0, b.y0), max64(a.x1, b.x1), max64(a.y1, b.y1)};
}

struct box_entry box_entry_of_node(struct box_node *node) {
    struct box bounds = node->entries[0].bounds;
    for (int i = 1; i < node->count; i++)
        bounds = hull(bounds, node->entries[i].bounds);
    return (struct box_entry){bounds, .child = node};
}

static struct box_entry *entry_in_parent(const struct box_node *node) {
    struct box_entry *entry = node->parent->entries;
    while (entry->child != node)
        entry++;
    return entry;
}

static struct box_entry *entry_in_leaf(const struct box_tree *tree, uint32_t key) {
    struct box_entry *entry = tree->leaves[key]->entries;
    while (entry->key != key)
        entry++;
    return entry;
}

static void give_back(struct box_tree *tree, struct box_node *node) {
    node->parent = tree->spare;
    tree->spare = node;
    tree->spare_count++;
}

bool box_tree_prepare(struct box_tree *tree, size_t keys, size_t nodes) {
    if (keys > tree->capacity) {
        size_t capacity = keys > 2 * tree->capacity ? keys : 2 * tree->capacity;
        if (!RESIZE(tree->leaves, capacity))
            return false;
        tree->capacity = capacity;
    }
    while (tree->known < keys)
        tree->leaves[tree->known++] = NULL;
    while (tree->spare_count < nodes) {
        struct box_node *node = malloc(sizeof *node);
        if (!node)
            return false;
        tree->node_count++;
        give_back(tree, node);
    }
    return true;
}

struct box_node *box_node_take(struct box_tree *tree, int height) {
    struct box_node *node = tree->spare;
    tree->spare = node->parent;
    tree->spare_count--;
    node->parent = NULL;
    node->height = height;
    node->count = 0;
    return node;
}

void box_node_append(struct box_tree *tree, struct box_node *node, struct box_entry entry) {
    node->entries[node->count++] = entry;
    if (node->height == 0)
        tree->leaves[entry.key] = node;
    else
        entry.child->parent = node;
}

static void free_subtree(struct box_node *node) {
    for (int i = 0; node->height > 0 && i < node->count; i++)
        free_subtree(node->entries[i].child);
    free(node);
}

void box_tree_finish(struct box_tree *tree) {
    if (tree->root)
        free_subtree(tree->root);
    while (tree->spare)
        free(box_node_take(tree, 0));
    free(tree->leaves);
    *tree = (struct box_tree){0};
}

size_t box_tree_bytes(const struct box_tree *tree) {
    return tree->capacity * sizeof *tree->leaves + tree->node_count * sizeof *tree->root;
}

/* Inserting */

static double area_of(struct box box) {
    return (double)(box.x1 - box.x0) * (double)(box.y1 - box.y0);
}

/* How much an entry must grow to take `added`. Between equals, the smaller entry costs less. */
static double cost_of(const struct box_entry *entry, struct box added) {
    double area = area_of(entry->bounds);
    return area_of(hull(entry->bounds, added)) - area + area * 0x1p-20;
}

static struct box_entry *cheapest_entry(struct box_node *node, struct box added) {
    struct box_entry *cheapest = node->entries;
    double least = INFINITY;
    for (int i = 0; i < node->count; i++) {
        double cost = cost_of(&node->entries[i], added);
        if (cost < least) {
            least = cost;
            cheapest = &node->entries[i];
        }
    }
    return cheapest;
}

/* Cuts a full node in two across its longer side, and returns the new half. */
static struct box_node *split(struct box_tree *tree, struct box_node *node) {
    struct box_node whole = *node, *sibling = box_node_take(tree, node->height);
    struct box all = box_entry_of_node(node).bounds;
    bool wide = all.x1 - all.x0 > all.y1 - all.y0;
    struct keyed centres[BOX_NODE_ENTRIES], spare[BOX_NODE_ENTRIES];
    for (uint32_t i = 0; i < BOX_NODE_ENTRIES; i++) {
        struct box box = whole.entries[i].bounds;
        centres[i] = (struct keyed){wide ? box.x0 + box.x1 : box.y0 + box.y1, i};
    }
    keyed_sort(centres, spare, BOX_NODE_ENTRIES);
    node->count = 0;
    for (int i = 0; i < BOX_NODE_ENTRIES; i++)
        box_node_append(tree, i < BOX_NODE_ENTRIES / 2 ? node : sibling,
                        whole.entries[centres[i].id]);
    return sibling;
}

static void add_root(struct box_tree *tree) {
    struct box_node *root = box_node_take(tree, tree->root ? tree->root->height + 1 : 0);
    if (tree->root)
        box_node_append(tree, root, box_entry_of_node(tree->root));
    tree->root = root;
}

/* Full nodes are split on the way down, so a parent always has room for one more. */
static void insert(struct box_tree *tree, struct box_entry added) {
    if (!tree->root || tree->root->count == BOX_NODE_ENTRIES)
        add_root(tree);
    struct box_node *node = tree->root;
    while (node->height > 0) {
        struct box_entry *entry = cheapest_entry(node, added.bounds);
        if (entry->child->count == BOX_NODE_ENTRIES) {
            struct box_entry *other = &node->entries[node->count];
            box_node_append(tree, node, box_entry_of_node(split(tree, entry->child)));
            *entry = box_entry_of_node(entry->child);
            if (cost_of(other, added.bounds) < cost_of(entry, added.bounds))
                entry = other;
        }
        entry->bounds = hull(entry->bounds, added.bounds);
        node = entry->child;
    }
    box_node_append(tree, node, added);
    tree->count++;
}

bool box_tree_covers(const struct box_tree *tree, uint32_t key, struct box bounds) {
    return box_tree_contains(tree, key) && box_encloses(entry_in_leaf(tree, key)->bounds, bounds);
}

bool box_tree_set(struct box_tree *tree, uint32_t key, struct box bounds) {
    if (box_tree_covers(tree, key, bounds))
        return true;
    /* At worst every level splits, under a new root. */
    if (!box_tree_prepare(tree, (size_t)key + 1, tree->root ? tree->root->height + 2 : 1))
        return false;
    box_tree_remove(tree, key);
    insert(tree, box_entry_of_key(key, bounds));
    return true;
}

/* Removing */

static void shrink_ancestors(struct box_node *node) {
    for (; node->parent; node = node->parent) {
        struct box_entry *entry = entry_in_parent(node), shrunk = box_entry_of_node(node);
        if (box_encloses(shrunk.bounds, entry->bounds))
            return;
        *entry = shrunk;
    }
}

static void drop_needless_roots(struct box_tree *tree) {
    while (tree->root && tree->root->height > 0 && tree->root->count == 1) {
        struct box_node *root = tree->root;
        tree->root = root->entries[0].child;
        tree->root->parent = NULL;
        give_back(tree, root);
    }
}

void box_tree_remove(struct box_tree *tree, uint32_t key) {
    if (!box_tree_contains(tree, key))
        return;
    struct box_node *node = tree->leaves[key];
    struct box_entry *entry = entry_in_leaf(tree, key);
    tree->leaves[key] = NULL;
    tree->count--;
    while (node->count == 1 && node->parent) {
        struct box_node *emptied = node;
        entry = entry_in_parent(emptied);
        node = emptied->parent;
        give_back(tree, emptied);
    }
    *entry = node->entries[--node->count];
    if (node->count == 0) {
        give_back(tree, node);
        tree->root = NULL;
        return;
    }
    shrink_ancestors(node);
    drop_needless_roots(tree);
}
