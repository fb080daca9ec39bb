/* Web-map tiles and still pictures from a real daemon, and the same pyramid as files. */
#include "base/array.h"
#include "engine/codecs/decode.h"
#include "geometry/box.h"
#include "support/daemon.h"
#include "support/http_client.h"
#include "support/map_files.h"
#include "support/peer.h"
#include "support/pictures.h"
#include "support/testing.h"

#include <stdlib.h>
#include <unistd.h>

static struct daemon server;
static struct peer peer;
static struct http_client http;

static void start(const char *flag) {
    write_textured_map(scratch_path("m.tmx"), (struct textured_map){24, 24, 3, {0}});
    daemon_start(&server, ARGUMENTS("--listen=ws://127.0.0.1:0", scratch_path("m.tmx"),
                                    "--generate=3", "--sorted=trees", flag));
    peer_connect(&peer, server.url);
    http_client_init(&http, server.url);
}

static int stop(void **state) {
    (void)state;
    http_client_finish(&http);
    peer_finish(&peer);
    daemon_stop(&server);
    return 0;
}

static struct image received_picture(void) {
    struct image image;
    struct fault fault;
    assert_int_equal(http.status, 200);
    assert_ok(decode_image(http.body, http.size, 1 << 24, &image, &fault), fault);
    return image;
}

/* Returns how many of its pixels have ink. */
static int assert_is_part_of(struct image part, const struct image *whole, int32_t x, int32_t y) {
    int ink = 0;
    for (int32_t row = 0; row < part.h; row++) {
        if (memcmp(image_row(&part, row), image_row(whole, y + row) + x, (size_t)part.w * 4))
            fail_msg("row %d of the part at (%d, %d) differs", row, x, y);
        for (int32_t column = 0; column < part.w; column++)
            ink += image_row(&part, row)[column] != 0;
    }
    image_finish(&part);
    return ink;
}

static void assert_tiles_stitch(const char *map, int z, const char *query, const char *fields) {
    int top = z > 4 ? 1 << (z - 5) : 0; /* the tiles meet where there is something to see */
    double zoom = (1 << z) / 64.0, middle = top * 256 / zoom / 32;
    struct image whole = peer_render(&peer,
                                     "{'op': 'render', 'map': '%s', 'viewport': {'w': 512, 'h': "
                                     "512}, 'camera': {'x': %f, 'y': %f, 'zoom': %f} %s}",
                                     map, middle, middle, zoom, fields);
    int ink = 0;
    for (int i = 0; i < 4; i++) {
        http_get(&http, "", "/maps/%s/tiles/%d/%d/%d.png%s", map, z, i % 2 - 1, top + i / 2 - 1,
                 query);
        struct image tile = received_picture();
        assert_true(tile.w == 256 && tile.h == 256);
        ink += assert_is_part_of(tile, &whole, i % 2 * 256, i / 2 * 256);
    }
    assert_true(ink > 100);
    image_finish(&whole);
}

static void tiles_stitch_into_a_render_at_every_level(void **state) {
    (void)state;
    start(NULL);
    peer_call(&peer, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 15.5, 'y': "
                     "15.5, 'height': 40, 'color': '#ff0000'}]}");
    for (int z = 0; z <= 9; z++)
        assert_tiles_stitch("m", z, "", "");
    assert_tiles_stitch("m", 7, "?hide=patches,trees&filter=nearest&background=102030",
                        ", 'hide': ['patches', 'trees'], 'filter': 'nearest', 'background': "
                        "'#102030'");
    assert_tiles_stitch("world", 2, "", "");
    assert_tiles_stitch("world", 6, "", "");
}

static void a_still_picture_is_a_render(void **state) {
    (void)state;
    start(NULL);
    struct image whole =
        peer_render(&peer, "{'op': 'render', 'map': 'm', 'viewport': {'w': 300, 'h': 200}, "
                           "'camera': {'x': 9.5, 'y': 12, 'zoom': 0.75}, 'sprites': false}");
    http_get(&http, "", "/maps/%%6d/render.png?x=9.5&y=12&zoom=.75&w=300&h=200&sprites=false&v=2");
    assert_int_equal(assert_is_part_of(received_picture(), &whole, 0, 0), 300 * 200);
    image_finish(&whole);

    assert_int_equal(http_get(&http, "", "/maps/m/render.jpg?x=9&y=9&quality=90"), 200);
    assert_string_equal(http_header(&http, "Content-Type"), "image/jpeg");
    size_t fine = http.size;
    assert_int_equal(http_get(&http, "", "/maps/m/render.jpg?x=9&y=9&quality=10"), 200);
    assert_true(http.size < fine && !memcmp(http.body, "\xff\xd8", 2));
}

