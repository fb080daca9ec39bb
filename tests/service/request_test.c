/* Requests at the edges of what the protocol allows, and beyond them. */
#include "support/testing.h"

#include "base/array.h"
#include "support/peer.h"

#include <math.h>

static struct local local;
static struct peer peer;
static uint8_t ground[64 * 64];

static int start(void **state) {
    (void)state;
    struct fault fault;
    assert_ok(local_init(&local, (struct service_options){.engine = {.workers = 2}}, &fault),
              fault);
    peer_join(&peer, &local);
    memset(ground, 1, sizeof ground);
    peer_put_map(&peer, "m", 64, 64, ground, "'biome': 1");
    return 0;
}

static int stop(void **state) {
    (void)state;
    peer_finish(&peer);
    local_finish(&local);
    return 0;
}

static int64_t revision(void) {
    return field_int(peer_call(&peer, "{'op': 'describe', 'map': 'm'}"), "revision");
}

static int64_t tile_at(int x, int y) {
    const wire_value *reply =
        peer_call(&peer, "{'op': 'get_tiles', 'map': 'm', 'x': %d, 'y': %d}", x, y);
    return (int64_t)field_list(reply, "tiles").items[0].via.u64;
}

#define GRID "'op': 'put_map', 'map': 'm', 'width': 2, 'height': 1, 'tiles': {'$base64': 'AQI='}"

static void bad_fields_are_named_and_change_nothing(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"", "bad_request", "op is missing"},
        {"'op': 7", "bad_request", "op must be a string"},
        {"'op': 'dance'", "unknown_op", "dance"},
        {"'op': 'hello', 'v': 2", "bad_request", "v must be 1"},
        {"'op': 'frame'", "bad_request", "map is missing"},
        {"'op': 'frame', 'map': 'elsewhere'", "unknown_map", "elsewhere"},
        {"'op': 'frame', 'map': 'm', 'camera': [1, 2]", "bad_request", "camera must be a map"},
        {"'op': 'frame', 'map': 'm', 'camera': {'x': '1'}", "bad_request", "camera.x"},
        {"'op': 'frame', 'map': 'm', 'camera': {'zoom': 0}", "bad_request", "camera.zoom"},
        {"'op': 'render', 'map': 'm', 'camera': {'zoom': -1}", "bad_request", "camera.zoom"},
        {"'op': 'frame', 'map': 'm', 'viewport': {'w': 8193}", "too_large", "viewport.w is 8193"},
        {"'op': 'render', 'map': 'm', 'viewport': {'h': 1e300}", "too_large", "8192"},
        {"'op': 'frame', 'map': 'm', 'viewport': {'h': 1.5}", "bad_request", "viewport.h"},
        {"'op': 'frame', 'map': 'm', 'have': ['a']", "bad_request", "have"},
        {"'op': 'frame', 'map': 'm', 'wait_ms': -1", "bad_request", "wait_ms"},
        {"'op': 'frame', 'map': 'm', 'hide': ['roof']", "bad_request", "no layer 'roof'"},
        {"'op': 'frame', 'map': 'm', 'format': 'gif'", "bad_request", "format is 'gif'"},
        {"'op': 'frame', 'map': 'm', 'shm': {'hold': [-1]}", "bad_request", "shm.hold"},
        {"'op': 'render', 'map': 'm', 'filter': 'cubic'", "bad_request", "filter"},
        {"'op': 'render', 'map': 'm', 'background': 'red'", "bad_request", "background"},
        {"'op': 'set_tiles', 'map': 'm', 'tiles': [[0, 0, 2], [64, 0, 2]]", "bad_request",
         "tiles[1]: (64, 0) is outside the map"},
        {"'op': 'set_tiles', 'map': 'm', 'tiles': [[0, 0, 2], [1, 1, 99]]", "bad_request",
         "tile 99"},
        {"'op': 'set_tiles', 'map': 'm', 'tiles': [[0, 0, 2], [1, 1]]", "bad_request",
         "[x, y, tile]"},
        {"'op': 'set_tiles', 'map': 'm', 'tiles': [], 'layer': 'sky'", "bad_request", "sky"},
        {"'op': 'set_tiles', 'map': 'm', 'tiles': [[0, 0, 2]], 'if_revision': 0", "conflict",
         "if_revision"},
        {"'op': 'drop_map', 'map': 'm', 'if_revision': 999", "conflict", "999"},
        {"'op': 'load_map', 'map': 'm', 'file': 'a.tmx'", "bad_request", "--maps"},
        {"'op': 'put_map', 'map': '', 'biome': 1", "bad_request", "map must be a name"},
        {"'op': 'put_map', 'map': 'm', 'width': 3, 'height': 1, 'tiles': {'$base64': 'AQI='}, "
         "'biome': 1",
         "bad_request", "tiles has 2 bytes"},
        {"'op': 'put_map', 'map': 'm', 'width': 100000, 'height': 100000", "too_large", "width"},
        {GRID, "bad_request", "palette or biome"},
        {GRID ", 'biome': 5", "bad_request", "biome"},
        {GRID ", 'biome': 1, 'if_revision': 0", "conflict", "if_revision"},
        {GRID ", 'biome': 1, 'tile_width': 63", "bad_request", "even"},
        {GRID ", 'palette': [{'tile': 1, 'color': '#12345'}]", "bad_request", "palette[0]: color"},
        {GRID ", 'palette': [{'tile': 1, 'color': '#123456'}]", "bad_request", "at (1, 0): tile 2"},
    };
    int64_t before = revision();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(peer_try(&peer, "{%s}", cases[i][0]), cases[i][1], cases[i][2]);
    assert_int_equal(revision(), before);
    assert_int_equal(tile_at(0, 0), 1);
}

