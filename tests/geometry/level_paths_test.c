/* Paths over what designers draw, and far ones, in a real daemon. */
#include "geometry/checks.h"

#include "support/daemon.h"
#include "support/map_files.h"
#include "support/peer.h"

#include <isobake/client.h>

#include <stdlib.h>
#include <string.h>

#define CASE(name) ISOBAKE_SOURCE_DIR "/tests/cases/" name ".tmx"

static struct daemon served;
static struct peer peer;
static isobake_client *client;

enum { GRASS = 1, WATER, RAMP, CRATE, FENCE, MARK };

#define PROPERTY(name, value)                                                                      \
    "<properties><property name='" name "' type='int' value='" #value "'/></properties>"
#define LAYER(attributes, cells)                                                                   \
    "<layer width='5' height='3' " attributes "><data encoding='csv'>" cells "</data></layer>"

/* A fence's shape covers the left three quarters of its image. */
static void save_map(const char *name, const char *shape, const char *layers) {
    write_text(
        scratch_path(name),
        "<map %s width='5' height='3' tilewidth='64' tileheight='32'><tileset firstgid='1'>"
        "<tile id='0'><image source='a.png'/></tile>"
        "<tile id='1'><image source='a.png'/>" PROPERTY(
            "cost",
            0) "</tile>"
               "<tile id='2'><image source='a.png'/>" PROPERTY(
                   "ramp",
                   64) "</tile>"
                       "<tile id='3'><image source='a.png'/>" PROPERTY(
                           "elevation",
                           32) "</tile>"
                               "<tile id='4'><image source='a.png'/><objectgroup>"
                               "<object id='1' x='0' y='0' width='48' "
                               "height='32'/></objectgroup></tile>"
                               "<tile id='5'><image source='a.png'/></tile></tileset>%s</map>",
        shape, layers);
}

