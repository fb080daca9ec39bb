/* What the sorter and the index allocate, and what they do when they cannot. */
#include "support/counted_allocations.h"
#include "support/testing.h"
#include "support/town.h"

#include "engine/sprites/box_index.h"

#include <stdlib.h>

enum { KEYS = INDEX_TREE_KEYS, ROW = 64 };

static void a_sorter_allocates_only_to_grow(void **state) {
    (void)state;
    isobake_sorter *sorter;
    for (int nth = 1; nth <= 2; nth++) {
        doomed = allocations + nth;
        assert_int_equal(isobake_sorter_create(500, &sorter), ISOBAKE_NO_MEMORY);
        assert_null(sorter);
    }
    struct plot *town = town_create(1, 500);
    assert_int_equal(isobake_sorter_create(500, &sorter), ISOBAKE_OK);
    long before = allocations;
    const uint32_t *order = sort_plots(sorter, town, 500), *kept;
    assert_int_equal(allocations, before);

    doomed = allocations + 1;
    assert_int_equal(isobake_sorter_reserve(sorter, 501), ISOBAKE_NO_MEMORY);
    assert_int_equal(isobake_sorter_order(sorter, &kept, &(size_t){0}), ISOBAKE_OK);
    assert_ptr_equal(kept, order);
    assert_int_equal(isobake_sorter_capacity(sorter), 500);
    isobake_sorter_destroy(sorter);
    free(town);
}

static struct box cell(uint32_t key) {
    return box_moved((struct box){0, 0, 50, 50}, key % ROW * 100, key / ROW * 100);
}

static size_t count_all(struct box_index *index) {
    return box_index_query(index, (struct box){0, 0, 1 << 20, 1 << 20}, &(uint32_t *){NULL});
}

static void idle(struct box_index *index, int queries) {
    while (queries-- > 0)
        box_index_query(index, (struct box){-2, -2, -1, -1}, &(uint32_t *){NULL});
}

static struct box_index *filled_index(void) {
    struct box_index *index = box_index_create();
    if (!index)
        index = box_index_create();
    for (uint32_t key = 0; key < KEYS; key++) {
        if (box_index_set(index, key, cell(key)))
            continue;
        assert_false(box_index_contains(index, key));
        assert_int_equal(count_all(index), key);
        assert_true(box_index_set(index, key, cell(key)));
    }
    return index;
}

static void no_failed_allocation_hides_a_key(void **state) {
    (void)state;
    int refused_builds = 0;
    for (long nth = 1; allocations >= doomed; nth += nth < 120 ? 1 : 20) {
        doomed = allocations + nth;
        struct box_index *index = filled_index();
        box_index_build(index);
        refused_builds += index->tree.count == 0;
        assert_int_equal(count_all(index), KEYS);
        assert_null(box_index_validate(index));
        box_index_destroy(index);
    }
    doomed = 0;
    assert_true(refused_builds > 5);
}

static void keys_stay_in_the_scan_while_the_tree_cannot_grow(void **state) {
    (void)state;
    struct box_index *index = filled_index();
    for (int query = 0; query < 4 * INDEX_REST_QUERIES; query++) {
        doomed = allocations + 1 + query % 2;
        assert_int_equal(count_all(index), KEYS);
    }
    doomed = 0;
    assert_null(box_index_validate(index));
    idle(index, 2 * INDEX_REST_QUERIES);
    assert_int_equal(index->tree.count, KEYS);
    box_index_destroy(index);
}

static void moves_and_queries_allocate_nothing(void **state) {
    (void)state;
    struct box_index *index = filled_index();
    box_index_build(index);
    assert_true(box_index_reserve(index, 2 * KEYS));
    long before = allocations;
    for (int frame = 0; frame < 3 * INDEX_REST_QUERIES; frame++) {
        for (uint32_t key = 0; key < 2 * KEYS; key += 25)
            assert_true(box_index_set(index, key, box_moved(cell(key), frame, 0)));
        idle(index, 1);
    }
    assert_int_equal(allocations, before);
    box_index_destroy(index);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sorter_allocates_only_to_grow),
        cmocka_unit_test(no_failed_allocation_hides_a_key),
        cmocka_unit_test(keys_stay_in_the_scan_while_the_tree_cannot_grow),
        cmocka_unit_test(moves_and_queries_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