enum { COLUMNS = 6, ROWS = 3, TILES = COLUMNS * ROWS };

struct seen_tile {
    char condition[80];
    struct image pixels;
};

/* Revalidates every tile of level 6, and returns how many were sent again. */
static int count_changed(struct seen_tile tiles[TILES]) {
    int changed = 0;
    for (int i = 0; i < TILES; i++) {
        struct seen_tile *seen = &tiles[i];
        int x = i % COLUMNS - COLUMNS / 2, y = i / COLUMNS;
        int status = http_get(&http, seen->condition, "/maps/m/tiles/6/%d/%d.png", x, y);
        snprintf(seen->condition, sizeof seen->condition,
                 "If-None-Match: \"a\"\r\nIf-None-Match: \"b\", W/%.20s\r\n",
                 http_header(&http, "ETag"));
        http_get(&http, "", "/maps/m/tiles/6/%d/%d.png", x, y);
        struct image now = received_picture();
        bool is_same = seen->pixels.w && !memcmp(now.pixels, seen->pixels.pixels, 256 * 256 * 4);
        assert_int_equal(status, is_same ? 304 : 200);
        image_finish(&seen->pixels);
        seen->pixels = now;
        changed += !is_same;
    }
    return changed;
}

static void a_change_renews_just_the_etags_that_it_reaches(void **state) {
    (void)state;
    struct seen_tile tiles[TILES] = {0};
    start(NULL);
    assert_int_equal(count_changed(tiles), TILES);
    int64_t renders = peer_stat(&peer, "renders"), encodes = peer_stat(&peer, "encodes");
    assert_int_equal(count_changed(tiles), 0);
    assert_int_equal(peer_stat(&peer, "renders"), renders);

    peer_call(&peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[14, 10, 0]]}");
    assert_int_equal(count_changed(tiles), 1);
    assert_int_equal(peer_stat(&peer, "encodes"), encodes + 1);
    peer_call(&peer, "{'op': 'put_sprites', 'map': 'm', 'sprites': [{'id': 1, 'x': 14, 'y': 10, "
                     "'height': 60, 'color': '#ff0000'}]}");
    assert_int_equal(count_changed(tiles), 1);
    peer_call(&peer, "{'op': 'frame', 'map': 'm', 'moves': [[1, 10, 14]]}");
    assert_int_equal(count_changed(tiles), 2);
    for (int i = 0; i < TILES; i++)
        image_finish(&tiles[i].pixels);
}

static void a_bad_url_is_refused_by_its_cause(void **state) {
    (void)state;
    static const struct {
        const char *target, *cause;
        int status;
    } cases[] = {
        {"m/tiles/10/0/0.png", "Z is '10'", 400},
        {"m/tiles/6/1.5/0.png", "X is '1.5'", 400},
        {"m/tiles/6/0.png", "Y is ''", 400},
        {"m/tiles/6/0/0/0.png", "Y is '0/0'", 400},
        {"m/tiles/6/0/99999999999999999999.png", "Y is", 400},
        {"m/tiles/6/0/0.gif", ".png or .jpg", 400},
        {"m/tiles/6/0/0.png?hide=roof", "no layer 'roof'", 400},
        {"m/render.png?zoom=0", "zoom", 400},
        {"m/render.png?x=nan", "x is 'nan'", 400},
        {"m/render.png?w=0", "at least 1", 400},
        {"m/render.png?w=8193", "limit is 8192", 400},
        {"m/render.png?background=red", "background", 400},
        {"m/render.png?filter=%", "'%'", 400},
        {"m/render.jpg?quality=0", "quality", 400},
        {"m/other.png", "a picture is", 404},
        {"..%2f..%2fetc/render.png", "no map '../../etc'", 404},
        {"%0d%0aSet-Cookie:%20a/render.png", "no map", 404},
    };
    start(NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(http_get(&http, "", "/maps/%s", cases[i].target), cases[i].status);
        assert_contains(http.body, cases[i].cause);
        assert_contains(http.head, "Content-Type: text/plain");
        assert_null(strstr(http.head, "Cookie"));
    }
    assert_int_equal(peer_stat(&peer, "bakes"), 0);
    assert_int_equal(peer_stat(&peer, "errors"), COUNT_OF(cases));
}

#define TILE "/maps/m/tiles/6/0/0.png"

