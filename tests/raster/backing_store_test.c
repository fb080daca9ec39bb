/* What a backing store saves, and what it takes. finished_frames_test.c checks its pixels. */
#include "support/testing.h"

#include "engine/raster/backing_store.h"

static const struct viewport VIEWPORT = {.zoom = 1, .w = 100, .h = 16};

static void only_the_squares_that_differ_are_stale(void **state) {
    (void)state;
    struct screen_sprite wall = {.box = {0, 0, 40, 9}}, actor = {.box = {20, 3, 30, 9}};
    const struct screen_sprite *order[] = {&wall, &actor};
    uint64_t stamp = 7;
    uint32_t starts[] = {0, 2};
    struct box part = {0, 0, 100, BAND_ROWS};
    struct composition composition = {.range = {0, 0, 1, 1},
                                      .chunk_stamps = &stamp,
                                      .sprites = {.shift_x = 9,
                                                  .shift_y = BAND_SHIFT,
                                                  .entry_count = 2,
                                                  .starts = starts,
                                                  .entries = order}};
    struct backing_store store = {0};
    size_t room = 1 << 20;
    assert_true(backing_store_fit(&store, &VIEWPORT, &room));
    struct stored_segment segment = backing_store_segment(&store, 0, 0);
    screen_sprite_hash(&wall);
    screen_sprite_hash(&actor);
    assert_int_equal(stored_segment_renew(segment, &composition, 0, part), 0x7f);
    assert_int_equal(stored_segment_renew(segment, &composition, 0, part), 0);

    order[0] = &actor;
    order[1] = &wall;
    assert_int_equal(stored_segment_renew(segment, &composition, 0, part), 1 << 1);
    actor.box = box_moved(actor.box, 48, 0);
    screen_sprite_hash(&actor);
    assert_int_equal(stored_segment_renew(segment, &composition, 0, part), 1 << 1 | 1 << 4);
    part = box_moved(part, 20, 0);
    assert_int_equal(stored_segment_renew(segment, &composition, 0, part), 1 << 7);
    stamp++;
    assert_int_equal(stored_segment_renew(segment, &composition, 0, part), 0xfe);
    backing_store_finish(&store);
}

static void stores_share_a_budget(void **state) {
    (void)state;
    enum { ROOM_FOR_ONE = 250 << 10 };
    struct backing_store first = {0}, second = {0};
    size_t room = ROOM_FOR_ONE;
    assert_true(backing_store_fit(&first, &VIEWPORT, &room));
    assert_false(backing_store_fit(&second, &VIEWPORT, &room));
    assert_false(backing_store_fit(&first, &(struct viewport){1, .w = 999, .h = 999}, &room));
    assert_true(backing_store_fit(&second, &VIEWPORT, &room));
    backing_store_finish(&first);
    backing_store_finish(&second);
    assert_int_equal(room, ROOM_FOR_ONE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_squares_that_differ_are_stale),
        cmocka_unit_test(stores_share_a_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
