/* Finds the sprites whose boxes meet a box. Keys are small dense numbers that the caller chooses,
 * and boxes are in world pixels, within 2^43 of the origin.
 *
 * Each key lies either in a packed scan or in a tree. Keys start in the scan, and queries move
 * those that rest into the tree, a few at a time. Where a key lies changes only the time that a
 * query takes and the order of its answer. One thread at a time may use an index. */
#pragma once

#include "engine/sprites/box_scan.h"
#include "engine/sprites/box_tree.h"

/* Both are where the two costs cross, as the `culling` benchmark shows. */
enum {
    INDEX_TREE_KEYS = 3072, /* fewer keys are scanned faster than a tree is searched */
    INDEX_REST_QUERIES =
        512, /* scanning a key so often costs about as much as a stay in the tree */
};

/* The members are private. They stand here so that a move within the scan is inlined. */
struct index {
    struct scan scan;
    struct box_tree tree;
    size_t capacity;
    struct box *bounds;         /* by key */
    struct sighting *sightings; /* by key */
    uint32_t *found;            /* a query's answer */
    uint32_t now;               /* wraps, which at worst puts a key in the slower place */
    size_t review_slot;         /* where in the scan the search for resting keys goes on */
};

/* Null without memory. */
struct index *index_create(void);
void index_destroy(struct index *index);

/* After this, setting any key below `keys` cannot fail. False without memory. */
bool index_reserve(struct index *index, size_t keys);

bool index_set_outside_scan(struct index *index, uint32_t key, struct box bounds);

/* Inserts or moves. It reserves what it needs: false, with nothing changed, without memory. An
 * empty box is held, and meets nothing. */
static inline bool index_set(struct index *index, uint32_t key, struct box bounds) {
    if (!scan_contains(&index->scan, key))
        return index_set_outside_scan(index, key, bounds);
    scan_move(&index->scan, key, &bounds);
    index->bounds[key] = bounds;
    return true;
}

/* Does nothing to a key that is not held. */
void index_remove(struct index *index, uint32_t key);

bool index_contains(const struct index *index, uint32_t key);

/* Removes every key for which `keep` is false. */
void index_retain(struct index *index, bool (*keep)(uint32_t key, void *context), void *context);

size_t index_count(const struct index *index);
size_t index_count_in_tree(const struct index *index);
size_t index_bytes(const struct index *index);

/* Points `keys` at exactly the keys whose boxes meet `box`, in no fixed order, and returns their
 * number. The caller may reorder or overwrite them; they last until the next call that reserves,
 * sets or queries. It cannot fail, and allocates only while the tree grows. */
size_t index_query(struct index *index, struct box box, uint32_t **keys);

/* Takes every key to be at rest and builds the tree at once, if there are enough for one. That can
 * take a second for a million keys, so it is for a loader's thread. Without memory, keys stay in
 * the scan. */
void index_build(struct index *index);

/* Null if the index is sound. Otherwise it says what is wrong. It visits every key. */
const char *index_validate(const struct index *index);
