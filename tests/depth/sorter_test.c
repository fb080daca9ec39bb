/* The sorter's interface, and the sort by keys beneath it. */
#include "support/testing.h"
#include "support/town.h"

#include "base/array.h"
#include "geometry/depth_keys.h"

#include <math.h>

static void assert_stale(const isobake_sorter *sorter) {
    const uint32_t *order = &(uint32_t){0};
    size_t count = 1;
    assert_int_equal(isobake_sorter_order(sorter, &order, &count), ISOBAKE_STALE);
    assert_null(order);
    assert_int_equal(count, 0);
}

static void assert_order(const isobake_sorter *sorter, const uint32_t *expected, size_t length) {
    const uint32_t *order;
    size_t count;
    assert_int_equal(isobake_sorter_order(sorter, &order, &count), ISOBAKE_OK);
    assert_int_equal(count, length);
    for (size_t i = 0; i < length; i++)
        assert_int_equal(order[i], expected[i]);
}

static void an_order_that_is_out_of_date_is_an_error(void **state) {
    (void)state;
    isobake_sorter *sorter;
    assert_int_equal(isobake_sorter_create(2, &sorter), ISOBAKE_OK);
    assert_stale(sorter);
    isobake_sorter_sort(sorter);
    assert_order(sorter, NULL, 0);
    assert_int_equal(isobake_sorter_add(sorter, 5, 5, 1, 2), ISOBAKE_OK);
    assert_stale(sorter);
    isobake_sorter_sort(sorter);
    assert_int_equal(isobake_sorter_add(sorter, 0, 0, 1, 1), ISOBAKE_OK);
    assert_stale(sorter);
    isobake_sorter_sort(sorter);
    assert_order(sorter, (uint32_t[]){1, 0}, 2);
    isobake_sorter_clear(sorter);
    assert_stale(sorter);
    assert_int_equal(isobake_sorter_count(sorter), 0);
    isobake_sorter_destroy(sorter);
    isobake_sorter_destroy(NULL);
}

static void bad_footprints_change_nothing(void **state) {
    (void)state;
    const struct plot bad[] = {{NAN, 0, 1, 1},  {0, -INFINITY, 1, 1}, {0, 0, -1e-9, 1},
                               {0, 0, 1, NAN},  {0, 0, 1, INFINITY},  {0, 0, 1, -1},
                               {2e10, 0, 1, 1}, {0, 0, 2e10, 1}};
    const struct plot extremes[] = {{1e10, 1e10, 1e10, 1e10}, {-1e10, -1e10, 0, 1e10}};
    isobake_sorter *sorter;
    assert_int_equal(isobake_sorter_create(3, &sorter), ISOBAKE_OK);
    sort_plots(sorter, extremes, 2);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_int_equal(isobake_sorter_add(sorter, bad[i].x, bad[i].y, bad[i].w, bad[i].d),
                         ISOBAKE_BAD_REQUEST);
    assert_order(sorter, (uint32_t[]){1, 0}, 2);
    isobake_sorter_destroy(sorter);
}

static void a_full_sorter_grows_only_when_asked(void **state) {
    (void)state;
    isobake_sorter *sorter;
    assert_int_equal(isobake_sorter_create(2, &sorter), ISOBAKE_OK);
    sort_plots(sorter, (struct plot[]){{4, 4, 1, 1}, {0, 0, 3, 1}}, 2);
    assert_int_equal(isobake_sorter_add(sorter, 2, 2, 1, 1), ISOBAKE_TOO_LARGE);
    assert_int_equal(isobake_sorter_reserve(sorter, SIZE_MAX), ISOBAKE_TOO_LARGE);
    assert_int_equal(isobake_sorter_reserve(sorter, 1), ISOBAKE_OK);
    assert_int_equal(isobake_sorter_capacity(sorter), 2);
    assert_int_equal(isobake_sorter_reserve(sorter, 3), ISOBAKE_OK);
    assert_order(sorter, (uint32_t[]){1, 0}, 2);
    assert_int_equal(isobake_sorter_add(sorter, 2, 2, 1, 1), ISOBAKE_OK);
    isobake_sorter_sort(sorter);
    assert_order(sorter, (uint32_t[]){1, 2, 0}, 3);
    isobake_sorter_destroy(sorter);
    assert_int_equal(isobake_sorter_create(ISOBAKE_SORTER_MAX_CAPACITY + 1, &sorter),
                     ISOBAKE_TOO_LARGE);
}

static void keys_are_sorted_stably_however_they_are_spread(void **state) {
    (void)state;
    struct random random = {1};
    for (int round = 0; round < 300; round++) {
        struct keyed items[600], spare[COUNT_OF(items)];
        int64_t keys[COUNT_OF(items)];
        size_t count = (size_t)random_int(&random, 0, COUNT_OF(items));
        int spread = random_int(&random, 1, 3000), clump_bits = random_int(&random, 0, 60);
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = random_int(&random, -2, 2) * (INT64_C(1) << clump_bits) +
                      random_int(&random, 0, spread);
            items[i] = (struct keyed){keys[i], i};
        }
        keyed_sort(items, spare, count);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(items[i].key, keys[items[i].id]);
            assert_true(i == 0 || items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].id < items[i].id));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_order_that_is_out_of_date_is_an_error),
        cmocka_unit_test(bad_footprints_change_nothing),
        cmocka_unit_test(a_full_sorter_grows_only_when_asked),
        cmocka_unit_test(keys_are_sorted_stably_however_they_are_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
