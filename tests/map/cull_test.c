/* The four-axis test against brute force, and what it does to stamps. */
#include "support/testing.h"

#include "engine/map/content_hash.h"
#include "engine/map/palette.h"
#include "engine/raster/viewport.h"
#include "support/plain_render.h"

#include <stdlib.h>

enum { WIDTH = 120, HEIGHT = 90, BLOCKS_X = 8, BLOCKS_Y = 6 };

static const struct palette palette = {{
    [1] = {0xff40a040, 0, 1},
    [2] = {0xffc08020, -6, 1},
    [3] = {0xff2060a0, 18, 1},
    [4] = {0xff808080, 7, 1},
}};

static struct map *map_of(const uint8_t *tiles) {
    struct fault fault;
    struct map *map = palette_map_create(
        &(struct palette_grid){{64, 32}, WIDTH, HEIGHT, tiles, NULL}, &palette, &fault);
    assert_ok(map, fault);
    return map;
}

static bool mark(int32_t bx, int32_t by, void *context) {
    uint64_t *seen = context, bit = UINT64_C(1) << (by * BLOCKS_X + bx);
    assert_false(*seen & bit);
    *seen |= bit;
    return true;
}

static struct box box_around(double x, double y, int32_t w, int32_t h) {
    isobake_point centre = isobake_grid_to_world((isobake_grid){0}, (isobake_point){x, y}, 0);
    struct viewport viewport = viewport_around(centre, 1, w, h);
    return viewport_world(&viewport);
}

static uint64_t blocks_in(const struct map *map, struct box box) {
    struct draw_params params = draw_params_default(map->def);
    uint64_t seen = 0;
    find_blocks_in_box(map, &params, box, mark, &seen);
    return seen;
}

static void a_phone_sees_the_known_numbers_of_blocks(void **state) {
    (void)state;
    static uint8_t tiles[WIDTH * HEIGHT];
    memset(tiles, 1, sizeof tiles);
    struct map *map = map_of(tiles);
    assert_int_equal(__builtin_popcountll(blocks_in(map, box_around(10.5, 10.5, 390, 844))), 4);
    assert_int_equal(__builtin_popcountll(blocks_in(map, box_around(30.5, 30.5, 390, 844))), 6);
    assert_int_equal(__builtin_popcountll(blocks_in(map, box_around(50.5, 50.5, 390, 844))), 6);
    assert_int_equal(__builtin_popcountll(blocks_in(map, box_around(23.5, 17.5, 390, 844))), 7);
    assert_int_equal(__builtin_popcountll(blocks_in(map, box_around(30.5, 30.5, 844, 390))), 4);
    map_unref(map);
}

/* From the shape alone: a pixel is the tile's if its centre lies in the diamond at some height
 * between the ground and the tile's top. */
static bool tile_shows(int x, int y, int elevation, struct box box) {
    int64_t cx = (int64_t)(x - y) * 32, cy = (int64_t)(x + y + 1) * 16;
    for (int64_t px = max64(cx - 32, box.x0); px < min64(cx + 32, box.x1); px++) {
        int64_t half = (65 - llabs(2 * (px - cx) + 1)) / 4;
        if (max64(cy - half - max64(elevation, 0), box.y0) <
            min64(cy + half - min64(elevation, 0), box.y1))
            return true;
    }
    return false;
}

static uint64_t blocks_that_show(const uint8_t *tiles, struct box box) {
    uint64_t showing = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (tile_shows(x, y, palette.tiles[tiles[y * WIDTH + x]].elevation, box))
                showing |= UINT64_C(1) << (y / 16 * BLOCKS_X + x / 16);
    return showing;
}

