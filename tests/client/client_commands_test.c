/* snapshot, stats, call and the example, run as a user would. */
#include "support/daemon.h"
#include "support/testing.h"

#include "cli/output_file.h"
#include "engine/codecs/decode.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static struct daemon served;
static struct outcome outcome;

#define RUN_AT(url, ...)                                                                           \
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, __VA_ARGS__, "--connect", url))
#define RUN(...) RUN_AT(served.url, __VA_ARGS__)

static void assert_ended(int status, const char *text) {
    assert_contains(status ? outcome.err : outcome.out, text);
    assert_int_equal(outcome.status, status);
}

static struct image read_picture(const char *path) {
    struct image image;
    struct fault fault;
    size_t size;
    char *bytes = file_contents(path, &size);
    assert_ok(decode_image(bytes, size, IMAGE_MAX_PIXELS, &image, &fault), fault);
    free(bytes);
    return image;
}

static void a_snapshot_equals_a_render_of_the_same_rectangle(void **state) {
    (void)state;
    const char *shot = scratch_path("shot.png"), *crop = scratch_path("crop.png");
    RUN("snapshot", "-o", shot, "--camera=60,45", "--viewport=600x400");
    assert_ended(0, "");
    program_run(&outcome, ARGUMENTS(ISOBAKE_PROGRAM, "render", "demo", "-o", crop,
                                    "--rect=180,1480,600,400"));
    assert_ended(0, "");
    struct image served_image = read_picture(shot), rendered = read_picture(crop);
    assert_int_equal(served_image.w * served_image.h, 600 * 400);
    assert_true(memcmp(served_image.pixels, rendered.pixels, 600 * 400 * 4) == 0);
    image_finish(&served_image);
    image_finish(&rendered);
}

static void a_snapshot_shows_the_whole_map_by_default(void **state) {
    (void)state;
    const char *path = scratch_path("whole.png");
    RUN("snapshot", "-o", path, "--viewport=400x300", "--background=#ff00ff");
    RUN("snapshot", "-o", path, "--map=atlantis");
    assert_ended(1, "atlantis");
    struct image image = read_picture(path); /* which the failure has left alone */
    for (int y = 0; y < image.h; y++)
        assert_true(image_row(&image, y)[8] == 0xffff00ff &&
                    image_row(&image, y)[391] == 0xffff00ff);
    assert_int_not_equal(image_row(&image, 150)[120], 0xffff00ff);
    image_finish(&image);
    RUN("snapshot", "-o", path, "--zoom=0");
    assert_ended(2, "--zoom");
}

static void call_sends_json_and_prints_the_reply(void **state) {
    (void)state;
    const char *put_map = "{\"op\": \"put_map\", \"map\": \"m\", \"width\": 2, \"height\": 1,"
                          "\"biome\": 1, \"tiles\": {\"$base64\": \"AQI=\"}}";
    RUN("call", put_map);
    assert_ended(0, "\"revision\":");
    RUN("call", "{\"op\": \"get_tiles\", \"map\": \"m\", \"x\": 0, \"y\": 0, \"w\": 2, \"h\": 1}");
    assert_ended(0, "\"tiles\":[1,2]");
    RUN("call", "--brief",
        "{\"op\": \"render\", \"map\": \"m\", \"viewport\": {\"w\": 3, \"h\": 2}}");
    assert_ended(0, "\"pixels\":{\"$size\":24}");
    RUN("call", "{\"op\": \"fly\"}");
    assert_ended(1, "fly");
    assert_contains(outcome.out, "\"error\":\"unknown_op\"");
    RUN("call", "{op}");
    assert_ended(2, "not JSON");
}

static void stats_prints_a_table_or_json(void **state) {
    (void)state;
    RUN("stats");
    assert_ended(0, "\nbakes    ");
    RUN("stats", "--json");
    assert_ended(0, "\"cache_bytes\":");
}

static void a_missing_or_silent_daemon_is_named(void **state) {
    (void)state;
    char url[256];
    snprintf(url, sizeof url, "ipc://%s", scratch_path("nobody.sock"));
    RUN_AT(url, "stats", "--timeout=3600");
    assert_ended(1, "no daemon listens at ipc://");
    kill(served.pid, SIGSTOP);
    waitpid(served.pid, NULL, WUNTRACED);
    RUN("stats", "--timeout=0.05");
    kill(served.pid, SIGCONT);
    assert_ended(1, "Timed out");
}

static void the_token_comes_from_a_file(void **state) {
    (void)state;
    struct daemon guarded;
    struct fault fault;
    const char *path = scratch_path("token");
    assert_ok(output_file_save(path, "a-long-enough-test-token\n", 25, &fault), fault);
    daemon_start(&guarded, ARGUMENTS("--listen", "tcp://127.0.0.1:0", "--token-file", path));
    RUN_AT(guarded.url, "stats");
    assert_ended(1, "token");
    RUN_AT(guarded.url, "call", "{\"op\": \"hello\"}", "--token-file", path);
    assert_ended(0, "\"ok\":true");
    RUN_AT(guarded.url, "stats", "--token-file", scratch_path("missing"));
    assert_ended(1, "cannot read the token file");
    daemon_stop(&guarded);
}

static void the_example_runs(void **state) {
    (void)state;
#ifdef PAN_EXAMPLE
    program_run(&outcome, ARGUMENTS(PAN_EXAMPLE, served.url));
    assert_ended(0, "120 frames");
    RUN("call", "{\"op\": \"describe\", \"map\": \"field\"}");
    assert_ended(0, "\"width\":64");
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_equals_a_render_of_the_same_rectangle),
        cmocka_unit_test(a_snapshot_shows_the_whole_map_by_default),
        cmocka_unit_test(call_sends_json_and_prints_the_reply),
        cmocka_unit_test(stats_prints_a_table_or_json),
        cmocka_unit_test(a_missing_or_silent_daemon_is_named),
        cmocka_unit_test(the_token_comes_from_a_file),
        cmocka_unit_test(the_example_runs),
    };
    daemon_start(&served, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    daemon_stop(&served);
    return failures;
}
