/* What a running daemon costs: for a frame, for a larger map, and when idle. */
#include "bench/harness.h"

#include "bench/round_trip.h"
#include "support/daemon.h"
#include "support/map_files.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 101, MIB = 1 << 20 };

static void race_hello(struct bench *bench, struct peer *peer, struct raw_client client) {
    struct round_trip frame, hello;
    round_trip_init_warm(&frame, client, peer, "demo", 40, 40);
    peer_begin(peer, "{'op': 'hello'}");
    round_trip_init(&hello, client, peer);
    struct contender contenders[] = {{"warm frame", &frame, .run = round_trips},
                                     {"hello", &hello, .run = round_trips}};
    bench_race(bench, "round trip", contenders, 2, ROUNDS, ROUND_TRIPS);
    bench_target(bench, "round trip", "a warm frame, in hellos",
                 contenders[0].median / contenders[1].median, AT_MOST, 1.25);
}

struct thin_client {
    struct peer *peer;
    const char *extra, *result;
};

enum { RENDERS = 10 };

static void render(void *context) {
    const struct thin_client *client = context;
    for (int i = 0; i < RENDERS; i++)
        assert_non_null(
            wire_find(peer_call(client->peer,
                                "{'op': 'render', 'map': 'demo', 'camera': {'x': %g, 'y': 40},"
                                " 'viewport': {'w': 1920, 'h': 1080} %s}",
                                50 + i * 0.1, client->extra),
                      client->result));
}

static void race_shared_memory(struct bench *bench, struct peer *peer) {
    struct thin_client shared = {peer, ", 'shm': {}", "shm_offset"}, plain = {peer, "", "pixels"};
    struct contender contenders[] = {{"shared memory", &shared, .run = render},
                                     {"inline", &plain, .run = render}};
    const char *work = "a warm 1920x1080 render";
    bench_race(bench, work, contenders, 2, 31, RENDERS);
    bench_target(bench, work, "times as fast as inline",
                 contenders[1].median / contenders[0].median, AT_LEAST, 4);
}

static double context_switches(pid_t pid) {
    char pattern[64];
    glob_t threads;
    double total = 0;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/status", (int)pid);
    assert_int_equal(glob(pattern, 0, NULL, &threads), 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char *status = file_contents(threads.gl_pathv[i], NULL);
        for (const char *at = status; (at = strstr(at, "ctxt_switches:")); at++)
            total += strtod(at + strlen("ctxt_switches:"), NULL);
        free(status);
    }
    globfree(&threads);
    return total;
}

static double mib_beside_maps_and_cache(const struct daemon *daemon, struct peer *peer) {
    double counted = (double)(peer_stat(peer, "map_bytes") + peer_stat(peer, "cache_bytes")) / MIB;
    return process_mib(daemon->pid, "VmRSS") - counted;
}

static void watch_idle(struct bench *bench, const struct daemon *daemon, struct peer *peer) {
    const char *work = "idle after that, with clients";
    sleep(bench_is_quick(bench) ? 0 : 3); /* it gives back spare buffers once, after 2 s */
    double before = context_switches(daemon->pid);
    sleep(bench_is_quick(bench) ? 0 : 5);
    bench_target(bench, work, "wake-ups in 5 s", context_switches(daemon->pid) - before, AT_MOST,
                 0);
    bench_target(bench, work, "MiB beside maps and cache", mib_beside_maps_and_cache(daemon, peer),
                 AT_MOST, 16);
}

BENCH_SUITE(daemon) {
    struct daemon daemon;
    struct peer peer, thin;
    daemon_start(&daemon, NULL);
    peer_connect(&peer, daemon.url);
    peer_connect(&thin, daemon.url);
    struct raw_client client = raw_open(daemon.url);
    race_hello(bench, &peer, client);
    race_shared_memory(bench, &thin);
    peer_finish(&thin);
    watch_idle(bench, &daemon, &peer);
    raw_close(&client);
    peer_finish(&peer);
    daemon_stop(&daemon);
}

struct wanderer {
    struct peer *peer;
    const char *map;
    int32_t w, h;
    struct random random;
};

enum { COLD_FRAMES = 20 };

/* Far enough from the edges that the screen is full. */
static void cold_frames(void *context) {
    struct wanderer *wanderer = context;
    for (int i = 0; i < COLD_FRAMES; i++)
        peer_call(wanderer->peer,
                  "{'op': 'render', 'map': '%s', 'camera': {'x': %d, 'y': %d}, 'shm': {}}",
                  wanderer->map, random_int(&wanderer->random, 32, wanderer->w - 32),
                  random_int(&wanderer->random, 32, wanderer->h - 32));
}

BENCH_SUITE(size) {
    const char *work = "10 times the map";
    const int32_t w = 380, h = 285;
    const double target = 1.2;
    const char *small = scratch_path("small.tmx"), *large = scratch_path("large.tmx");
    write_textured_map(small, (struct textured_map){120, 90, 1, {.encoding = CELLS_ZLIB}});
    write_textured_map(large, (struct textured_map){w, h, 1, {.encoding = CELLS_ZLIB}});
    struct daemon daemon;
    struct peer peer;
    struct round_trip trips[2];
    daemon_start(&daemon, ARGUMENTS(small, large, "--cache-mb=0"));
    peer_connect(&peer, daemon.url);
    struct raw_client client = raw_open(daemon.url);
    round_trip_init_warm(&trips[0], client, &peer, "large", 40, 40);
    round_trip_init_warm(&trips[1], client, &peer, "small", 40, 40);
    struct wanderer wanderers[] = {{&peer, "large", w, h, {1}}, {&peer, "small", 120, 90, {1}}};
    struct contender warm[] = {{"warm frame", &trips[0], .run = round_trips},
                               {"warm frame on 120x90", &trips[1], .run = round_trips}};
    struct contender cold[] = {{"cold render", &wanderers[0], .run = cold_frames},
                               {"cold render on 120x90", &wanderers[1], .run = cold_frames}};
    bench_race(bench, work, warm, 2, ROUNDS, ROUND_TRIPS);
    bench_target(bench, work, "a warm frame, against 120x90", warm[0].median / warm[1].median,
                 AT_MOST, target);
    bench_race(bench, work, cold, 2, ROUNDS / 2, COLD_FRAMES);
    bench_target(bench, work, "a cold render, against 120x90", cold[0].median / cold[1].median,
                 AT_MOST, target);
    raw_close(&client);
    peer_finish(&peer);
    daemon_stop(&daemon);
}
