/* Tiled maps in a real daemon: loading, watching, layers, edits and animation. */
#include "support/testing.h"

#include "support/daemon.h"
#include "support/map_files.h"
#include "support/peer.h"
#include "support/waiting.h"

#include <stdlib.h>
#include <sys/stat.h>

#define RED 0xff0000ffu
#define GREEN 0xff00ff00u
#define BLUE 0xffff0000u

/* The middle of a cell, in a view that lies within one chunk. */
#define AT(x, y) "'map':'level','camera':{'x':" #x ".5,'y':" #y ".5},'viewport':{'w':1,'h':1}"

struct fixture {
    struct daemon daemon;
    struct peer peer;
};

static void save_tileset(const char *image) {
    write_text(scratch_path("maps/paint.tsx"),
               "<tileset><tile id='0'><image source='%s'/></tile>"
               "<tile id='1'><image source='art/blue.png'/></tile>"
               "<tile id='2'><image source='art/blue.png'/><animation>"
               "<frame tileid='0' duration='100'/><frame tileid='1' duration='100'/>"
               "</animation></tile></tileset>",
               image);
}

/* Cell (0, 0) has a floor and a hidden roof, and cell (40, 0) is animated. */
static void save_map(const char *name, int floor) {
    write_text(scratch_path(name),
               "<map orientation='isometric' width='50' height='3' tilewidth='64' tileheight='32' "
               "backgroundcolor='#102030'><properties><property name='lives' type='int' value='3'/>"
               "</properties><tileset firstgid='1' source='paint.tsx'/>"
               "<layer name='floor'><data encoding='csv'>"
               "<chunk width='1' height='1'>%d</chunk><chunk x='40' width='1' height='1'>3</chunk>"
               "</data></layer><group name='upstairs' visible='0'>"
               "<layer name='roof' width='1' height='1'><data encoding='csv'>2</data></layer>"
               "</group></map>",
               floor);
}

static int start(void **state) {
    static struct fixture fixture;
    mkdir(scratch_path("maps"), 0777);
    mkdir(scratch_path("maps/art"), 0777);
    write_plain_png(scratch_path("maps/art/paint.png"), 64, 32, RED);
    write_plain_png(scratch_path("maps/art/blue.png"), 64, 32, BLUE);
    save_tileset("art/paint.png");
    save_map("maps/level.tmx", 1);
    daemon_start(&fixture.daemon, ARGUMENTS(scratch_path("maps/level.tmx"), "--watch", "--maps",
                                            scratch_path("maps"), "--workers=1"));
    peer_connect(&fixture.peer, fixture.daemon.url);
    *state = &fixture;
    return 0;
}

static int stop(void **state) {
    struct fixture *fixture = *state;
    peer_finish(&fixture->peer);
    daemon_stop(&fixture->daemon);
    return 0;
}

static uint32_t color_in(struct fixture *fixture, const char *view) {
    struct image picture = peer_render(&fixture->peer, "{'op':'render',%s}", view);
    uint32_t color = *picture.pixels;
    image_finish(&picture);
    return color;
}

static bool has_logged(const struct fixture *fixture, const char *part) {
    char *log = file_contents(fixture->daemon.log, NULL);
    bool found = strstr(log, part) != NULL;
    free(log);
    return found;
}

static void describe_tells_what_the_file_says(void **state) {
    struct fixture *fixture = *state;
    const wire_value *reply = peer_call(&fixture->peer, "{'op':'describe','map':'level'}");
    assert_int_equal(field_int(reply, "width"), 50);
    assert_int_equal(field_int(reply, "height"), 3);
    assert_int_equal(field_int(reply, "tile_width"), 64);
    assert_true(text_is(field_text(reply, "background"), "#102030"));
    assert_int_equal(field_int(wire_find(reply, "properties"), "lives"), 3);
    assert_int_equal(field_int(wire_find(reply, "bounds"), "x"), -32);
    assert_int_equal(field_int(wire_find(reply, "bounds"), "w"), 40 * 32 + 64);
    struct wire_list layers = field_list(reply, "layers");
    assert_int_equal(layers.count, 3);
    assert_true(text_is(field_text(&layers.items[2], "name"), "roof"));
    assert_int_equal(field_int(&layers.items[2], "parent"), 1);
    assert_false(field_bool(&layers.items[2], "visible"));
}

