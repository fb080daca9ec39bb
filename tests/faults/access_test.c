/* What a client of the real daemon may do, and what it leaves behind. */
#include "faults/requests.h"

#include "base/array.h"
#include "daemon/ops/operations.h"
#include "support/daemon.h"
#include "support/map_files.h"
#include "support/waiting.h"

#include <signal.h>
#include <spawn.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define TOKEN "correct-horse-battery-staple-of-forty-bytes"

static const char *const changes[] = {
    "'op': 'put_map', 'generate': {'seed': 1}",
    "'op': 'put_map', 'width': 1, 'height': 1, 'layers': [{'objects': []}]",
    "'op': 'put_objects', 'objects': [{'id': 1, 'x': 0, 'y': 0}]",
    "'op': 'drop_objects', 'ids': [1]",
    "'op': 'put_tileset', 'tileset': 't', 'tile_width': 64, 'tile_height': 32",
    "'op': 'drop_tileset', 'tileset': 't'",
    "'op': 'load_map', 'file': 'map.tmx'",
    "'op': 'set_tiles', 'tiles': [[1, 1, 1]]",
    "'op': 'put_image', 'image': 'dot'",
    "'op': 'drop_image', 'image': 'dot'",
    "'op': 'put_sprites', 'sprites': [{'id': 1, 'x': 1, 'y': 1, 'color': '#cc3333'}]",
    "'op': 'move_sprites', 'moves': [[1, 2, 2]]",
    "'op': 'frame', 'moves': [[1, 2, 2]]",
    "'op': 'render', 'moves': [[1, 2, 2]]",
    "'op': 'scenery', 'moves': [[1, 2, 2]]",
    "'op': 'drop_sprites', 'all': true",
    "'op': 'drop_map'",
    "'op': 'put_map', 'biome': 1, 'width': 1, 'height': 1, 'tiles': {'$base64': 'AQ=='}",
    "'op': 'set_heights', 'heights': [[1, 1, 0]]",
};

static const char *const readings[] = {
    "'op': 'hello'",
    "'op': 'stats'",
    "'op': 'describe'",
    "'op': 'frame'",
    "'op': 'render', 'format': 'png', 'viewport': {'w': 9, 'h': 9}",
    "'op': 'pick', 'x': 1, 'y': 1",
    "'op': 'path', 'from': [1, 1], 'to': [2, 2], 'max_nodes': 99",
    "'op': 'get_tiles', 'x': 1, 'y': 1",
    "'op': 'get_costs', 'x': 1, 'y': 1",
    "'op': 'get_heights', 'x': 1, 'y': 1",
    "'op': 'get_objects'",
    "'op': 'describe_tiles', 'tiles': [1]",
    "'op': 'get_thumbnails', 'count': 1",
    "'op': 'export_map'",
    "'op': 'scenery'",
    "'op': 'watch', 'wait_ms': 0",
};

static void every_operation_is_listed_here(void **state) {
    (void)state;
    for (const struct operation *operation = operations; operation->name; operation++) {
        bool reads = operation->effect == OP_READS, is_listed = false;
        for (size_t i = 0; i < (reads ? COUNT_OF(readings) : COUNT_OF(changes)); i++)
            is_listed |= names_operation(reads ? readings[i] : changes[i], operation->name);
        if (!is_listed)
            fail_msg("nothing tests who may ask for %s", operation->name);
    }
}

static const wire_value *ask(struct peer *peer, const char *fields) {
    struct wire_writer *request = peer_begin(peer, "{'map': 'demo', %s}", fields);
    if (strstr(fields, "put_image"))
        add_pixel(request);
    if (strstr(fields, "put_tileset")) {
        size_t size;
        write_plain_png(scratch_path("sheet.png"), 64, 32, PIXEL_WHITE);
        char *bytes = file_contents(scratch_path("sheet.png"), &size);
        wire_put_bin(request, "image", bytes, size);
        free(bytes);
    }
    return peer_send(peer);
}

static void start_guarded(struct daemon *daemon) {
    const char *path = scratch_path("token");
    write_text(path, TOKEN "\n");
    daemon_start(daemon, ARGUMENTS("--listen=tcp://127.0.0.1:0", "--token-file", path,
                                   "--max-clients=1", "--workers=1"));
}

