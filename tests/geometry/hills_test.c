/* Picking against the pixels that the daemon paints. Every tile of a map has an id of its own, and
 * three renders spell it out: in each, one bit of the id decides whether a channel is lit at all.
 */
#include "geometry/checks.h"

#include "support/peer.h"

#include <stdio.h>

enum { COLUMNS = 18, ROWS = 14, TILES = COLUMNS * ROWS, CORNERS = (COLUMNS + 1) * (ROWS + 1) };
enum { PLANES = 3, WIDTH = 560, HEIGHT = 300 };

static struct local local;
static struct peer peer;

struct hills {
    isobake_grid grid;
    uint8_t tiles[TILES];
    int elevations[TILES];
    int16_t heights[CORNERS];
};

static int start(void **state) {
    (void)state;
    struct fault fault;
    assert_ok(local_init(&local, (struct service_options){.engine = {.workers = 2}}, &fault),
              fault);
    peer_join(&peer, &local);
    return 0;
}

static int stop(void **state) {
    (void)state;
    peer_finish(&peer);
    local_finish(&local);
    return 0;
}

static struct hills random_hills(struct random *random, int relief, int lift, bool holes) {
    static const isobake_grid grids[] = {{64, 32}, {32, 16}, {30, 22}, {50, 14}};
    struct hills hills = {.grid = grids[random_int(random, 0, 3)]};
    for (int i = 0; i < TILES; i++) {
        hills.tiles[i] = (uint8_t)(holes && !random_int(random, 0, 7) ? 0 : i + 1);
        hills.elevations[i] = random_int(random, 0, 1) ? random_int(random, -lift, lift) : 0;
    }
    /* Most corners share a height, so that some tiles come out level. */
    for (int i = 0; i < CORNERS; i++)
        hills.heights[i] =
            (int16_t)(random_int(random, 0, 1) ? relief / 3 : random_int(random, -relief, relief));
    return hills;
}

static void serve(const struct hills *hills, int plane) {
    struct wire_writer *out = peer_begin(
        &peer, "{'op':'put_map','map':'m','width':%d,'height':%d,'tile_width':%d,'tile_height':%d}",
        COLUMNS, ROWS, hills->grid.tile_w, hills->grid.tile_h);
    wire_put_bin(out, "tiles", hills->tiles, TILES);
    wire_open_array(out, "heights");
    for (int i = 0; i < CORNERS; i++)
        wire_put_int(out, NULL, hills->heights[i]);
    wire_close(out);
    wire_open_array(out, "palette");
    for (int id = 1; id <= TILES; id++) {
        char color[8];
        int bits = id >> 3 * plane;
        snprintf(color, sizeof color, "#%s%s%s", bits & 1 ? "ff" : "00", bits & 2 ? "ff" : "00",
                 bits & 4 ? "ff" : "00");
        wire_open_map(out, NULL);
        wire_put_int(out, "tile", id);
        wire_put_string(out, "color", color);
        wire_put_int(out, "elevation", hills->elevations[id - 1]);
        wire_close(out);
    }
    wire_close(out);
    assert_succeeded(peer_send(&peer));
}

static isobake_terrain *terrain_of(const struct hills *hills) {
    isobake_terrain *terrain;
    assert_fine(isobake_terrain_create(hills->grid, COLUMNS, ROWS, &terrain));
    for (int i = 0; i < CORNERS; i++) {
        isobake_ground ground = {hills->tiles[i % TILES], hills->elevations[i % TILES], 1};
        isobake_tile tile = {i % COLUMNS, i % TILES / COLUMNS};
        assert_fine(isobake_terrain_set_ground(terrain, tile, ground));
        assert_fine(isobake_terrain_set_height(terrain, TILE(i % (COLUMNS + 1), i / (COLUMNS + 1)),
                                               hills->heights[i]));
    }
    return terrain;
}

/* The id at each pixel. Where a pixel mixes tiles, it has the bits of them all. */
static void read_painted_ids(const struct hills *hills, const char *view, int ids[HEIGHT][WIDTH]) {
    memset(ids, 0, sizeof(int[HEIGHT][WIDTH]));
    for (int plane = 0; plane < PLANES; plane++) {
        serve(hills, plane);
        struct image picture = peer_render(&peer, "{'op':'render','filter':'nearest',%s}", view);
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                for (int channel = 0; channel < 3; channel++)
                    if (image_row(&picture, y)[x] >> 8 * channel & 0xff)
                        ids[y][x] |= 1 << (3 * plane + channel);
        image_finish(&picture);
    }
}

static int id_of(int64_t x, int64_t y) {
    return (int)(y * COLUMNS + x + 1);
}

static int picked_by_daemon(const char *view, double x, double y) {
    const wire_value *reply = peer_call(&peer, "{'op':'pick','x':%.17g,'y':%.17g,%s}", x, y, view);
    if (!wire_find(reply, "tile"))
        return 0;
    const wire_value *pair = field_list(reply, "tile").items;
    return id_of(pair[0].via.i64, pair[1].via.i64);
}

static int picked_by_game(const isobake_terrain *terrain, const isobake_camera *camera, int x,
                          int y) {
    isobake_tile tile;
    return isobake_hit_screen(terrain, camera, POINT(x, y), &tile) ? id_of(tile.x, tile.y) : 0;
}