static void a_view_switches_layers_by_name(void **state) {
    struct fixture *fixture = *state;
    assert_int_equal(color_in(fixture, AT(0, 0)), RED);
    assert_int_equal(color_in(fixture, AT(0, 0) ",'show':['upstairs']"), BLUE);
    assert_int_equal(color_in(fixture, AT(0, 0) ",'show':['upstairs'],'hide':['roof']"), RED);
    assert_int_equal(color_in(fixture, AT(0, 0) ",'hide':['floor']"), 0);
    assert_refused(peer_try(&fixture->peer, "{'op':'frame'," AT(0, 0) ",'hide':['cellar']}"),
                   "bad_request", "cellar");
}

static void edits_take_a_layer_and_tiled_ids(void **state) {
    struct fixture *fixture = *state;
    const char edit[] = "'op':'set_tiles','map':'level'";
    /* Transposed, the tile is 32 wide and 64 high, so it covers the left half of its cell. */
    peer_call(&fixture->peer, "{%s,'layer':'roof','tiles':[[5,1,%u]]}", edit, 0x20000002);
    assert_int_equal(color_in(fixture, AT(4, 1)), 0);
    assert_int_equal(color_in(fixture, AT(4, 1) ",'show':['roof']"), BLUE);
    assert_int_equal(color_in(fixture, AT(5, 1) ",'show':['roof']"), 0);
    assert_refused(peer_try(&fixture->peer, "{%s,'tiles':[[0,0,2],[1,0,4]]}", edit), "bad_request",
                   "tile 4");
    assert_int_equal(color_in(fixture, AT(0, 0)), RED);
}

static int64_t stamp_at(struct fixture *fixture, const char *view, int time_ms) {
    struct wire_list chunks = field_list(
        peer_call(&fixture->peer, "{'op':'frame',%s,'time_ms':%d,'wait_ms':60000}", view, time_ms),
        "chunks");
    assert_int_equal(chunks.count, 1);
    return field_int(chunks.items, "stamp");
}

static void only_animated_chunks_follow_time_and_loops_are_cached(void **state) {
    struct fixture *fixture = *state;
    assert_int_equal(color_in(fixture, AT(40, 0) ",'time_ms':100"), RED);
    assert_int_equal(color_in(fixture, AT(40, 0) ",'time_ms':101"), BLUE);
    assert_int_equal(stamp_at(fixture, AT(0, 0), 0), stamp_at(fixture, AT(0, 0), 100));
    int64_t frames[] = {stamp_at(fixture, AT(40, 0), 0), stamp_at(fixture, AT(40, 0), 101)};
    assert_int_not_equal(frames[0], frames[1]);
    int64_t bakes = peer_stat(&fixture->peer, "bakes");
    for (int time_ms = 0; time_ms < 2000; time_ms += 70)
        assert_int_equal(stamp_at(fixture, AT(40, 0), time_ms), frames[(time_ms - 1) / 100 % 2]);
    assert_int_equal(peer_stat(&fixture->peer, "bakes"), bakes);
}

static void an_edit_off_a_staggered_map_names_the_cell(void **state) {
    struct fixture *fixture = *state;
    write_text(scratch_path("maps/rows.tmx"),
               "<map orientation='staggered' width='9' height='9' tilewidth='64' tileheight='32'>"
               "<layer width='1' height='1'><data encoding='csv'>0</data></layer></map>");
    peer_call(&fixture->peer, "{'op':'load_map','map':'rows','file':'rows.tmx'}");
    assert_refused(peer_try(&fixture->peer, "{'op':'set_tiles','map':'rows','tiles':[[0,5,0]]}"),
                   "bad_request", "Tiled's cell (-3, 5)");
}

