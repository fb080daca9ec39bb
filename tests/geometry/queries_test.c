/* `path`, `pick` and heights in a real daemon, on the wire and through the typed calls. */
#include "geometry/checks.h"

#include "support/daemon.h"
#include "support/map_files.h"
#include "support/peer.h"
#include "support/plain_paths.h"

#include <isobake/client.h>

static struct daemon served;
static struct peer peer;
static isobake_client *client;

/* Grass, with a river at x = 2 that has a bridge at y = 2, flowers on the river, and a fence. */
static void save_map(const char *name, const char *shape) {
    write_text(
        scratch_path(name),
        "<map %s width='5' height='4' tilewidth='63' tileheight='31'><tileset firstgid='1'>"
        "<tile id='0'><image source='a.png'/><properties><property name='mud' type='float' "
        "value='2.5'/><property name='name' value='grass'/></properties></tile>"
        "<tile id='1'><image source='a.png'/><properties><property name='cost' type='int' "
        "value='0'/><property name='mud' value='7'/><property name='dry' type='bool' "
        "value='false'/></properties></tile>"
        "<tile id='2'><image source='a.png'/><properties><property name='cost' type='int' "
        "value='2'/></properties></tile><tile id='3'><image source='a.png'/></tile></tileset>"
        "<layer name='floor' width='5' height='4'><data encoding='csv'>"
        "1,1,2,1,1, 1,1,2,1,1, 1,1,2,1,1, 1,1,2,1,0</data></layer>"
        "<layer name='over' width='5' height='4'><data encoding='csv'>"
        "0,0,4,0,0, 0,0,0,0,0, 0,0,3,0,0, 0,0,0,0,0</data></layer>"
        "<layer name='fence' visible='0' width='5' height='4'><data encoding='csv'>"
        "0,0,0,0,0, 0,0,0,4,0, 0,0,0,0,0, 0,0,0,0,0</data></layer></map>",
        shape);
}

static int start(void **state) {
    (void)state;
    write_plain_png(scratch_path("a.png"), 63, 31, 0xff00ff00u);
    save_map("river.tmx", "orientation='isometric'");
    save_map("rows.tmx", "orientation='staggered' staggeraxis='y' staggerindex='odd'");
    daemon_start(&served, ARGUMENTS(scratch_path("river.tmx"), scratch_path("rows.tmx")));
    peer_connect(&peer, served.url);
    isobake_options options = {sizeof options, served.url, .timeout_ms = 60000};
    client = isobake_client_create(&options, NULL);
    return !client;
}

static int stop(void **state) {
    (void)state;
    isobake_client_destroy(client);
    peer_finish(&peer);
    daemon_stop(&served);
    return 0;
}

/* A tile's id is its cost plus 1. */
static void serve_yard(const struct yard *yard) {
    uint8_t tiles[YARD_TILES];
    isobake_palette_entry palette[10];
    for (int i = 0; i < YARD_TILES; i++)
        tiles[i] = (uint8_t)(yard->costs[i / YARD_SIDE][i % YARD_SIDE] + 1);
    for (int cost = 0; cost < 10; cost++)
        palette[cost] =
            (isobake_palette_entry){cost + 1, "#808080", 0, cost ? cost : ISOBAKE_BLOCKED};
    isobake_map map = {sizeof map,         "yard", YARD_SIDE, YARD_SIDE, tiles, .palette = palette,
                       .palette_count = 10};
    assert_fine(isobake_put_map(client, &map, NULL, NULL));
}