static void other_origins_read_pictures_only_if_allowed(void **state) {
    (void)state;
    start("--allow-origin=https://game.test");
    assert_int_equal(http_get(&http, "Origin: https://game.test\r\n", TILE), 200);
    assert_string_equal(http_header(&http, "Access-Control-Allow-Origin"), "https://game.test");
    assert_string_equal(http_header(&http, "Vary"), "Origin");
    assert_int_equal(http_get(&http, "Origin: https://other.test\r\n", TILE), 403);
    assert_string_equal(http_header(&http, "Access-Control-Allow-Origin"), "");

    const char *preflight = "OPTIONS " TILE " HTTP/1.1\r\nOrigin: https://game.test\r\n"
                            "Access-Control-Request-Method: GET\r\n\r\n";
    assert_true(raw_write(&http.raw, preflight, strlen(preflight)));
    assert_int_equal(http_receive(&http), 204);
    assert_contains(http_header(&http, "Access-Control-Allow-Headers"), "Authorization");
}

static void pictures_need_the_token(void **state) {
    (void)state;
    char flag[512];
    write_text(scratch_path("token"), "open-sesame-1234567890\n");
    snprintf(flag, sizeof flag, "--token-file=%s", scratch_path("token"));
    start(flag);
    assert_int_equal(http_get(&http, "", TILE), 401);
    assert_int_equal(http_get(&http, "", "/maps/absent/render.png?token=open-sesame"), 401);
    assert_int_equal(http_get(&http, "", TILE "?token=open%%2Dsesame-1234567890"), 200);
    assert_int_equal(http_get(&http, "Authorization: Bearer open-sesame-1234567890\r\n", TILE),
                     200);
    assert_int_equal(http_get(&http, "If-None-Match: *\r\n", TILE), 401);
}

static void a_connection_counts_as_a_client(void **state) {
    (void)state;
    start("--max-clients=1");
    peer_call(&peer, "{'op': 'hello'}");
    assert_int_equal(http_get(&http, "", TILE), 503);
    assert_contains(http.body, "limit of 1 clients");
}

static void pipelined_requests_are_answered_in_order(void **state) {
    (void)state;
    const char *heads = "GET /maps/m/tiles/4/0/0.png HTTP/1.1\r\n\r\n"
                        "GET /maps/x/render.png HTTP/1.1\r\n\r\n"
                        "GET " TILE " HTTP/1.1\r\nConnection: close\r\n\r\n";
    start(NULL);
    for (int i = 0; i < 20; i++) { /* these leave while their pictures are being made */
        struct raw_client rude = raw_connect(server.url);
        raw_write(&rude, heads, strlen(heads));
        raw_close(&rude);
    }
    assert_true(raw_write(&http.raw, heads, strlen(heads)));
    assert_int_equal(http_receive(&http), 200);
    assert_int_equal(http_receive(&http), 404);
    assert_int_equal(http_receive(&http), 200);
    assert_false(raw_read(&http.raw, &(char){0}, 1));
}

static void the_static_pyramid_has_the_same_tiles(void **state) {
    (void)state;
    struct outcome outcome;
    start(NULL);
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "render", scratch_path("m.tmx"), "--tiles",
                                    scratch_path("site/map"), "--sorted=trees", "--hide=patches"));
    assert_string_equal(outcome.err, "");
    for (int z = 0; z <= 6; z++) {
        for (int x = -1; x <= 0; x++) {
            char name[64];
            snprintf(name, sizeof name, "site/map/%d/%d/0.png", z, x);
            struct image file = picture_of_file(scratch_path(name));
            http_get(&http, "", "/maps/m/tiles/%d/%d/0.png?hide=patches", z, x);
            assert_true(assert_is_part_of(received_picture(), &file, 0, 0) > 0);
            image_finish(&file);
        }
    }
    assert_int_equal(access(scratch_path("site/map/6/2/2.png"), F_OK), 0);
    assert_int_equal(access(scratch_path("site/map/7"), F_OK), -1);
    char *page = file_contents(scratch_path("site/map/index.html"), NULL);
    assert_contains(page, "maxZ: 6 };");
    free(page);

    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "render", "--generate=1", "--tiles",
                                    scratch_path("vast"), "--rect=0,0,9999999,9999999"));
    assert_contains(outcome.err, "--max-z");
    assert_int_equal(access(scratch_path("vast"), F_OK), -1);
}

#define with_daemon(test) cmocka_unit_test_teardown(test, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        with_daemon(tiles_stitch_into_a_render_at_every_level),
        with_daemon(a_still_picture_is_a_render),
        with_daemon(a_change_renews_just_the_etags_that_it_reaches),
        with_daemon(a_bad_url_is_refused_by_its_cause),
        with_daemon(other_origins_read_pictures_only_if_allowed),
        with_daemon(pictures_need_the_token),
        with_daemon(a_connection_counts_as_a_client),
        with_daemon(pipelined_requests_are_answered_in_order),
        with_daemon(the_static_pyramid_has_the_same_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