static void load_map_changes_levels_within_its_folder(void **state) {
    struct fixture *fixture = *state;
    const char load[] = "'op':'load_map','map':'level'";
    save_map("maps/next.tmx", 2);
    save_map("outside.tmx", 1);
    assert_int_equal(symlink("../outside.tmx", scratch_path("maps/link.tmx")), 0);
    peer_call(&fixture->peer, "{%s,'file':'art/../next.tmx'}", load);
    assert_refused(peer_try(&fixture->peer, "{%s,'file':'../outside.tmx'}", load), "bad_map",
                   "outside the maps folder");
    assert_refused(peer_try(&fixture->peer, "{%s,'file':'link.tmx'}", load), "bad_map",
                   "outside the maps folder");
    assert_refused(peer_try(&fixture->peer, "{%s,'file':'%s'}", load, scratch_path("outside.tmx")),
                   "bad_request", "--maps");
    assert_refused(peer_try(&fixture->peer, "{%s,'file':'absent.tmx'}", load), "bad_map",
                   "cannot read absent.tmx");
    assert_int_equal(color_in(fixture, AT(0, 0)), BLUE);

    /* Now the new file is watched, and the first one is not. */
    write_text(scratch_path("maps/level.tmx"), "broken");
    save_map("maps/next.tmx", 1);
    assert_eventually(color_in(fixture, AT(0, 0)) == RED);
    assert_false(has_logged(fixture, "level.tmx"));
}

static void a_new_image_alone_is_seen_and_edits_are_dropped(void **state) {
    struct fixture *fixture = *state;
    peer_call(&fixture->peer, "{'op':'set_tiles','map':'level','tiles':[[9,2,2]]}");
    assert_int_equal(color_in(fixture, AT(9, 2)), BLUE);
    assert_int_equal(color_in(fixture, AT(0, 0)), RED);
    write_plain_png(scratch_path("maps/art/paint.png"), 64, 32, GREEN);
    assert_eventually(color_in(fixture, AT(0, 0)) == GREEN);
    assert_int_equal(color_in(fixture, AT(9, 2)), 0);
}

static void a_broken_save_keeps_the_last_good_map(void **state) {
    struct fixture *fixture = *state;
    assert_int_equal(truncate(scratch_path("maps/level.tmx"), 200), 0);
    assert_eventually(has_logged(fixture, "level.tmx:1: the XML is truncated"));
    assert_int_equal(color_in(fixture, AT(0, 0)), RED);

    save_map("maps/draft", 2);
    assert_int_equal(rename(scratch_path("maps/draft"), scratch_path("maps/level.tmx")), 0);
    assert_eventually(color_in(fixture, AT(0, 0)) == BLUE);
}

static bool reload_failed(struct fixture *fixture, const char *cause) {
    const wire_value *reply = peer_call(&fixture->peer, "{'op':'describe','map':'level'}");
    if (!wire_find(reply, "reload_error"))
        return false;
    struct text error = field_text(reply, "reload_error");
    return memmem(error.bytes, error.size, cause, strlen(cause)) != NULL;
}

static void load_map_and_describe_give_warnings(void **state) {
    struct fixture *fixture = *state;
    write_text(scratch_path("maps/stale.tmx"),
               "<map orientation='isometric' width='1' height='1' tilewidth='64' tileheight='32'>"
               "<tileset source='gone.tsx'/><layer><data encoding='csv'>1</data></layer></map>");
    const char load[] = "'op':'load_map','map':'stale','file':'stale.tmx'";
    assert_refused(peer_try(&fixture->peer, "{%s}", load), "bad_map", "allow_missing");
    for (int i = 0; i < 2; i++) {
        const wire_value *reply = i ? peer_call(&fixture->peer, "{'op':'describe','map':'stale'}")
                                    : peer_call(&fixture->peer, "{%s,'allow_missing':true}", load);
        struct wire_list warnings = field_list(reply, "warnings");
        assert_int_equal(warnings.count, 1);
        assert_true(text_is(field_text(warnings.items, "kind"), "tileset"));
        assert_true(
            text_is(field_text(warnings.items, "message"),
                    "stale.tmx:1: cannot read gone.tsx: No such file or directory; a marker "
                    "is drawn in its place"));
        assert_int_equal(field_int(reply, "warnings_omitted"), 0);
    }
}