static void finds_the_route_around_a_wall(void **state) {
    (void)state;
    struct yard yard;
    yard_wall(&yard);
    serve_yard(&yard);
    const wire_value *reply =
        peer_call(&peer, "{'op':'path','map':'yard','from':[2,2.9],'to':[44,44]}");
    assert_int_equal(field_int(reply, "cost"), 684);
    assert_int_equal(field_list(reply, "nodes").count, 59);

    isobake_tile nodes[8];
    isobake_path path = {.size = sizeof path, .nodes = nodes, .capacity = 8};
    isobake_path_query query = {sizeof query, "yard", {2, 2}, {44, 44}, .simplify = false};
    assert_int_equal(isobake_get_path(client, &query, &path, NULL), ISOBAKE_TOO_LARGE);
    assert_int_equal(path.count, 59);
    query.simplify = true;
    isobake_ticket ticket;
    assert_int_equal(isobake_get_path(client, &query, &path, &ticket), ISOBAKE_PENDING);
    assert_fine(isobake_wait(client, ticket));
    assert_true(path.found && path.cost == 684 && path.count == 3);
    assert_pair(nodes[1], 25, 9);

    int64_t revision = field_int(
        peer_call(&peer, "{'op':'set_tiles','map':'yard','tiles':[[24,24,2]]}"), "revision");
    assert_fine(isobake_get_path(client, &query, &path, NULL));
    assert_int_equal(path.cost, 600);
    assert_int_equal(path.version, revision);

    query.max_nodes = 20;
    assert_fine(isobake_get_path(client, &query, &path, NULL));
    assert_true(!path.found && path.outcome == ISOBAKE_NODE_LIMIT && path.visited == 20);
    assert_contains(path.message, "from (2, 2) to (44, 44)");
}

static void the_daemon_and_the_game_find_the_same_path(void **state) {
    (void)state;
    struct random random = {1};
    isobake_pathfinder *finder;
    assert_fine(isobake_pathfinder_create(YARD_TILES, &finder));
    for (int round = 0; round < 30; round++) {
        struct yard yard;
        yard_scatter(&yard, &random, 1 + round % 3, 1 + round % 9, 20 * round);
        serve_yard(&yard);
        isobake_terrain *terrain = yard_terrain(&yard);
        isobake_tile here[YARD_TILES], there[YARD_TILES];
        isobake_path ours = {.size = sizeof ours, .nodes = here, .capacity = YARD_TILES};
        isobake_path theirs = {.size = sizeof theirs, .nodes = there, .capacity = YARD_TILES};
        isobake_path_query query = {sizeof query, "yard", .from = yard_open_tile(&yard, &random)};
        query.to = yard_open_tile(&yard, &random);
        assert_fine(isobake_find_path(finder, terrain, query.from, query.to, &ours));
        assert_fine(isobake_get_path(client, &query, &theirs, NULL));
        assert_true(ours.outcome == theirs.outcome && ours.cost == theirs.cost);
        assert_int_equal(ours.count, theirs.count);
        assert_memory_equal(here, there, ours.count * sizeof *here);
        isobake_terrain_destroy(terrain);
    }
    isobake_pathfinder_destroy(finder);
}

/* The heuristic must follow the least cost on the map, or this would reach most of the map. */
static void a_long_way_over_costly_ground_reaches_few_tiles(void **state) {
    (void)state;
    enum { W = 1000, H = 400 };
    static uint8_t tiles[W * H];
    memset(tiles, 1, sizeof tiles);
    peer_put_map(&peer, "wide", W, H, tiles,
                 "'palette':[{'tile':1,'color':'#808080','cost':65535}],'biome':1");
    const wire_value *reply =
        peer_call(&peer, "{'op':'path','map':'wide','from':[0,0],'to':[999,399]}");
    assert_int_equal(field_int(reply, "cost"), INT64_C(65535) * (399 * 14 + 600 * 10));
    assert_true(field_int(reply, "visited") < 5000);

    /* A new road beside the straight way is worth a detour. */
    peer_call(&peer, "{'op':'set_tiles','map':'wide','tiles':[[1,2,3],[2,2,3],[3,2,3]]}");
    reply = peer_call(&peer, "{'op':'path','map':'wide','from':[0,0],'to':[4,0]}");
    assert_int_equal(field_int(reply, "cost"), INT64_C(65535) * (10 + 10 + 14) + 14 + 10 + 10);
}

static void a_search_leaves_the_frame_thread_and_keeps_its_version(void **state) {
    (void)state;
    struct local local;
    struct peer walker, builder;
    struct fault fault;
    assert_ok(local_init(&local, (struct service_options){.engine = {.workers = 1}}, &fault),
              fault);
    peer_join(&walker, &local);
    peer_join(&builder, &local);
    peer_put_map(&builder, "lane", 3, 1, (const uint8_t[]){3, 3, 3}, "'biome':1");
    peer_begin(&walker, "{'op':'path','map':'lane','from':[0,0],'to':[2,0]}");
    peer_post(&walker);
    assert_false(walker.exchange.ended);
    peer_call(&builder, "{'op':'drop_map','map':'lane'}");
    assert_int_equal(field_int(peer_await(&walker), "cost"), 20);
    peer_finish(&walker);
    peer_finish(&builder);
    local_finish(&local);
}