static void compare(const struct hills *hills, struct random *random, double zoom) {
    static int ids[HEIGHT][WIDTH];
    isobake_point at = {random_double(random, 2, COLUMNS - 2), random_double(random, 2, ROWS - 2)};
    char view[256];
    snprintf(
        view, sizeof view,
        "'map':'m','camera':{'x':%.17g,'y':%.17g,'z':5,'zoom':%.17g},'viewport':{'w':%d,'h':%d}",
        at.x, at.y, zoom, WIDTH, HEIGHT);
    read_painted_ids(hills, view, ids);
    isobake_terrain *terrain = terrain_of(hills);
    isobake_camera camera = isobake_camera_make(hills->grid, WIDTH, HEIGHT);
    isobake_camera_zoom_at(&camera, POINT(0, 0), zoom);
    isobake_camera_center_on_world(&camera, isobake_grid_to_world(hills->grid, at, 5));
    int hits = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            int picked = picked_by_game(terrain, &camera, x, y);
            if (zoom > 0.5 ? picked != ids[y][x] : (picked & ~ids[y][x]) != 0)
                fail_msg("at (%d, %d), %d was picked and %d painted: %s", x, y, picked, ids[y][x],
                         view);
            if (!random_int(random, 0, 299))
                assert_int_equal(picked_by_daemon(view, x + random_double(random, 0, 0.99), y),
                                 picked);
            hits += picked != 0;
        }
    }
    assert_true(hits > 1000);
    isobake_terrain_destroy(terrain);
}

static void pick_returns_the_tile_that_was_painted(void **state) {
    (void)state;
    struct random random = {1};
    const int reliefs[] = {0, 12, 90}, lifts[] = {0, 6, 40};
    for (int round = 0; round < 9; round++) {
        struct hills hills = random_hills(&random, reliefs[round % 3], lifts[round / 3], true);
        compare(&hills, &random, 1);
        compare(&hills, &random, random_double(&random, 0.51, round % 2 ? 1.5 : 8));
    }
}

static void zoomed_out_it_returns_one_of_the_tiles_in_the_pixel(void **state) {
    (void)state;
    struct random random = {2};
    const double zooms[] = {0.5, 0.37, 0.25, 0.21};
    for (int round = 0; round < 4; round++) {
        struct hills hills = random_hills(&random, 60, 20, true);
        compare(&hills, &random, zooms[round]);
    }
}

/* With its rim at 0, the ground covers at least what it would if it were flat. */
static void slopes_have_no_cracks(void **state) {
    (void)state;
    struct random random = {3};
    for (int round = 0; round < 8; round++) {
        struct hills hills = random_hills(&random, 0, 0, false);
        struct hills steep = random_hills(&random, 5 + 25 * round, round % 2 * 9, false);
        steep.grid = hills.grid;
        for (int i = 0; i < CORNERS; i++)
            if (i % (COLUMNS + 1) % COLUMNS == 0 || i / (COLUMNS + 1) % ROWS == 0)
                steep.heights[i] = 0;
        struct image pictures[2];
        for (int i = 0; i < 2; i++) {
            serve(i ? &steep : &hills, 0);
            pictures[i] = peer_render(&peer, "{'op':'render','map':'m','camera':{'x':9,'y':7},"
                                             "'viewport':{'w':1024,'h':512}}");
        }
        for (int y = 0; y < 512; y++)
            for (int x = 0; x < 1024; x++)
                if (image_row(&pictures[0], y)[x] && image_row(&pictures[1], y)[x] >> 24 != 255)
                    fail_msg("round %d has a crack at (%d, %d)", round, x, y);
        image_finish(&pictures[0]);
        image_finish(&pictures[1]);
    }
}

static void a_peak_shows_and_is_picked_far_above_its_tile(void **state) {
    (void)state;
    struct random random = {4};
    struct hills hills = random_hills(&random, 0, 0, false);
    hills.grid = USUAL_GRID;
    serve(&hills, 0);
    const char *view = "'map':'m','camera':{'x':16,'y':5,'z':20000},'viewport':{'w':2,'h':2}";
    assert_int_equal(picked_by_daemon(view, 1, 1), 0);
    peer_call(&peer, "{'op':'set_heights','map':'m','heights':[[16,5,32767]]}");
    assert_int_equal(picked_by_daemon(view, 1, 1), id_of(16, 5));
    struct image picture = peer_render(&peer, "{'op':'render',%s}", view);
    assert_int_equal(image_row(&picture, 1)[1] >> 24, 255);
    image_finish(&picture);
}

static isobake_ground gates_everywhere(void *context, isobake_tile tile) {
    (void)context;
    return (isobake_ground){1, tile.x == tile.y ? 0 : 18, 1};
}

static int16_t plateau(void *context, isobake_tile corner) {
    (void)context;
    return corner.x > 0 ? 100 : 0;
}

static void picks_an_endless_terrain_far_from_its_origin(void **state) {
    (void)state;
    isobake_terrain *terrain;
    isobake_terrain_functions functions = {sizeof functions, USUAL_GRID, gates_everywhere, plateau,
                                           .highest = 118};
    assert_fine(isobake_terrain_create_endless(&functions, &terrain));
    isobake_point world = isobake_grid_to_world(USUAL_GRID, POINT(1e9 + 0.5, -1e9 + 0.5), 118);
    isobake_tile tile;
    assert_true(isobake_hit_world(terrain, world, &tile));
    assert_pair(tile, 1e9, -1e9);
    isobake_camera camera = isobake_camera_make(USUAL_GRID, 9, 9);
    const double nowhere[] = {NAN, INFINITY, -1e300, 1e12};
    for (int i = 0; i < 4; i++)
        assert_false(isobake_hit_screen(terrain, &camera, POINT(0, nowhere[i]), &tile));
    isobake_terrain_destroy(terrain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pick_returns_the_tile_that_was_painted),
        cmocka_unit_test(zoomed_out_it_returns_one_of_the_tiles_in_the_pixel),
        cmocka_unit_test(slopes_have_no_cracks),
        cmocka_unit_test(a_peak_shows_and_is_picked_far_above_its_tile),
        cmocka_unit_test(picks_an_endless_terrain_far_from_its_origin),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