static void a_half_written_file_is_never_taken_for_a_stale_one(void **state) {
    struct fixture *fixture = *state;
    peer_call(&fixture->peer,
              "{'op':'load_map','map':'level','file':'level.tmx','allow_missing':true}");
    assert_false(reload_failed(fixture, ""));
    assert_int_equal(truncate(scratch_path("maps/art/paint.png"), 50), 0);
    assert_eventually(reload_failed(fixture, "paint.png: broken PNG"));
    assert_int_equal(truncate(scratch_path("maps/paint.tsx"), 30), 0);
    assert_eventually(reload_failed(fixture, "paint.tsx:1: the XML is truncated"));
    assert_int_equal(color_in(fixture, AT(0, 0)), RED);

    write_plain_png(scratch_path("maps/art/paint.png"), 64, 32, GREEN);
    save_tileset("art/paint.png");
    assert_eventually(color_in(fixture, AT(0, 0)) == GREEN);
    assert_false(reload_failed(fixture, ""));

    /* A file that is gone is no save in progress. */
    assert_int_equal(unlink(scratch_path("maps/art/paint.png")), 0);
    assert_eventually(has_logged(fixture, "a marker is drawn"));
}

static void an_image_may_arrive_later_in_a_new_folder(void **state) {
    struct fixture *fixture = *state;
    save_tileset("new/deep/green.png");
    assert_eventually(has_logged(fixture, "green.png: No such file"));
    assert_int_equal(mkdir(scratch_path("maps/new"), 0777), 0);
    assert_int_equal(mkdir(scratch_path("maps/new/deep"), 0777), 0);
    write_plain_png(scratch_path("maps/new/deep/green.png"), 64, 32, GREEN);
    assert_eventually(color_in(fixture, AT(0, 0)) == GREEN);
}

static void a_dropped_map_stays_dropped(void **state) {
    struct fixture *fixture = *state;
    peer_call(&fixture->peer, "{'op':'drop_map','map':'level'}");
    peer_call(&fixture->peer, "{'op':'load_map','map':'witness','file':'level.tmx'}");
    save_map("maps/level.tmx", 2);
    assert_eventually(has_logged(fixture, "'witness' was reloaded"));
    assert_refused(peer_try(&fixture->peer, "{'op':'describe','map':'level'}"), "unknown_map",
                   "level");
}

#define DAEMON_TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        DAEMON_TEST(describe_tells_what_the_file_says),
        DAEMON_TEST(a_view_switches_layers_by_name),
        DAEMON_TEST(edits_take_a_layer_and_tiled_ids),
        DAEMON_TEST(only_animated_chunks_follow_time_and_loops_are_cached),
        DAEMON_TEST(an_edit_off_a_staggered_map_names_the_cell),
        DAEMON_TEST(load_map_changes_levels_within_its_folder),
        DAEMON_TEST(a_new_image_alone_is_seen_and_edits_are_dropped),
        DAEMON_TEST(a_broken_save_keeps_the_last_good_map),
        DAEMON_TEST(load_map_and_describe_give_warnings),
        DAEMON_TEST(a_half_written_file_is_never_taken_for_a_stale_one),
        DAEMON_TEST(an_image_may_arrive_later_in_a_new_folder),
        DAEMON_TEST(a_dropped_map_stays_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