static void only_the_token_opens_the_daemon(void **state) {
    (void)state;
    static const char *const guesses[] = {
        "'token': ''",      "'token': 'correct-horse'",    "'token': '" TOKEN "!'",
        "'token': 7",       "'token': ['" TOKEN "']",      "'token': '" TOKEN TOKEN "'",
        "'x': '" TOKEN "'", "'x': {'token': '" TOKEN "'}", "'x': 'token', '" TOKEN "': 1"};
    struct daemon daemon;
    struct peer peer;
    start_guarded(&daemon);
    peer_connect(&peer, daemon.url);
    peer_call(&peer, "{'x': [[1, {'token': 2}], 'token'], 'op': 'hello', 'token': '" TOKEN "'}");
    for (size_t i = 0; i < COUNT_OF(guesses); i++)
        assert_refused(peer_try(&peer, "{'op': 'hello', %s}", guesses[i]), "unauthorized", "token");
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_refused(ask(&peer, changes[i]), "unauthorized", "token");
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        assert_refused(ask(&peer, readings[i]), "unauthorized", "token");

    add_padding(peer_begin(&peer, "{'op': 'stats'}"), 200000);
    wire_put_string(&peer.request, "token", TOKEN);
    assert_int_equal(field_int(assert_succeeded(peer_send(&peer)), "bakes"), 0);
    uint8_t *whole = peer.request.bytes;
    for (size_t size = peer.request.size - 60; size < peer.request.size; size += 3)
        assert_refused(peer_send_bytes(&peer, whole, size), "unauthorized", "token");
    peer_finish(&peer);
    daemon_stop(&daemon);

    char *log = file_contents(daemon.log, NULL);
    assert_contains(log, "stopping");
    assert_null(strstr(log, "horse"));
    assert_null(strstr(daemon.ready, "horse"));
    free(log);
}

static void a_stranger_takes_no_clients_place(void **state) {
    (void)state;
    struct daemon daemon;
    struct peer stranger, member, latecomer;
    start_guarded(&daemon);
    peer_connect(&stranger, daemon.url);
    assert_refused(peer_try(&stranger, "{'op': 'hello'}"), "unauthorized", "token");
    peer_connect(&member, daemon.url);
    peer_call(&member, "{'op': 'hello', 'token': '" TOKEN "'}");
    peer_connect(&latecomer, daemon.url);
    assert_refused(peer_try(&latecomer, "{'op': 'hello', 'token': '" TOKEN "'}"), "busy",
                   "clients");
    peer_finish(&stranger);
    peer_finish(&member);
    peer_finish(&latecomer);
    daemon_stop(&daemon);
}

static void read_only_refuses_every_change_and_nothing_else(void **state) {
    (void)state;
    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS("--read-only", "--maps", scratch_folder(), "--workers=1"));
    peer_connect(&peer, daemon.url);
    assert_true(field_bool(peer_call(&peer, "{'op': 'hello'}"), "read_only"));
    int64_t bytes = peer_stat(&peer, "map_bytes");
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_refused(ask(&peer, changes[i]), "read_only", "read-only");
    assert_int_equal(peer_stat(&peer, "map_bytes"), bytes);
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        assert_succeeded(ask(&peer, readings[i]));
    assert_int_equal(field_int(ask(&peer, "'op': 'describe'"), "revision"), 1);
    peer_finish(&peer);
    daemon_stop(&daemon);
}

static void lay_out_folders(void) {
    struct textured_map map = {4, 4, 1, {0}};
    assert_int_equal(mkdir(scratch_path("maps"), 0700) | mkdir(scratch_path("maps2"), 0700), 0);
    write_textured_map(scratch_path("maps/map.tmx"), map);
    write_textured_map(scratch_path("maps2/map.tmx"), map);
    assert_int_equal(symlink("../maps2/map.tmx", scratch_path("maps/link.tmx")), 0);
    assert_int_equal(symlink("../maps2", scratch_path("maps/folder")), 0);
    write_text(scratch_path("maps/sly.tmx"),
               "<map orientation='isometric' width='1' height='1' tilewidth='64' tileheight='32'>"
               "<imagelayer><image source='../maps2/ground.png'/></imagelayer></map>");
}