static int start(void **state) {
    (void)state;
    const char *const diamond = "orientation='isometric'";
    write_plain_png(scratch_path("a.png"), 64, 32, 0xff00ff00u);
    save_map("yard.tmx", diamond,
             LAYER("name='ground'", "1,1,1,1,1, 1,1,1,1,2, 1,1,1,1,0") "<group name='solid'>" LAYER(
                 "name='marks' visible='0'",
                 "0,6,0,0,0, 0,4,0,0,0, 0,0,0,0,0") "<objectgroup name='things'>"
                                                    "<object id='1' x='64' y='0' width='32' "
                                                    "height='32'><ellipse/></object>"
                                                    "<object id='2' gid='6' x='128' y='32' "
                                                    "width='64' height='32'/>"
                                                    "<object id='3' x='64' y='64'><polygon "
                                                    "points='0,0 60,0 0,40'/></object>"
                                                    "<object id='4' x='16' "
                                                    "y='80'><point/></object></objectgroup></group>"
                                                    "<objectgroup name='fences'><object id='5' "
                                                    "gid='5' x='32' y='64' width='64' height='32'/>"
                                                    "</objectgroup>");
    save_map(
        "decks.tmx", diamond,
        LAYER("name='deck' offsety='-64'", "0,0,0,0,0, 0,1,1,1,1, 0,0,0,0,0") LAYER(
            "name='ground'", "1,1,1,2,1, 3,0,1,2,1, 0,0,1,2,4")
            LAYER("name='flowers' offsety='-3'", "0,6,0,6,0, 0,0,0,0,0, 0,0,0,0,0") LAYER(
                "name='low'",
                "0,0,0,0,0, 0,0,6,0,0, 0,0,0,0,0") "<objectgroup name='high' offsety='-64'><object "
                                                   "id='1' x='64' y='32' width='32' height='32'/>"
                                                   "</objectgroup>");
    save_map("rows.tmx", "orientation='staggered' staggeraxis='y' staggerindex='odd'",
             LAYER("name='ground'", "1,1,1,1,1, 1,1,1,1,1, 1,1,1,2,1"));
    daemon_start(&served, ARGUMENTS(scratch_path("yard.tmx"), scratch_path("decks.tmx"),
                                    scratch_path("rows.tmx"), CASE("collision-objects"),
                                    CASE("tile-collision"), CASE("flat"), CASE("bridge-path")));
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

static const wire_value *ask(const char *map, const char *fields) {
    return peer_try(&peer, "{'op':'path','map':'%s',%s}", map, fields);
}

/* -1 without a path. */
static int64_t cost_of(const char *map, const char *fields) {
    const wire_value *reply = assert_succeeded(ask(map, fields));
    assert_null(wire_find(reply, "ignored"));
    return field_bool(reply, "found") ? field_int(reply, "cost") : -1;
}

static void the_small_cases_give_their_right_results(void **state) {
    (void)state;
    assert_int_equal(
        cost_of("collision-objects", "'from':[0,0],'to':[6,0],'collision_layer':'collision'"), 156);
    assert_int_equal(cost_of("tile-collision", "'from':[0,0],'to':[6,0],'collision_shapes':true"),
                     156);
    assert_int_equal(cost_of("tile-collision", "'from':[0,0],'to':[6,0]"), 60);
    assert_int_equal(cost_of("flat", "'from':[0,0],'to':[3,3],'diagonal':false"), 60);
    assert_int_equal(cost_of("bridge-path", "'from':[3,0],'to':[0,3],'heights':true"), -1);
    assert_int_equal(cost_of("bridge-path", "'from':[3,0],'to':[0,3]"), 60);
    assert_int_equal(cost_of("bridge-path", "'from':[3,0],'to':[3,6],'max_step':0"), 60);
}

static void assert_costs(const char *map, const char *fields, const char *expected) {
    struct text costs =
        field_text(peer_call(&peer, "{'op':'get_costs','map':'%s'%s}", map, fields), "costs");
    char digits[64] = "";
    for (size_t i = 0; i < costs.size / 2 && i < sizeof digits - 1; i++)
        digits[i] = (char)('0' + costs.bytes[2 * i] + costs.bytes[2 * i + 1]);
    assert_string_equal(digits, expected);
}

static void layers_objects_and_shapes_block_as_they_are_chosen(void **state) {
    (void)state;
    assert_costs("yard", "", "111111111011110");
    assert_costs("yard", ",'x':3,'y':1,'w':3", "100");
    assert_costs("yard", ",'collision_layer':'marks'", "101111011011110");
    assert_costs("yard", ",'collision_layer':'marks','collision_tiles':[4]", "111111011011110");
    assert_costs("yard", ",'collision_layer':'marks','collision_tiles':[]", "111111111011110");
    assert_costs("yard", ",'collision_tiles':[6]", "101011111011110");
    assert_costs("yard", ",'collision_layer':'things'", "110011111011010");
    assert_costs("yard", ",'collision_layer':'solid'", "100011011011010");
    assert_costs("yard", ",'collision_shapes':true", "111110111011110");
    assert_costs("yard", ",'collision_layer':'marks','collision_only':true", "101111011111111");
    assert_costs("rows", ",'tiled_cells':true", "111111111111101");

    const char *const bad[][2] = {{"'collision_tiles':[9]", "no tile 9"},
                                  {"'collision_tiles':3", "collision_tiles"},
                                  {"'collision_layer':'x'", "'x'"},
                                  {"'collision_only':true,'cost_property':'ramp'", "cost_property"},
                                  {"'x':0", "y"}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_refused(peer_try(&peer, "{'op':'get_costs','map':'yard',%s}", bad[i][0]),
                       "bad_request", bad[i][1]);
    assert_refused(peer_try(&peer, "{'op':'get_costs','map':'yard','x':0,'y':0,'w':5000,'h':5000}"),
                   "too_large", "w times h");
    assert_refused(ask("yard", "'from':[0,0],'to':[0,0],'max_ratio':0"), "bad_request",
                   "max_ratio");
    assert_refused(ask("yard", "'from':[0,0],'to':[0,0],'max_step':-1"), "bad_request", "max_step");
    assert_refused(ask("yard", "'from':[0,0,0],'to':[0,0]"), "bad_request", "from must be");
}

static void each_floor_has_its_own_costs_and_obstacles(void **state) {
    (void)state;
    /* Under the deck, up the ramp, and over both the road and the river. */
    assert_int_equal(cost_of("decks", "'heights':true,'from':[2,2],'to':[4,1,64]"), 90);
    assert_int_equal(cost_of("decks", "'heights':true,'from':[2,2],'to':[4,1,0]"), -1);
    assert_int_equal(cost_of("decks", "'headroom':65,'from':[2,2],'to':[4,1]"), -1);
    assert_int_equal(cost_of("decks", "'max_step':0,'from':[2,0],'to':[0,0]"), 20);
    assert_int_equal(cost_of("decks", "'heights':true,'from':[2,0],'to':[3,0]"), -1);
    assert_int_equal(cost_of("decks", "'heights':true,'from':[4,1],'to':[4,2]"), -1);
    assert_int_equal(cost_of("decks", "'max_step':32,'headroom':8,'from':[4,1],'to':[4,2]"), 10);

    const char *const layers[] = {"low", "high"};
    for (int blocked = 0; blocked < 2; blocked++) {
        for (int floor = 0; floor < 2; floor++) {
            const wire_value *reply =
                peer_call(&peer,
                          "{'op':'path','map':'decks','heights':true,'from':[0,0],'to':[2,1,%d],"
                          "'collision_layer':'%s'}",
                          64 * floor, layers[blocked]);
            assert_int_equal(field_bool(reply, "found"), floor != blocked);
        }
    }
}

static void the_typed_calls_take_every_option(void **state) {
    (void)state;
    isobake_tile nodes[16];
    int32_t elevations[16];
    isobake_path path = {sizeof path, nodes, 16, .elevations = elevations};
    isobake_path_options options = {sizeof options,
                                    .heights = true,
                                    .has_from_z = true,
                                    .from_z = 64,
                                    .max_step = ISOBAKE_ZERO_PIXELS,
                                    .four_directions = true,
                                    .nearest = true};
    isobake_path_query query = {sizeof query, "decks", {2, 1}, {3, 0}, .options = &options};
    assert_fine(isobake_get_path(client, &query, &path, NULL));
    assert_true(path.found && path.outcome == ISOBAKE_GOAL_BLOCKED && path.count == 2);
    assert_pair(nodes[1], 3, 1);
    assert_int_equal(elevations[1], 64);

    query = (isobake_path_query){sizeof query, "rows", {0, 0}, {4, 2}, .tiled_cells = true};
    assert_fine(isobake_get_path(client, &query, &path, NULL));
    assert_true(path.found);
    assert_pair(nodes[path.count - 1], 4, 2);
}

static void a_game_searches_the_fetched_costs_as_the_daemon_does(void **state) {
    (void)state;
    const char *const maps[] = {"collision-objects", "tile-collision", "rows"};
    isobake_pathfinder *finder;
    assert_fine(isobake_pathfinder_create(100, &finder));
    for (int i = 0; i < 3; i++) {
        isobake_collision collision = {sizeof collision, i ? NULL : "collision", .shapes = true};
        isobake_path_query query = {sizeof query,
                                    maps[i],
                                    {0, 0},
                                    {i < 2 ? 6 : 4, i < 2 ? 0 : -4},
                                    .collision = &collision};
        isobake_path theirs = {.size = sizeof theirs}, ours = theirs;
        isobake_terrain *terrain;
        assert_fine(isobake_get_path(client, &query, &theirs, NULL));
        assert_fine(isobake_get_terrain(client, maps[i], NULL, &collision, &terrain, NULL));
        assert_fine(isobake_find_path(finder, terrain, query.from, query.to, &ours));
        assert_true(ours.found && ours.cost == theirs.cost && ours.version == theirs.version);
        isobake_terrain_destroy(terrain);
    }
    isobake_pathfinder_destroy(finder);
}

static void one_far_road_tile_does_not_widen_a_search_of_a_meadow(void **state) {
    (void)state;
    enum { SIDE = 2048 };
    uint8_t *tiles = malloc((size_t)SIDE * SIDE);
    assert_non_null(tiles);
    peer_put_map(&peer, "meadow", SIDE, SIDE, memset(tiles, 1, (size_t)SIDE * SIDE), "'biome':1");
    free(tiles);
    const char *const ways[] = {"'from':[0,0],'to':[2047,2047]", "'from':[0,0],'to':[2047,900]",
                                "'from':[5,2040],'to':[2000,40]"};
    int64_t costs[3], visited[3];
    for (int i = 0; i < 3; i++) {
        const wire_value *reply = ask("meadow", ways[i]);
        costs[i] = field_int(reply, "cost");
        visited[i] = field_int(reply, "visited");
    }
    peer_call(&peer, "{'op':'set_tiles','map':'meadow','tiles':[[2047,0,3],[2046,2046,3]]}");
    for (int i = 0; i < 3; i++) {
        const wire_value *reply = ask("meadow", ways[i]);
        assert_int_equal(field_int(reply, "cost"), costs[i] - (i ? 0 : 14));
        assert_in_range(field_int(reply, "visited"), 1, 2 * visited[i]);
    }
}

/* The roads lie off every straight way, on a deck over the grass. */
static void nor_do_many_with_floors_or_a_cost_property(void **state) {
    (void)state;
    peer_call(
        &peer,
        "{'op':'put_map','map':'park','width':1,'height':1,'infinite':true,'tilesets':[{'tiles':["
        "{'id':0,'image':{'$file':'%s'},'properties':{'cost':2,'move':4}},"
        "{'id':1,'image':{'$file':'%s'},'properties':{'cost':1,'move':1}}]}],'layers':["
        "{'name':'grass','tiles':{'$base64':'AAAAAA=='}},"
        "{'name':'deck','offset':[0,-64],'tiles':{'$base64':'AAAAAA=='}}]}",
        scratch_path("a.png"), scratch_path("a.png"));
    peer_call(
        &peer,
        "{'op':'set_tiles','map':'park','tiles':[{'x':-300,'y':-300,'w':600,'h':600,'tile':1}]}");
    for (int i = 0; i < 40; i++)
        peer_call(&peer, "{'op':'set_tiles','map':'park','tiles':[[%d,%d,2,'deck']]}",
                  i / 2 * 29 - 290, i % 2 ? 200 : -200);
    peer_call(&peer, "{'op':'set_tiles','map':'park','tiles':[[7,1,2]]}");
    const char *const rules[] = {"'heights':false", "'heights':true", "'cost_property':'move'",
                                 "'cost_property':'move','heights':true"};
    /* Only with the higher costs is the road tile beside the way worth two diagonal steps. */
    for (int i = 0; i < 4; i++) {
        const wire_value *reply = peer_call(
            &peer, "{'op':'path','map':'park','from':[-290,0],'to':[290,0],%s}", rules[i]);
        assert_int_equal(field_int(reply, "cost"), i < 2 ? 2 * 5800 : 4 * 5808 - 3 * 14);
        assert_in_range(field_int(reply, "visited"), 1, 5000);
    }
}

static const wire_value *trek(const char *fields) {
    return peer_call(&peer,
                     "{'op':'path','map':'world','from':[0,0],'to':[-2100,2100],"
                     "'max_nodes':50000%s}",
                     fields);
}

static void a_far_goal_in_a_generated_world_is_reached_or_approached(void **state) {
    (void)state;
    peer_call(&peer, "{'op':'put_map','map':'world','generate':{'seed':7}}");
    const wire_value *reply = trek(",'nearest':true");
    assert_true(field_bool(reply, "found") && !field_bool(reply, "reached"));
    assert_true(text_is(field_text(reply, "reason"), "node_limit"));
    struct wire_list nodes = field_list(reply, "nodes");
    const wire_value *end = nodes.items[nodes.count - 1].via.array.ptr;
    assert_true(end[1].via.i64 - end[0].via.i64 > 100);

    /* No way can cost less than the diagonal over ground of cost 2. */
    reply = trek(",'max_ratio':3");
    assert_true(field_bool(reply, "reached"));
    assert_in_range(field_int(reply, "cost"), 2100 * 14 * 2, 3 * 2100 * 14 * 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_small_cases_give_their_right_results),
        cmocka_unit_test(layers_objects_and_shapes_block_as_they_are_chosen),
        cmocka_unit_test(each_floor_has_its_own_costs_and_obstacles),
        cmocka_unit_test(the_typed_calls_take_every_option),
        cmocka_unit_test(a_game_searches_the_fetched_costs_as_the_daemon_does),
        cmocka_unit_test(one_far_road_tile_does_not_widen_a_search_of_a_meadow),
        cmocka_unit_test(nor_do_many_with_floors_or_a_cost_property),
        cmocka_unit_test(a_far_goal_in_a_generated_world_is_reached_or_approached),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
