/* Finds the sprites whose boxes meet a box. Keys are small dense numbers that the caller chooses,
 * and boxes are in world pixels, within 2^43 of the origin.
 *
 * Each key lies either in a packed scan or in a tree. Keys start in the scan, and queries move
 * those that have stopped moving into the tree, a few at a time. Where a key lies changes only the
 * time that a query takes and the order of its answer. One thread at a time may use an index. */
#pragma once

#include "engine/sprites/box_scan.h"
#include "engine/sprites/box_tree.h"

/* Break-even points between the scan and the tree, from the `culling` benchmark. */
enum {
    INDEX_TREE_KEYS = 3072,   /* fewer keys are scanned faster than a tree is searched */
    INDEX_REST_QUERIES = 512, /* a key that rests for this many queries moves to the tree */
};

/* Only tests look at the members. They stand here so that a move within the scan is inlined. */
struct box_index {
    struct box_scan scan;
    struct box_tree tree;
    size_t capacity;
    struct box *bounds;             /* by key */
    struct rest_timer *rest_timers; /* by key */
    uint32_t *found;                /* a query's answer */
    uint32_t now;                   /* counts queries; wrapping can only cost time */
    size_t review_slot;             /* where in the scan the search for resting keys goes on */
};

/* Null without memory. */
struct box_index *box_index_create(void);
void box_index_destroy(struct box_index *index);

/* After this, setting any key below `keys` cannot fail. False without memory. */
bool box_index_reserve(struct box_index *index, size_t keys);

bool box_index_set_outside_scan(struct box_index *index, uint32_t key, struct box bounds);

/* Inserts or moves. It reserves what it needs: false, with nothing changed, without memory. A key
 * may have an empty box, which meets nothing. */
static inline bool box_index_set(struct box_index *index, uint32_t key, struct box bounds) {
    if (!box_scan_contains(&index->scan, key))
        return box_index_set_outside_scan(index, key, bounds);
    box_scan_move(&index->scan, key, &bounds);
    index->bounds[key] = bounds;
    return true;
}

/* Moves a key from the tree to the scan, where setting it is quick. No query's answer changes. */
void box_index_loosen(struct box_index *index, uint32_t key);

/* Does nothing to a key that is not held. */
void box_index_remove(struct box_index *index, uint32_t key);

bool box_index_contains(const struct box_index *index, uint32_t key);

size_t box_index_count(const struct box_index *index);
size_t box_index_bytes(const struct box_index *index);

/* Points `keys` at exactly the keys whose boxes meet `box`, in no fixed order, and returns their
 * number. The caller may reorder or overwrite them; they last until the next call that reserves,
 * sets or queries. It cannot fail, and allocates only while the tree grows. */
size_t box_index_query(struct box_index *index, struct box box, uint32_t **keys);

/* Takes every key to be at rest and builds the tree at once, if there are enough for one. That can
 * take a second for a million keys, so it is for a loader's thread. Without memory, keys stay in
 * the scan. */
void box_index_build(struct box_index *index);

/* Null if the index is sound. Otherwise it says what is wrong. It visits every key. */
const char *box_index_validate(const struct box_index *index);
