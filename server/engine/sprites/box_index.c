/* Time is counted in queries, because a key in the scan costs one test in each query. */
#include "engine/sprites/box_index.h"

#include "base/hash.h"
#include "engine/sprites/resize.h"

enum {
    /* A key that moves again so soon is cheaper to scan than to check against its enlarged box. */
    RESTLESS_QUERIES = 32,
    /* A query checks one in REVIEW_SHARE scanned keys, and moves at most MAX_ADOPTIONS. */
    REVIEW_SHARE = 512,
    MAX_ADOPTIONS = 128,
    /* The tree's table of keys is cleared ahead of need, this many entries at a time. */
    KEYS_PREPARED = 16384,
};

/* A move within the scan leaves no trace, to keep it cheap. Reviews notice it by the checksum. */
struct rest_timer {
    uint32_t checksum; /* of the key's box */
    uint32_t since;    /* when the box was first seen there */
};

static uint32_t checksum_of(struct box box) {
    return (uint32_t)hash_mix((uint64_t)box.x0 ^ (uint64_t)box.y0 << 16 ^ (uint64_t)box.x1 << 32 ^
                              (uint64_t)box.y1 << 48);
}

struct box_index *box_index_create(void) {
    struct box_index *index = calloc(1, sizeof *index);
    if (index && !box_index_reserve(index, SCAN_LANES)) {
        box_index_destroy(index);
        return NULL;
    }
    return index;
}

void box_index_destroy(struct box_index *index) {
    if (!index)
        return;
    box_scan_finish(&index->scan);
    box_tree_finish(&index->tree);
    free(index->bounds);
    free(index->rest_timers);
    free(index->found);
    free(index);
}

bool box_index_reserve(struct box_index *index, size_t keys) {
    if (keys <= index->capacity)
        return true;
    size_t grown = index->capacity + index->capacity / 2, capacity = keys > grown ? keys : grown;
    if (capacity >= SCAN_NO_SLOT || !RESIZE(index->bounds, capacity) ||
        !RESIZE(index->rest_timers, capacity) || !RESIZE(index->found, capacity + 1) ||
        !box_scan_reserve(&index->scan, capacity))
        return false;
    index->capacity = capacity;
    return true;
}

static bool may_stay_in_tree(const struct box_index *index, uint32_t key, struct box bounds) {
    return box_tree_contains(&index->tree, key) &&
           index->now - index->rest_timers[key].since >= RESTLESS_QUERIES &&
           !box_is_empty(bounds) && box_tree_covers(&index->tree, key, bounds);
}

bool box_index_set_outside_scan(struct box_index *index, uint32_t key, struct box bounds) {
    if (!box_index_reserve(index, (size_t)key + 1))
        return false;
    if (box_tree_contains(&index->tree, key) &&
        !memcmp(&index->bounds[key], &bounds, sizeof bounds))
        return true;
    if (!may_stay_in_tree(index, key, bounds)) {
        box_tree_remove(&index->tree, key);
        box_scan_add(&index->scan, key, &bounds);
    }
    index->bounds[key] = bounds;
    index->rest_timers[key] = (struct rest_timer){checksum_of(bounds), index->now};
    return true;
}

void box_index_loosen(struct box_index *index, uint32_t key) {
    if (!box_tree_contains(&index->tree, key))
        return;
    box_tree_remove(&index->tree, key);
    box_scan_add(&index->scan, key, &index->bounds[key]);
    index->rest_timers[key] = (struct rest_timer){checksum_of(index->bounds[key]), index->now};
}

void box_index_remove(struct box_index *index, uint32_t key) {
    if (box_scan_contains(&index->scan, key))
        box_scan_remove(&index->scan, key);
    else
        box_tree_remove(&index->tree, key);
}

bool box_index_contains(const struct box_index *index, uint32_t key) {
    return box_scan_contains(&index->scan, key) || box_tree_contains(&index->tree, key);
}

size_t box_index_count(const struct box_index *index) {
    return index->scan.count + index->tree.count;
}

size_t box_index_bytes(const struct box_index *index) {
    size_t each = sizeof *index->bounds + sizeof *index->rest_timers + sizeof *index->found;
    return sizeof *index + index->capacity * each + box_scan_bytes(&index->scan) +
           box_tree_bytes(&index->tree);
}

static bool has_rested(struct box_index *index, uint32_t key) {
    struct rest_timer *timer = &index->rest_timers[key];
    uint32_t checksum = checksum_of(index->bounds[key]);
    if (checksum != timer->checksum)
        *timer = (struct rest_timer){checksum, index->now};
    return index->now - timer->since >= INDEX_REST_QUERIES;
}

static void adopt_resting_keys(struct box_index *index) {
    struct box_scan *scan = &index->scan;
    size_t prepared = index->tree.known + KEYS_PREPARED;
    if (prepared < scan->known) {
        box_tree_prepare(&index->tree, prepared, 0);
        return;
    }
    size_t reviews = scan->count / REVIEW_SHARE + 4, adoptions = 0;
    for (; reviews > 0 && scan->count > 0 && adoptions < MAX_ADOPTIONS; reviews--) {
        /* Backwards, so that the key that fills a gap has been seen already. */
        if (index->review_slot == 0 || index->review_slot > scan->count)
            index->review_slot = scan->count;
        uint32_t key = scan->keys[--index->review_slot];
        if (!has_rested(index, key) || box_is_empty(index->bounds[key]))
            continue;
        if (!box_tree_set(&index->tree, key, index->bounds[key]))
            return;
        box_scan_remove(scan, key);
        adoptions++;
    }
}

size_t box_index_query(struct box_index *index, struct box box, uint32_t **keys) {
    index->now++;
    if (box_index_count(index) >= INDEX_TREE_KEYS)
        adopt_resting_keys(index);

    uint32_t *found = *keys = index->found;
    size_t candidates = box_scan_query(&index->scan, box, found), count = 0;
    if (index->tree.count) {
        struct convex_region region = convex_region_of(box);
        candidates += box_tree_query(&index->tree, &region, found + candidates);
    }
    for (size_t i = 0; i < candidates; i++) {
        uint32_t key = found[i];
        found[count] = key;
        count += box_meets(index->bounds[key], box);
    }
    return count;
}

void box_index_build(struct box_index *index) {
    size_t count = 0;
    for (uint32_t key = 0; key < index->scan.known; key++)
        if (box_index_contains(index, key) && !box_is_empty(index->bounds[key]))
            index->found[count++] = key;
    if (count < INDEX_TREE_KEYS || !box_tree_pack(&index->tree, index->found, count, index->bounds))
        return;
    while (count-- > 0) {
        uint32_t key = index->found[count];
        index->rest_timers[key].since = index->now - INDEX_REST_QUERIES;
        if (box_scan_contains(&index->scan, key))
            box_scan_remove(&index->scan, key);
    }
}

const char *box_index_validate(const struct box_index *index) {
    for (size_t slot = 0; slot < index->scan.count; slot++) {
        uint32_t key = index->scan.keys[slot];
        if (index->scan.slots[key] != slot)
            return "a key does not lead to its slot";
        if (box_tree_contains(&index->tree, key))
            return "a key is in both the scan and the tree";
    }
    return box_tree_validate(&index->tree, index->bounds);
}
