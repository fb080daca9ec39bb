/* The index and its tree against a plain array of boxes. */
#include "support/testing.h"

#include "base/array.h"
#include "engine/sprites/box_index.h"
#include "engine/sprites/box_tree_node.h"

#include <stdlib.h>

enum { KEYS = 2 * INDEX_TREE_KEYS, TREE_KEYS = 3000, SPREAD = 4000 };

struct model {
    struct random random;
    int64_t origin;
    struct box bounds[KEYS];
    bool held[KEYS];
};

static struct model *model_create(uint64_t seed, int64_t origin) {
    struct model *model = calloc(1, sizeof *model);
    assert_non_null(model);
    model->random.state = seed;
    model->origin = origin;
    return model;
}

static struct box random_box(struct model *model, int largest) {
    int64_t x = model->origin + random_int(&model->random, -SPREAD, SPREAD);
    int64_t y = -model->origin + random_int(&model->random, -SPREAD, SPREAD);
    return (struct box){x, y, x + random_int(&model->random, 1, largest),
                        y + random_int(&model->random, 1, largest)};
}

/* Gives a key a new box in the model: a nudge from its old one, or anywhere. */
static struct box move_key(struct model *model, uint32_t key) {
    struct random *random = &model->random;
    if (model->held[key] && random_int(random, 0, 1))
        model->bounds[key] =
            box_moved(model->bounds[key], random_int(random, -20, 20), random_int(random, -20, 20));
    else
        model->bounds[key] = random_box(model, key % 100 ? 100 : 2000);
    model->held[key] = true;
    return model->bounds[key];
}

static void assert_sound(const char *problem) {
    if (problem)
        fail_msg("%s", problem);
}

static void check_query(struct box_index *index, const struct model *model, struct box box) {
    bool found[KEYS] = {0};
    uint32_t *keys;
    for (size_t i = 0, count = box_index_query(index, box, &keys); i < count; i++) {
        assert_false(found[keys[i]]);
        found[keys[i]] = true;
    }
    for (uint32_t key = 0; key < KEYS; key++)
        if (found[key] != (model->held[key] && box_meets(model->bounds[key], box)))
            fail_msg("key %u was wrongly %s", key, found[key] ? "found" : "missed");
}

static void check_index(struct box_index *index, struct model *model) {
    size_t held = 0;
    for (uint32_t key = 0; key < KEYS; key++) {
        assert_true(box_index_contains(index, key) == model->held[key]);
        held += model->held[key];
    }
    assert_int_equal(box_index_count(index), held);
    assert_sound(box_index_validate(index));
    check_query(index, model, random_box(model, 3000));

    struct box edge = model->bounds[random_int(&model->random, 0, KEYS - 1)];
    check_query(index, model, (struct box){edge.x1 - 1, edge.y1 - 1, edge.x1, edge.y1});
    check_query(index, model, (struct box){edge.x1, edge.y0, edge.x1 + 1, edge.y1});
}

static struct box_index *filled_index(struct model *model, uint32_t count) {
    struct box_index *index = box_index_create();
    assert_non_null(index);
    for (uint32_t key = 0; key < count; key++)
        assert_true(box_index_set(index, key, move_key(model, key)));
    return index;
}

static void idle(struct box_index *index, int queries) {
    for (uint32_t *keys; queries > 0; queries--)
        box_index_query(index, (struct box){-9 * SPREAD, 0, -8 * SPREAD, 1}, &keys);
}

static void churn(struct box_index *index, struct model *model) {
    for (int change = 0; change < 60; change++) {
        uint32_t key = (uint32_t)random_int(&model->random, 0, KEYS - 1);
        if (change % 6 == 0) {
            model->held[key] = false;
            box_index_remove(index, key);
            continue;
        }
        move_key(model, key);
        if (change == 1)
            model->bounds[key].x1 = model->bounds[key].x0;
        assert_true(box_index_set(index, key, model->bounds[key]));
    }
}

