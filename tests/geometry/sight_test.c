/* Lines of sight, fields of view, and what has been explored. */
#include "support/testing.h"

#include <isobake/sight.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 15, RADIUS = 9, SQUARE = 2 * RADIUS + 1 };

static isobake_terrain *cave(uint64_t seed, int percent_blocked) {
    struct random random = {seed};
    isobake_terrain *terrain;
    assert_int_equal(isobake_terrain_create((isobake_grid){0}, SIDE, SIDE, &terrain), ISOBAKE_OK);
    for (int i = 0; i < SIDE * SIDE; i++)
        isobake_terrain_set_ground(
            terrain, (isobake_tile){i % SIDE, i / SIDE},
            (isobake_ground){.tile = 1, .cost = random_int(&random, 0, 99) >= percent_blocked});
    return terrain;
}

static bool is_open(const isobake_terrain *terrain, isobake_tile tile) {
    return isobake_terrain_ground(terrain, tile).cost;
}

/* Whether a ray gets as far as that row, where rows run along y if `turned`. */
static bool ray_reaches(const isobake_terrain *terrain, isobake_tile eye, bool turned, int row,
                        double slope) {
    for (int step = 1; step < abs(row); step++) {
        int along = row < 0 ? -step : step, across = (int)lround(step * slope);
        if (!is_open(terrain, (isobake_tile){eye.x + (turned ? across : along),
                                             eye.y + (turned ? along : across)}))
            return false;
    }
    return fabs(slope) < 1;
}

/* The slow twin. It tries a ray just to each side of an open tile's centre, and for a blocked tile
 * one just past every corner of a tile on the way. */
static bool plainly_sees(const isobake_terrain *terrain, isobake_tile eye, isobake_tile tile) {
    const double hair = 1e-6;
    bool open = is_open(terrain, tile), seen = tile.x == eye.x && tile.y == eye.y;
    for (int turned = 0; turned < 2; turned++) {
        int row = turned ? tile.y - eye.y : tile.x - eye.x;
        int column = turned ? tile.x - eye.x : tile.y - eye.y;
        for (int side = -1; row && side <= 1; side += 2)
            seen |= ray_reaches(terrain, eye, turned, row, (double)column / abs(row) + side * hair);
        for (int step = 1; !open && step <= abs(row); step++)
            for (int edge = -step; edge <= step; edge++) {
                double slope = (edge - 0.5) / step + hair;
                seen = seen || (lround(slope * abs(row)) == column &&
                                ray_reaches(terrain, eye, turned, row, slope));
            }
    }
    return seen;
}

static void sight_is_symmetric_and_equals_its_slow_twin(void **state) {
    (void)state;
    int seen = 0, hidden = 0;
    for (int seed = 0; seed < 12; seed++) {
        isobake_terrain *terrain = cave((uint64_t)seed, 3 * seed);
        for (int at = 0; at < SIDE * SIDE; at += 2) {
            isobake_tile eye = {at % SIDE, at / SIDE};
            uint8_t visible[SQUARE * SQUARE];
            assert_int_equal(isobake_field_of_view(terrain, eye, RADIUS, visible), ISOBAKE_OK);
            for (int i = 0; i < SQUARE * SQUARE; i++) {
                int dx = i % SQUARE - RADIUS, dy = i / SQUARE - RADIUS;
                isobake_tile tile = {eye.x + dx, eye.y + dy};
                bool in_range = hypot(dx, dy) < RADIUS + 0.5;
                bool line = isobake_line_of_sight(terrain, eye, tile);
                assert_int_equal(line, isobake_line_of_sight(terrain, tile, eye));
                assert_int_equal(visible[i], in_range && plainly_sees(terrain, eye, tile));
                if (is_open(terrain, tile) || line)
                    assert_int_equal(visible[i], in_range && line);
                seen += visible[i];
                hidden += in_range && !visible[i] && is_open(terrain, tile);
            }
        }
        isobake_terrain_destroy(terrain);
    }
    assert_true(seen > 10000 && hidden > 10000);
}