static const wire_value *cross_river(const char *fields) {
    return peer_try(&peer, "{'op':'path','map':'river','from':[1,0],'to':[3,0]%s}", fields);
}

static void tiled_costs_come_from_properties_and_layers(void **state) {
    (void)state;
    assert_int_equal(field_int(cross_river(""), "cost"), 70);
    assert_int_equal(field_int(cross_river(",'collision_layer':'fence'"), "cost"), 90);
    assert_int_equal(field_int(cross_river(",'cost_property':'mud'"), "cost"), 100);
    assert_false(field_bool(cross_river(",'cost_property':'dry'"), "found"));
    assert_refused(cross_river(",'cost_property':'name'"), "bad_request", "'name' of tile 1");
    assert_refused(cross_river(",'cost_property':'mood'"), "bad_request", "no tile has");
    assert_refused(cross_river(",'collision_layer':'wall'"), "bad_request", "no tile layer 'wall'");
}

static void bad_ends_are_refused_or_not_found(void **state) {
    (void)state;
    const char *const cases[][2] = {{"'from':[2,0],'to':[0,0]", "start_blocked"},
                                    {"'from':[0,0],'to':[4,3]", "goal_blocked"},
                                    {"'from':[-0.5,0],'to':[0,0]", "start_off_map"},
                                    {"'from':[0,0],'to':[1e300,0]", "goal_off_map"}};
    for (int i = 0; i < 4; i++) {
        const wire_value *reply = peer_call(&peer, "{'op':'path','map':'river',%s}", cases[i][0]);
        assert_true(!field_bool(reply, "found") && !field_list(reply, "nodes").count);
        assert_true(text_is(field_text(reply, "reason"), cases[i][1]));
    }
    struct wire_writer *out = peer_begin(&peer, "{'op':'path','map':'river','from':[0,0]}");
    wire_open_array(out, "to");
    wire_put_double(out, NULL, NAN);
    wire_put_double(out, NULL, 0);
    wire_close(out);
    assert_refused(peer_send(&peer), "bad_request", "to must be");
    assert_refused(peer_try(&peer, "{'op':'path','map':'river','from':[]}"), "bad_request", "from");
    assert_refused(cross_river(",'max_nodes':4194305"), "bad_request", "max_nodes");
    assert_refused(peer_try(&peer, "{'op':'path','map':'none'}"), "unknown_map", "none");
}

static void picks_the_cells_of_tiled_maps(void **state) {
    (void)state;
    isobake_picked picked = {.size = sizeof picked};
    isobake_view view = {sizeof view, "river", .zoom = 3, .width = 100, .height = 100};
    for (int i = 0; i < 7 * 6; i++) {
        isobake_tile tile = {i % 7 - 1, i / 7 - 1};
        view.x = tile.x + 0.1;
        view.y = tile.y + 0.9;
        assert_fine(isobake_pick(client, &view, POINT(50, 50), &picked, NULL));
        assert_int_equal(picked.has_tile, tile.x >= 0 && tile.x < 5 && tile.y >= 0 && tile.y < 4 &&
                                              tile.x + tile.y < 7);
        if (picked.has_tile)
            assert_pair(picked.tile, tile.x, tile.y);
    }
    view = (isobake_view){sizeof view, "rows", 2.5, -1.5, .width = 100, .height = 100};
    assert_fine(isobake_pick(client, &view, POINT(50, 50), &picked, NULL));
    assert_pair(picked.tile, 2, -2);
    view.x = 1e300;
    assert_fine(isobake_pick(client, &view, POINT(50, 50), &picked, NULL));
    assert_false(picked.has_tile);
    assert_bad(isobake_pick(client, &view, POINT(NAN, 50), &picked, NULL));
    assert_refused(peer_try(&peer, "{'op':'pick','map':'river','x':1}"), "bad_request", "y");
}

static const wire_value *put_one_tile(const char *fields, const char *bin, size_t size) {
    struct wire_writer *out =
        peer_begin(&peer, "{'op':'put_map','map':'one','width':1,'height':1,'biome':1%s}", fields);
    wire_put_bin(out, "tiles", "\1", 1);
    if (bin)
        wire_put_bin(out, "heights", bin, size);
    return peer_send(&peer);
}