#define BYTES(literal) literal, sizeof(literal) - 1

static void malformed_messages_are_refused(void **state) {
    (void)state;
    uint8_t nested[100];
    memset(nested, 0x91, sizeof nested);
    assert_refused(peer_send_bytes(&peer, BYTES("")), "bad_request", "empty");
    assert_refused(peer_send_bytes(&peer, BYTES("\x90")), "bad_request", "must be a map");
    assert_refused(peer_send_bytes(&peer, BYTES("\xc1")), "bad_request", "not msgpack");
    assert_refused(peer_send_bytes(&peer, BYTES("\x81\xa2op\xa5hel")), "bad_request", "cut short");
    assert_refused(peer_send_bytes(&peer, BYTES("\xdd\xff\xff\xff\xff")), "bad_request",
                   "cut short");
    assert_refused(peer_send_bytes(&peer, BYTES("{\"op\": 1}")), "bad_request",
                   "not one msgpack map");
    assert_refused(peer_send_bytes(&peer, nested, sizeof nested), "too_large", "nested");
    assert_refused(peer_send_bytes(&peer, BYTES("\x81\xa2op\xa3x\xff\xc3")), "unknown_op", "x?");
}

static size_t chunks_seen(const char *fields) {
    return field_list(peer_call(&peer, "{'op': 'frame', 'map': 'm', %s}", fields), "chunks").count;
}

static void views_of_nothing_succeed_without_work(void **state) {
    (void)state;
    int64_t misses = peer_stat(&peer, "misses");
    assert_int_equal(chunks_seen("'viewport': {'w': 0, 'h': 100}"), 0);
    assert_int_equal(chunks_seen("'viewport': {'w': -5, 'h': 99999}"), 0);
    assert_int_equal(chunks_seen("'viewport': {'w': 100, 'h': -1e300}, 'blocks': true"), 0);
    assert_int_equal(chunks_seen("'camera': {'x': 1e300, 'y': 1e300}"), 0);
    assert_int_equal(chunks_seen("'camera': {'x': 1e308, 'y': -1e308}"), 0);
    assert_int_equal(chunks_seen("'camera': {'x': -1e11, 'zoom': 8}, 'blocks': true"), 0);
    assert_int_equal(chunks_seen("'hide': ['ground']"), 0);
    struct image far =
        peer_render(&peer, "{'map': 'm', 'camera': {'x': 1e300}, 'background': '#010203'}");
    struct image none = peer_render(&peer, "{'map': 'm', 'viewport': {'w': 0}}");
    assert_int_equal(far.pixels[390 * 844 - 1], 0xff030201);
    assert_int_equal(none.w, 0);
    image_finish(&far);
    image_finish(&none);
    assert_int_equal(peer_stat(&peer, "misses"), misses);
}

static void assert_shows_the_origin(const wire_value *reply) {
    struct wire_list chunks = field_list(assert_succeeded(reply), "chunks");
    assert_int_equal(chunks.count, 2);
    assert_int_equal(field_int(&chunks.items[1], "x"), 195);
    assert_int_equal(field_int(&chunks.items[1], "y"), 422);
    assert_int_equal(field_int(&chunks.items[1], "w"), 512);
}

static void a_missing_or_broken_camera_is_at_the_origin(void **state) {
    (void)state;
    assert_shows_the_origin(
        peer_try(&peer, "{'op': 'frame', 'map': 'm', 'novelty': [1], 'v': 1.0}"));
    struct wire_writer *request = peer_begin(&peer, "{'op': 'frame', 'map': 'm'}");
    wire_open_map(request, "camera");
    wire_put_double(request, "x", NAN);
    wire_put_double(request, "y", -INFINITY);
    wire_close(request);
    assert_shows_the_origin(peer_send(&peer));
}