static void what_was_in_sight_is_remembered(void **state) {
    (void)state;
    isobake_terrain *terrain = cave(0, 0);
    for (int y = 0; y < SIDE; y++)
        isobake_terrain_set_ground(terrain, (isobake_tile){7, y}, (isobake_ground){.tile = 2});
    isobake_explored *explored;
    assert_int_equal(isobake_explored_create((isobake_tile){1, 1}, 12, 10, &explored), ISOBAKE_OK);
    const isobake_fog *fog = isobake_explored_fog(explored);
    assert_int_equal(isobake_explored_look(explored, terrain, (isobake_tile){0, 3}, 20),
                     ISOBAKE_OK);
    assert_memory_equal(fog->cells + 2 * 12, "\2\2\2\2\2\2\2\0\0\0\0\0", 12);
    isobake_explored_fade(explored);
    assert_int_equal(isobake_explored_look(explored, terrain, (isobake_tile){9, 3}, 2), ISOBAKE_OK);
    assert_memory_equal(fog->cells + 2 * 12, "\1\1\1\1\1\1\2\2\2\2\2\0", 12);
    assert_int_equal(isobake_explored_set(explored, (isobake_tile){12, INT32_MIN},
                                          (isobake_tile){INT32_MAX, 3}, ISOBAKE_IN_SIGHT),
                     ISOBAKE_OK);
    isobake_explored_fade(explored);
    assert_int_equal(isobake_explored_at(explored, (isobake_tile){12, 1}), ISOBAKE_REMEMBERED);
    assert_int_equal(isobake_explored_at(explored, (isobake_tile){12, 4}), ISOBAKE_UNSEEN);
    assert_int_equal(isobake_explored_at(explored, (isobake_tile){0, 3}), ISOBAKE_UNSEEN);

    assert_int_equal(isobake_explored_look(explored, terrain, (isobake_tile){0}, -1),
                     ISOBAKE_BAD_REQUEST);
    assert_int_equal(isobake_explored_look(explored, terrain, (isobake_tile){0}, 1025),
                     ISOBAKE_TOO_LARGE);
    assert_int_equal(
        isobake_explored_look(explored, terrain, (isobake_tile){INT32_MAX, INT32_MIN}, 9),
        ISOBAKE_OK);
    isobake_explored_destroy(explored);
    assert_int_equal(isobake_explored_create((isobake_tile){0}, 0, 1, &explored),
                     ISOBAKE_BAD_REQUEST);
    assert_int_equal(isobake_explored_create((isobake_tile){0}, 1 << 14, 1 << 14, &explored),
                     ISOBAKE_TOO_LARGE);
    isobake_terrain_destroy(terrain);
}

/* Every later release must load these bytes. */
static const uint8_t VERSION_1[] = {0x49, 0x46, 0x4f, 0x47, 0x01, 0x00, 0x00, 0x00, 0xfe, 0xff,
                                    0xff, 0xff, 0x05, 0x00, 0x00, 0x00, 0x03, 0x00, 0x00, 0x00,
                                    0x02, 0x00, 0x00, 0x00, 0xa4, 0x01, 0x53, 0xf3, 0x1a, 0xd1};

static void the_saved_form_loads_and_is_saved_the_same(void **state) {
    (void)state;
    isobake_explored *explored;
    assert_int_equal(isobake_explored_load(VERSION_1, sizeof VERSION_1, &explored), ISOBAKE_OK);
    const isobake_fog *fog = isobake_explored_fog(explored);
    assert_true(fog->x == -2 && fog->y == 5 && fog->w == 3 && fog->h == 2);
    assert_memory_equal(fog->cells, "\0\1\2\2\1\0", 6);

    uint8_t saved[sizeof VERSION_1];
    size_t size;
    assert_int_equal(isobake_explored_save(explored, NULL, 0, &size), ISOBAKE_OK);
    assert_int_equal(size, sizeof saved);
    assert_int_equal(isobake_explored_save(explored, saved, size - 1, &size), ISOBAKE_TOO_LARGE);
    assert_int_equal(isobake_explored_save(explored, saved, size, &size), ISOBAKE_OK);
    assert_memory_equal(saved, VERSION_1, size);
    isobake_explored_fade(explored);
    assert_memory_equal(fog->cells, "\0\1\1\1\1\0", 6);
    isobake_explored_destroy(explored);
}

static void a_damaged_or_short_save_is_refused(void **state) {
    (void)state;
    isobake_explored *explored;
    for (size_t bit = 0; bit < 8 * sizeof VERSION_1; bit++) {
        uint8_t damaged[sizeof VERSION_1];
        memcpy(damaged, VERSION_1, sizeof damaged);
        damaged[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(isobake_explored_load(damaged, sizeof damaged, &explored),
                         ISOBAKE_BAD_REQUEST);
        assert_int_equal(isobake_explored_load(VERSION_1, bit / 8, &explored), ISOBAKE_BAD_REQUEST);
        assert_null(explored);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sight_is_symmetric_and_equals_its_slow_twin),
        cmocka_unit_test(what_was_in_sight_is_remembered),
        cmocka_unit_test(the_saved_form_loads_and_is_saved_the_same),
        cmocka_unit_test(a_damaged_or_short_save_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