static void no_request_writes_a_file_or_reads_one_outside_the_folder(void **state) {
    (void)state;
    static const char *const escapes[] = {"../maps2/map.tmx", "..\\\\maps2\\\\map.tmx", "link.tmx",
                                          "folder/map.tmx", "sly.tmx"};
    const uint32_t writes =
        IN_CREATE | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_DELETE | IN_MOVE;
    struct daemon daemon;
    struct peer peer;
    lay_out_folders();
    assert_int_equal(chdir(scratch_path("maps2")), 0);
    daemon_start(&daemon, ARGUMENTS("--maps", scratch_path("maps"), "--watch", "--workers=1"));
    int events = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(events, scratch_path("maps"), writes) > 0);
    assert_true(inotify_add_watch(events, scratch_path("maps2"), writes | IN_OPEN) > 0);

    peer_connect(&peer, daemon.url);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_succeeded(ask(&peer, changes[i]));
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        assert_succeeded(ask(&peer, readings[i]));
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        assert_refused(peer_try(&peer, "{'op': 'load_map', 'map': 'x', 'file': '%s'}", escapes[i]),
                       "bad_map", "outside");
    assert_refused(peer_try(&peer, "{'op': 'load_map', 'map': 'x', 'file': '%s'}",
                            scratch_path("maps2/map.tmx")),
                   "bad_request", "inside");
    peer_finish(&peer);
    daemon_stop(&daemon);

    char event[4096];
    assert_int_equal(read(events, event, sizeof event), -1);
    free(file_contents("map.tmx", NULL));
    assert_true(read(events, event, sizeof event) > 0);
    close(events);
    assert_int_equal(chdir("/"), 0);
}

static bool maps_shared_memory(pid_t process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/maps", (int)process);
    char *mappings = file_contents(path, NULL);
    bool found = strstr(mappings, "memfd:isobake");
    free(mappings);
    return found;
}

static void a_client_is_killed_while_it_holds_shared_memory(void **state) {
    (void)state;
    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS("--workers=1"));
    peer_connect(&peer, daemon.url);
    assert_int_equal(peer_stat(&peer, "shm_bytes"), 0);
    int descriptors = open_descriptors(daemon.pid);
    for (int round = 0; round < 4; round++) {
        const char *const *words =
            ARGUMENTS(ISOBAKE_PROGRAM, "load", "--connect", daemon.url, "--shm", "--clients=2",
                      "--seconds=60", "--script=teleport", round % 2 ? "--render" : NULL);
        pid_t victim;
        assert_int_equal(posix_spawn(&victim, words[0], NULL, NULL, (char *const *)words, environ),
                         0);
        assert_eventually(maps_shared_memory(victim) && peer_stat(&peer, "shm_bytes") > 0);
        assert_int_equal(kill(victim, SIGKILL), 0);
        assert_int_equal(waitpid(victim, NULL, 0), victim);
        assert_eventually(peer_stat(&peer, "clients") == 1 && !peer_stat(&peer, "shm_bytes") &&
                          open_descriptors(daemon.pid) == descriptors);
        assert_false(maps_shared_memory(daemon.pid));
    }
    assert_renders_rightly(&peer, "'map': 'demo', 'camera': {'x': 60, 'y': 45}");
    peer_finish(&peer);
    daemon_stop(&daemon);
}

static void clients_are_served_while_descriptors_have_run_out(void **state) {
    (void)state;
    struct daemon daemon;
    struct peer peer;
    struct rlimit usual;
    write_textured_map(scratch_path("map.tmx"), (struct textured_map){4, 4, 1, {0}});
    daemon_start(&daemon, ARGUMENTS("--maps", scratch_folder(), "--workers=1"));
    peer_connect(&peer, daemon.url);
    assert_succeeded(ask(&peer, "'op': 'load_map', 'file': 'map.tmx'"));
    assert_int_equal(prlimit(daemon.pid, RLIMIT_NOFILE, NULL, &usual), 0);
    assert_int_equal(prlimit(daemon.pid, RLIMIT_NOFILE, &(struct rlimit){3, usual.rlim_max}, NULL),
                     0);
    assert_refused(ask(&peer, "'op': 'load_map', 'file': 'map.tmx'"), "bad_map", "open files");
    assert_renders_rightly(&peer, "'map': 'demo', 'shm': {}");
    assert_int_equal(prlimit(daemon.pid, RLIMIT_NOFILE, &usual, NULL), 0);
    assert_succeeded(ask(&peer, "'op': 'load_map', 'file': 'map.tmx'"));
    assert_non_null(wire_find(ask(&peer, "'op': 'frame', 'shm': {}"), "shm"));
    peer_finish(&peer);
    daemon_stop(&daemon);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_is_listed_here),
        cmocka_unit_test(only_the_token_opens_the_daemon),
        cmocka_unit_test(a_stranger_takes_no_clients_place),
        cmocka_unit_test(read_only_refuses_every_change_and_nothing_else),
        cmocka_unit_test(no_request_writes_a_file_or_reads_one_outside_the_folder),
        cmocka_unit_test(a_client_is_killed_while_it_holds_shared_memory),
        cmocka_unit_test(clients_are_served_while_descriptors_have_run_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