static void a_zoom_is_clamped_or_refused(void **state) {
    (void)state;
    const wire_value *reply =
        peer_call(&peer, "{'op': 'frame', 'map': 'm', 'camera': {'zoom': 100}}");
    assert_true(field_bool(reply, "clamped") && field_double(reply, "zoom") == 8);
    reply = peer_call(&peer, "{'op': 'render', 'map': 'm', 'camera': {'zoom': 1e-9}}");
    assert_true(field_bool(reply, "clamped") && field_double(reply, "zoom") == 1.0 / 64);
    assert_null(wire_find(peer_call(&peer, "{'op': 'frame', 'map': 'm'}"), "clamped"));
    struct wire_writer *request = peer_begin(&peer, "{'op': 'frame', 'map': 'm'}");
    wire_open_map(request, "camera");
    wire_put_double(request, "zoom", NAN);
    wire_close(request);
    assert_refused(peer_send(&peer), "bad_request", "camera.zoom");
}

static int64_t first_stamp(const char *map) {
    const wire_value *reply = peer_call(&peer, "{'op': 'frame', 'map': '%s'}", map);
    return field_int(&field_list(reply, "chunks").items[0], "stamp");
}

static void revisions_rise_and_stamps_follow_pixels(void **state) {
    (void)state;
    int64_t first = revision(), stamp = first_stamp("m");
    const char *edit = "{'op': 'set_tiles', 'map': 'm', 'tiles': [[0, 1.0, 3]]}";
    int64_t edited = field_int(peer_call(&peer, "%s", edit), "revision");
    assert_true(edited > first);
    assert_int_equal(field_int(peer_call(&peer, "%s", edit), "revision"), edited);
    assert_int_not_equal(first_stamp("m"), stamp);

    peer_put_map(&peer, "twin", 64, 64, ground, "'biome': 1");
    peer_put_map(&peer, "desert", 64, 64, ground, "'biome': 2");
    assert_int_equal(first_stamp("twin"), stamp);
    assert_int_not_equal(first_stamp("desert"), stamp);
    assert_int_equal(field_list(peer_call(&peer, "{'op': 'hello'}"), "maps").count, 3);

    for (int twice = 0; twice < 2; twice++)
        peer_call(&peer, "{'op': 'drop_map', 'map': 'm'}");
    assert_refused(peer_try(&peer, "{'op': 'frame', 'map': 'm'}"), "unknown_map", "'m'");
    peer_put_map(&peer, "m", 64, 64, ground, "'biome': 1, 'if_revision': 0");
    assert_true(revision() > edited);
}

static void post_long_edit(struct peer *editor, int tile) {
    struct wire_writer *request = peer_begin(editor, "{'op': 'set_tiles', 'map': 'm'}");
    wire_open_array(request, "tiles");
    for (int i = 0; i < 64 * 32; i++) {
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, i % 64);
        wire_put_int(request, NULL, i / 64);
        wire_put_int(request, NULL, tile);
        wire_close(request);
    }
    wire_close(request);
    peer_post(editor);
}

static void edits_during_a_long_one_are_not_lost(void **state) {
    (void)state;
    struct peer editors[2];
    peer_join(&editors[0], &local);
    peer_join(&editors[1], &local);
    post_long_edit(&editors[0], 2);
    post_long_edit(&editors[1], 4);
    peer_call(&peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[5, 5, 3], [50, 50, 3]]}");
    for (int i = 0; i < 2; i++) {
        assert_succeeded(peer_await(&editors[i]));
        peer_finish(&editors[i]);
    }
    assert_int_equal(tile_at(6, 5), 4);
    assert_int_equal(tile_at(5, 5), 3);
    assert_int_equal(tile_at(50, 50), 3);
}

static void a_long_edit_of_a_dropped_map_fails(void **state) {
    (void)state;
    struct peer editor;
    peer_join(&editor, &local);
    post_long_edit(&editor, 2);
    peer_call(&peer, "{'op': 'drop_map', 'map': 'm'}");
    assert_refused(peer_await(&editor), "unknown_map", "'m'");
    peer_finish(&editor);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bad_fields_are_named_and_change_nothing),
        TEST(malformed_messages_are_refused),
        TEST(views_of_nothing_succeed_without_work),
        TEST(a_missing_or_broken_camera_is_at_the_origin),
        TEST(a_zoom_is_clamped_or_refused),
        TEST(revisions_rise_and_stamps_follow_pixels),
        TEST(edits_during_a_long_one_are_not_lost),
        TEST(a_long_edit_of_a_dropped_map_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
