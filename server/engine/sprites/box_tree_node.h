/* The inside of a box tree, for its own files and its tests. */
#pragma once

#include "engine/sprites/box_tree.h"

enum { BOX_NODE_ENTRIES = 16 };

struct box_entry {
    struct box bounds; /* a key's fattened box, or exactly the union of a child's entries */
    union {
        uint32_t key; /* in a leaf */
        struct box_node *child;
    };
};

struct box_node {
    struct box_node *parent;
    int height; /* 0 for a leaf */
    int count;  /* at least 1 */
    struct box_entry entries[BOX_NODE_ENTRIES];
};

static inline struct box_entry box_entry_of_key(uint32_t key, struct box bounds) {
    return (struct box_entry){{bounds.x0 - BOX_TREE_MARGIN, bounds.y0 - BOX_TREE_MARGIN,
                               bounds.x1 + BOX_TREE_MARGIN, bounds.y1 + BOX_TREE_MARGIN},
                              .key = key};
}

struct box_entry box_entry_of_node(struct box_node *node);

/* Takes a spare node. */
struct box_node *box_node_take(struct box_tree *tree, int height);

/* The node has room. Its ancestors' boxes are left as they are. */
void box_node_append(struct box_tree *tree, struct box_node *node, struct box_entry entry);