static void queries_are_exact_under_random_changes(void **state) {
    (void)state;
    const int64_t origins[] = {0, INT64_C(1) << 27, (INT64_C(1) << 43) - 2 * SPREAD};
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        struct model *model = model_create(i, origins[i]);
        struct box_index *index = filled_index(model, KEYS);
        for (int round = 0; round < 50; round++) {
            churn(index, model);
            idle(index, INDEX_REST_QUERIES / 20);
            if (round == 35)
                box_index_build(index);
            if (round == 40) {
                for (uint32_t key = 0; key < KEYS; key += 3) {
                    model->held[key] = false;
                    box_index_remove(index, key);
                }
            }
            check_index(index, model);
            if (round >= 30)
                assert_in_range(index->tree.count, KEYS / 8, box_index_count(index) - 1);
        }
        check_query(index, model, (struct box){INT64_MIN, INT64_MIN, INT64_MAX, INT64_MAX});
        check_query(index, model, (struct box){0});
        box_index_destroy(index);
        free(model);
    }
}

static void resting_keys_go_to_the_tree_a_few_at_a_time(void **state) {
    (void)state;
    struct model *model = model_create(1, 0);
    struct box_index *index = filled_index(model, KEYS);
    size_t bytes = box_index_bytes(index);
    for (int query = 0; query < 4 * INDEX_REST_QUERIES; query++) {
        size_t before = index->tree.count;
        for (uint32_t key = 0; key < 10; key++)
            assert_true(box_index_set(index, key, move_key(model, key)));
        idle(index, 1);
        assert_in_range(index->tree.count, before, before + KEYS / 100);
    }
    assert_int_equal(index->tree.count, KEYS - 10);
    assert_true(box_index_bytes(index) > bytes);
    box_index_destroy(index);
    free(model);
}

static void only_keys_that_go_far_or_keep_moving_leave_the_tree(void **state) {
    (void)state;
    struct model *model = model_create(1, 0);
    struct box_index *index = filled_index(model, KEYS);
    box_index_build(index);
    assert_true(box_index_set(index, 0, box_moved(model->bounds[0], BOX_TREE_MARGIN, 0)));
    assert_true(box_index_set(index, 0, box_moved(model->bounds[0], BOX_TREE_MARGIN, 0)));
    assert_int_equal(index->tree.count, KEYS);
    assert_true(box_index_set(index, 0, model->bounds[0]));
    assert_int_equal(index->tree.count, KEYS - 1);
    assert_true(box_index_set(index, 1, box_moved(model->bounds[1], BOX_TREE_MARGIN + 1, 0)));
    assert_int_equal(index->tree.count, KEYS - 2);
    box_index_destroy(index);
    free(model);
}

static void small_scenes_are_only_scanned(void **state) {
    (void)state;
    struct model *model = model_create(1, 0);
    struct box_index *index = filled_index(model, 0);
    check_index(index, model);
    box_index_destroy(index);
    index = filled_index(model, INDEX_TREE_KEYS - 1);
    box_index_build(index);
    idle(index, 2 * INDEX_REST_QUERIES);
    assert_int_equal(index->tree.count, 0);
    assert_false(box_index_reserve(index, SIZE_MAX));
    assert_false(box_index_set(index, UINT32_MAX, model->bounds[0]));
    box_index_remove(index, UINT32_MAX);
    check_index(index, model);
    box_index_destroy(index);
    free(model);
}

static bool reaches_every_plane(const struct convex_region *region, struct box box) {
    for (int i = 0; i < region->count; i++) {
        struct half_plane plane = region->planes[i];
        if (min64(plane.a * box.x0, plane.a * (box.x1 - 1)) +
                min64(plane.b * box.y0, plane.b * (box.y1 - 1)) >
            plane.c)
            return false;
    }
    return true;
}

