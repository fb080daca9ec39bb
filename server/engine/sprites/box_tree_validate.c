#include "engine/sprites/box_tree_node.h"

struct validation {
    const struct box_tree *tree;
    const struct box *bounds;
    size_t keys, nodes;
};

static const char *validate_key(struct validation *validation, const struct box_node *leaf,
                                const struct box_entry *entry) {
    validation->keys++;
    if (entry->key >= validation->tree->known || validation->tree->leaves[entry->key] != leaf)
        return "a key does not lead to its leaf";
    for (const struct box_entry *other = leaf->entries; other < entry; other++)
        if (other->key == entry->key)
            return "a key is held twice";
    if (!box_encloses(entry->bounds, validation->bounds[entry->key]))
        return "a leaf does not enclose its key's box";
    return NULL;
}

static const char *validate_node(struct validation *validation, const struct box_node *node);

static const char *validate_child(struct validation *validation, const struct box_node *parent,
                                  const struct box_entry *entry) {
    if (entry->child->parent != parent)
        return "a node does not lead to its parent";
    if (entry->child->height != parent->height - 1)
        return "leaves lie at different depths";
    const char *problem = validate_node(validation, entry->child);
    if (problem)
        return problem;
    struct box needed = box_entry_of_node(entry->child).bounds;
    if (!box_encloses(entry->bounds, needed))
        return "a node does not enclose its children";
    return box_encloses(needed, entry->bounds) ? NULL : "a node is larger than its children need";
}

static const char *validate_node(struct validation *validation, const struct box_node *node) {
    validation->nodes++;
    if (node->count < 1 || node->count > BOX_NODE_ENTRIES)
        return "a node is empty or overfull";
    const char *problem = NULL;
    for (int i = 0; i < node->count && !problem; i++)
        problem =
            (node->height ? validate_child : validate_key)(validation, node, &node->entries[i]);
    return problem;
}

const char *box_tree_validate(const struct box_tree *tree, const struct box *bounds) {
    struct validation validation = {tree, bounds, 0, 0};
    if (tree->root && tree->root->parent)
        return "the root has a parent";
    const char *problem = tree->root ? validate_node(&validation, tree->root) : NULL;
    if (problem)
        return problem;
    size_t held = 0, spare = 0;
    for (size_t key = 0; key < tree->known; key++)
        held += tree->leaves[key] != NULL;
    for (const struct box_node *node = tree->spare; node; node = node->parent)
        spare++;
    if (validation.keys != tree->count || held != tree->count)
        return "keys are miscounted";
    if (spare != tree->spare_count || validation.nodes + spare != tree->node_count)
        return "nodes are miscounted";
    return NULL;
}
