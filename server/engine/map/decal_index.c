/* Each run of GROUP_SIZE decals has a packed tree of bounding boxes. A search marks what it finds
 * in a bitmap, which puts it back into paint order, and a group keeps that small enough for the
 * stack. */
#include "engine/map/decal_index.h"

#include <stdlib.h>
#include <string.h>

enum { GROUP_SIZE = 1 << 16, LEAF_SIZE = 8 };

/* Node 1 covers all of `order`, and node n's halves are 2n and 2n + 1. */
struct decal_group {
    size_t count;
    uint16_t *order;
    struct box *nodes;
};

struct decal_index {
    struct box bounds;
    size_t bytes, group_count;
    struct decal_group groups[];
};

struct entry {
    struct box box;
    uint16_t number;
};

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_x(const void *a, const void *b) {
    return compare(((const struct entry *)a)->box.x0, ((const struct entry *)b)->box.x0);
}

static int by_y(const void *a, const void *b) {
    return compare(((const struct entry *)a)->box.y0, ((const struct entry *)b)->box.y0);
}

/* Halves the entries along their longer side. `sorted_by` is the order that they are in, if any. */
static void pack(struct box *nodes, size_t node, struct entry *entries, size_t count,
                 int (*sorted_by)(const void *, const void *)) {
    struct box box = {0};
    for (size_t i = 0; i < count; i++)
        box = box_union(box, entries[i].box);
    nodes[node] = box;
    if (count <= LEAF_SIZE)
        return;
    int (*order)(const void *, const void *) = box.x1 - box.x0 > box.y1 - box.y0 ? by_x : by_y;
    if (order != sorted_by)
        qsort(entries, count, sizeof *entries, order);
    pack(nodes, 2 * node, entries, count / 2, order);
    pack(nodes, 2 * node + 1, entries + count / 2, count - count / 2, order);
}

static bool add_group(struct decal_index *index, struct entry *entries, size_t count) {
    size_t leaves = 1;
    while (leaves * LEAF_SIZE < count)
        leaves *= 2;
    struct decal_group *group = &index->groups[index->group_count++];
    *group = (struct decal_group){count, malloc(count * sizeof *group->order),
                                  malloc(2 * leaves * sizeof *group->nodes)};
    if (!group->order || !group->nodes)
        return false;
    pack(group->nodes, 1, entries, count, NULL);
    for (size_t i = 0; i < count; i++)
        group->order[i] = entries[i].number;
    index->bounds = box_union(index->bounds, group->nodes[1]);
    index->bytes += count * sizeof *group->order + 2 * leaves * sizeof *group->nodes;
    return true;
}

struct decal_index *decal_index_create(size_t count,
                                       struct box (*box_of)(const void *decals, size_t number),
                                       const void *decals) {
    size_t groups = count / GROUP_SIZE + 1;
    struct decal_index *index = calloc(1, sizeof *index + groups * sizeof(struct decal_group));
    struct entry *entries = malloc((groups > 1 ? GROUP_SIZE : count + 1) * sizeof *entries);
    bool ok = index && entries;
    for (size_t first = 0; ok && first < count; first += GROUP_SIZE) {
        size_t size = count - first < GROUP_SIZE ? count - first : GROUP_SIZE;
        for (size_t i = 0; i < size; i++)
            entries[i] = (struct entry){box_of(decals, first + i), (uint16_t)i};
        ok = add_group(index, entries, size);
    }
    free(entries);
    if (ok)
        return index;
    decal_index_destroy(index);
    return NULL;
}

void decal_index_destroy(struct decal_index *index) {
    for (size_t i = 0; index && i < index->group_count; i++) {
        free(index->groups[i].order);
        free(index->groups[i].nodes);
    }
    free(index);
}

struct box decal_index_bounds(const struct decal_index *index) {
    return index ? index->bounds : (struct box){0};
}

size_t decal_index_bytes(const struct decal_index *index) {
    return index ? index->bytes : 0;
}

struct search {
    const struct box *nodes;
    struct box box;
    uint64_t *found; /* a bit for each of the group's decals */
};

static void mark(const struct search *search, size_t node, const uint16_t *order, size_t count) {
    if (!box_meets(search->nodes[node], search->box))
        return;
    if (count > LEAF_SIZE && !box_encloses(search->box, search->nodes[node])) {
        mark(search, 2 * node, order, count / 2);
        mark(search, 2 * node + 1, order + count / 2, count - count / 2);
        return;
    }
    for (size_t i = 0; i < count; i++)
        search->found[order[i] / 64] |= UINT64_C(1) << order[i] % 64;
}

void decal_index_search(const struct decal_index *index, struct box box,
                        void (*visit)(size_t number, void *context), void *context) {
    uint64_t found[GROUP_SIZE / 64];
    for (size_t i = 0; index && i < index->group_count; i++) {
        const struct decal_group *group = &index->groups[i];
        size_t words = (group->count + 63) / 64;
        memset(found, 0, words * sizeof *found);
        mark(&(struct search){group->nodes, box, found}, 1, group->order, group->count);
        for (size_t word = 0; word < words; word++)
            for (uint64_t bits = found[word]; bits; bits &= bits - 1)
                visit(i * GROUP_SIZE + word * 64 + (size_t)__builtin_ctzll(bits), context);
    }
}
