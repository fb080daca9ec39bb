#include "engine/sprites/box_tree_node.h"

struct audit {
    const struct box_tree *tree;
    const struct box *bounds;
    size_t keys, nodes;
};

static const char *audit_key(struct audit *audit, const struct box_node *leaf,
                             const struct box_entry *entry) {
    audit->keys++;
    if (entry->key >= audit->tree->known || audit->tree->leaves[entry->key] != leaf)
        return "a key does not lead to its leaf";
    for (const struct box_entry *other = leaf->entries; other < entry; other++)
        if (other->key == entry->key)
            return "a key is held twice";
    if (!box_encloses(entry->bounds, audit->bounds[entry->key]))
        return "a leaf does not enclose its key's box";
    return NULL;
}

static const char *audit_node(struct audit *audit, const struct box_node *node);

static const char *audit_child(struct audit *audit, const struct box_node *parent,
                               const struct box_entry *entry) {
    if (entry->child->parent != parent)
        return "a node does not lead to its parent";
    if (entry->child->height != parent->height - 1)
        return "leaves lie at different depths";
    const char *problem = audit_node(audit, entry->child);
    if (problem)
        return problem;
    struct box needed = box_entry_of_node(entry->child).bounds;
    if (!box_encloses(entry->bounds, needed))
        return "a node does not enclose its children";
    return box_encloses(needed, entry->bounds) ? NULL : "a node is larger than its children need";
}

static const char *audit_node(struct audit *audit, const struct box_node *node) {
    audit->nodes++;
    if (node->count < 1 || node->count > BOX_NODE_ENTRIES)
        return "a node is empty or overfull";
    const char *problem = NULL;
    for (int i = 0; i < node->count && !problem; i++)
        problem = (node->height ? audit_child : audit_key)(audit, node, &node->entries[i]);
    return problem;
}

const char *box_tree_validate(const struct box_tree *tree, const struct box *bounds) {
    struct audit audit = {tree, bounds, 0, 0};
    if (tree->root && tree->root->parent)
        return "the root has a parent";
    const char *problem = tree->root ? audit_node(&audit, tree->root) : NULL;
    if (problem)
        return problem;
    size_t held = 0, spare = 0;
    for (size_t key = 0; key < tree->known; key++)
        held += tree->leaves[key] != NULL;
    for (const struct box_node *node = tree->spare; node; node = node->parent)
        spare++;
    if (audit.keys != tree->count || held != tree->count)
        return "keys are miscounted";
    if (spare != tree->spare_count || audit.nodes + spare != tree->node_count)
        return "nodes are miscounted";
    return NULL;
}