static int64_t assert_corners(int16_t top, int16_t right, int16_t left, int16_t bottom) {
    int16_t pixels[6], expected[] = {top, right, 0, left, bottom, 0};
    isobake_heights heights = {sizeof heights, {0, 0, 3, 2}, .pixels = pixels};
    assert_fine(isobake_get_heights(client, "one", &heights, NULL));
    assert_memory_equal(pixels, expected, sizeof pixels);
    return heights.revision;
}

static void put_map_takes_heights_in_three_forms(void **state) {
    (void)state;
    assert_succeeded(put_one_tile(",'heights':[0,1,-2,0.3],'height_scale':8", NULL, 0));
    assert_corners(0, 8, -16, 2);
    assert_succeeded(put_one_tile(",'height_scale':0.5", "\0\1\2\xff", 4));
    assert_corners(0, 1, 1, 128);
    assert_succeeded(put_one_tile("", "\1\0\0\1\xff\xff\0\x80", 8));
    assert_refused(put_one_tile("", "12345", 5), "bad_request", "heights has 5 bytes");
    assert_refused(put_one_tile(",'heights':[1]", NULL, 0), "bad_request", "heights has 1 numbers");
    assert_refused(put_one_tile(",'heights':7", NULL, 0), "bad_request", "heights must be");
    assert_refused(put_one_tile(",'heights':[0,0,'a',0]", NULL, 0), "bad_request", "at (0, 1)");
    assert_refused(put_one_tile(",'height_scale':1e3", "\0\0\0\x40", 4), "bad_request", "64000");
    assert_refused(put_one_tile(",'height_scale':0", "1234", 4), "bad_request", "height_scale");
    assert_corners(1, 256, -1, INT16_MIN);

    isobake_map map = {sizeof map,
                       "one",
                       1,
                       1,
                       (const uint8_t[]){1},
                       .biome = 1,
                       .grid = {32, 20},
                       .heights = (const int16_t[]){1, -300, 4000, 0},
                       .height_scale = 2};
    isobake_map_info info = {.size = sizeof info};
    assert_fine(isobake_put_map(client, &map, NULL, NULL));
    assert_corners(2, -600, 8000, 0);
    assert_fine(isobake_describe(client, "one", &info, NULL));
    assert_true(info.grid.tile_w == 32 && info.grid.tile_h == 20);
}

static void set_heights_changes_all_or_none(void **state) {
    (void)state;
    assert_succeeded(put_one_tile("", NULL, 0));
    isobake_height_change changes[200] = {{1, 1, 2.5}, {1, 0, -1}, [199] = {2, 0, 1}};
    isobake_height_edit edit = {sizeof edit, "one", changes, 200, .height_scale = 4};
    assert_bad(isobake_set_heights(client, &edit, NULL, NULL));
    assert_contains(isobake_message(client), "heights[199]: (2, 0) is outside");
    edit.if_revision = assert_corners(0, 0, 0, 0);
    edit.change_count = 2;
    int64_t revision;
    assert_fine(isobake_set_heights(client, &edit, &revision, NULL));
    assert_int_equal(assert_corners(0, -4, 0, 10), revision);
    assert_int_equal(isobake_set_heights(client, &edit, NULL, NULL), ISOBAKE_CONFLICT);
    edit.if_revision = 0;
    changes[1].height = NAN;
    assert_bad(isobake_set_heights(client, &edit, NULL, NULL));
    assert_refused(peer_try(&peer, "{'op':'set_heights','map':'river','heights':[[0,0,1]]}"),
                   "bad_request", "flat");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_route_around_a_wall),
        cmocka_unit_test(the_daemon_and_the_game_find_the_same_path),
        cmocka_unit_test(a_long_way_over_costly_ground_reaches_few_tiles),
        cmocka_unit_test(a_search_leaves_the_frame_thread_and_keeps_its_version),
        cmocka_unit_test(tiled_costs_come_from_properties_and_layers),
        cmocka_unit_test(bad_ends_are_refused_or_not_found),
        cmocka_unit_test(picks_the_cells_of_tiled_maps),
        cmocka_unit_test(put_map_takes_heights_in_three_forms),
        cmocka_unit_test(set_heights_changes_all_or_none),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