static void check_half_planes(const struct box_tree *tree, struct model *model) {
    struct random *random = &model->random;
    struct convex_region region = {.count = random_int(random, 0, CONVEX_MAX_PLANES)};
    for (int i = 0; i < region.count; i++)
        region.planes[i] = (struct half_plane){random_int(random, -3, 3), random_int(random, -3, 3),
                                               random_int(random, -SPREAD, 3 * SPREAD)};
    uint32_t masked[TREE_KEYS], unmasked[TREE_KEYS];
    size_t count = box_tree_query(tree, &region, masked);
    region.unmasked = true;
    assert_int_equal(box_tree_query(tree, &region, unmasked), count);
    assert_memory_equal(masked, unmasked, count * sizeof *masked);

    bool found[TREE_KEYS] = {0};
    for (size_t i = 0; i < count; i++)
        found[masked[i]] = true;
    for (uint32_t key = 0; key < TREE_KEYS; key++) {
        assert_true(box_tree_contains(tree, key) == model->held[key]);
        if (!model->held[key]) {
            assert_false(found[key]);
            continue;
        }
        const struct box_entry *entry = tree->leaves[key]->entries;
        while (entry->key != key)
            entry++;
        assert_true(found[key] == reaches_every_plane(&region, entry->bounds));
    }
}

static void the_tree_answers_half_planes_as_it_grows_and_empties(void **state) {
    (void)state;
    struct model *model = model_create(2, 0);
    struct box_tree tree = {0};
    for (int round = 0; round < 150; round++) {
        for (int change = 0; change < 200; change++) {
            uint32_t key = (uint32_t)random_int(&model->random, 0, TREE_KEYS - 1);
            if (random_int(&model->random, 0, 120) >= round) {
                assert_true(box_tree_set(&tree, key, move_key(model, key)));
            } else {
                model->held[key] = false;
                box_tree_remove(&tree, key);
            }
        }
        assert_sound(box_tree_validate(&tree, model->bounds));
        check_half_planes(&tree, model);
    }
    for (uint32_t key = 0; key < TREE_KEYS; key++)
        box_tree_remove(&tree, key);
    assert_null(tree.root);
    assert_sound(box_tree_validate(&tree, model->bounds));
    box_tree_finish(&tree);
    free(model);
}

static void packed_trees_are_sound_and_damage_is_found(void **state) {
    (void)state;
    struct model *model = model_create(3, 0);
    struct box_tree tree = {0};
    uint32_t keys[250];
    for (uint32_t count = 0; count < COUNT_OF(keys); count++) {
        assert_true(box_tree_pack(&tree, keys, count, model->bounds));
        assert_int_equal(tree.count, count);
        assert_sound(box_tree_validate(&tree, model->bounds));
        move_key(model, keys[count] = 2 * count);
    }
    model->bounds[0].x1 += BOX_TREE_MARGIN + 1;
    assert_contains(box_tree_validate(&tree, model->bounds), "its key's box");
    model->bounds[0].x1--;
    tree.root->entries[0].bounds.y0++;
    assert_contains(box_tree_validate(&tree, model->bounds), "does not enclose its children");
    tree.root->entries[0].bounds.y0--;
    tree.leaves[1] = tree.leaves[0];
    assert_contains(box_tree_validate(&tree, model->bounds), "keys are miscounted");
    tree.leaves[0]->parent = NULL;
    assert_contains(box_tree_validate(&tree, model->bounds), "its parent");
    box_tree_finish(&tree);
    free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_are_exact_under_random_changes),
        cmocka_unit_test(resting_keys_go_to_the_tree_a_few_at_a_time),
        cmocka_unit_test(only_keys_that_go_far_or_keep_moving_leave_the_tree),
        cmocka_unit_test(small_scenes_are_only_scanned),
        cmocka_unit_test(the_tree_answers_half_planes_as_it_grows_and_empties),
        cmocka_unit_test(packed_trees_are_sound_and_damage_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