static void no_block_with_a_visible_pixel_is_culled(void **state) {
    (void)state;
    enum { CAMERAS = 2000 };
    _Static_assert(CAMERAS * BLOCKS_X * BLOCKS_Y >= 61008, "enough pairs");
    static uint8_t tiles[WIDTH * HEIGHT];
    struct random random = {1};
    for (size_t i = 0; i < sizeof tiles; i++)
        tiles[i] = (uint8_t)random_int(&random, 1, 4);
    struct map *map = map_of(tiles);
    int showing_count = 0, needless = 0;
    for (int i = 0; i < CAMERAS; i++) {
        struct box box = box_around(random_double(&random, -15, WIDTH + 15),
                                    random_double(&random, -15, HEIGHT + 15), i % 2 ? 390 : 844,
                                    i % 2 ? 844 : 390);
        uint64_t kept = blocks_in(map, box), showing = blocks_that_show(tiles, box);
        assert_int_equal(showing & ~kept, 0);
        showing_count += __builtin_popcountll(showing);
        needless += __builtin_popcountll(kept & ~showing);
    }
    assert_in_range(needless, 0, showing_count / 50);
    map_unref(map);
}

static struct map *edited(const struct map *map, struct random *random, bool heights) {
    struct fault fault;
    struct map *draft = map_draft(map, &fault);
    int32_t x = random_int(random, 0, 23), y = random_int(random, 0, 23);
    assert_ok(heights ? map_set_height(draft, x, y, (int16_t)random_int(random, -40, 40), &fault)
                      : map_set_cell(draft, 0, x, y, (uint32_t)random_int(random, 0, 4), &fault),
              fault);
    map_seal(draft);
    return draft;
}

static void a_content_hash_changes_whenever_a_pixel_does(void **state) {
    (void)state;
    struct random random = {2};
    struct map *map = random_palette_map(&random, 24, 24, &palette, 4, 30);
    struct draw_params params = draw_params_default(map->def);
    int changes = 0;
    for (int i = 0; i < 400; i++) {
        struct map *next = edited(map, &random, i % 2);
        int64_t x = next->changed.bounds.x0 + random_int(&random, -50, 70);
        int64_t y = next->changed.bounds.y0 + random_int(&random, -50, 70);
        struct box box = {x, y, x + 48, y + 48};
        struct image before = plain_render(map, box), after = plain_render(next, box);
        bool same_hash = content_hash_of_box(map, &params, box).sum ==
                         content_hash_of_box(next, &params, box).sum;
        changes += memcmp(before.pixels, after.pixels, sizeof(uint32_t[48][48])) != 0;
        if (same_hash || !box_meets(box, next->changed.bounds))
            assert_same_picture(&after, &before);
        image_finish(&before);
        image_finish(&after);
        map_unref(map);
        map = next;
    }
    assert_true(changes > 50);
    map_unref(map);
}

static void a_draft_leaves_its_original_alone(void **state) {
    (void)state;
    static const int32_t places[][2] = {{0, 0}, {-1, -1}, {1000000000, -1000000000}, {-17, 300}};
    struct fault fault;
    struct map *original =
        map_create(palette_def_create((isobake_grid){64, 32}, &palette, &fault), &fault);
    assert_ok(map_set_cell(original, 0, 1, 1, 2, &fault), fault);
    map_seal(original);
    struct map *draft = map_draft(original, &fault);
    for (int i = 0; i < 4; i++)
        assert_ok(map_set_cell(draft, 0, places[i][0], places[i][1], (uint32_t)i + 1, &fault),
                  fault);
    assert_false(map_set_cell(draft, 0, 5, 5, 9, &fault));
    map_seal(draft);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(map_cell(draft, 0, places[i][0], places[i][1]), i + 1);
        assert_int_equal(map_cell(original, 0, places[i][0], places[i][1]), 0);
    }
    map_unref(original);
    assert_int_equal(map_cell(draft, 0, 1, 1), 2);
    map_unref(draft);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_phone_sees_the_known_numbers_of_blocks),
        cmocka_unit_test(no_block_with_a_visible_pixel_is_culled),
        cmocka_unit_test(a_content_hash_changes_whenever_a_pixel_does),
        cmocka_unit_test(a_draft_leaves_its_original_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
