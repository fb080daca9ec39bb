/* Loading maps that have far more art at hand than they use. */
#include "bench/harness.h"

#include "engine/tiled/tiled.h"
#include "support/art_library.h"
#include "support/daemon.h"
#include "support/peer.h"

static void load(void *path) {
    struct fault fault;
    struct map *map;
    assert_ok(map = tiled_load(path, NULL, &fault), fault);
    map_unref(map);
}

static void refuse(void *path) {
    struct fault fault;
    assert_null(tiled_load(path, NULL, &fault));
}

static void race_collections(struct bench *bench) {
    const char *work = "10 images of 512x256 in use";
    struct contender loads[] = {
        {"of 2,000", (void *)write_library_map("large.tmx", 2000, 10), .run = load},
        {"of 10", (void *)write_library_map("small.tmx", 10, 10), .run = load}};
    bench_race(bench, work, loads, 2, 7, 1);
    bench_target(bench, work, "times as long with 2,000 at hand", loads[0].median / loads[1].median,
                 AT_MOST, 3);
}

static void race_objects(struct bench *bench) {
    const char *work = "scaled objects";
    struct contender loads[] = {
        {"refusing 20,000", (void *)write_scaled_objects("many.tmx", 20000, 100), .run = refuse},
        {"loading 1,000", (void *)write_scaled_objects("few.tmx", 1000, 100), .run = load}};
    bench_race(bench, work, loads, 2, 5, 1);
    bench_target(bench, work, "time to refuse 20,000 over time to load 1,000",
                 loads[0].median / loads[1].median, AT_MOST, 1);
}

static void weigh_maps(struct bench *bench) {
    const char *work = "30 maps on one tileset";
    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS("--maps", scratch_folder()));
    peer_connect(&peer, daemon.url);
    double idle = process_mib(daemon.pid, "VmRSS"), one = 0;
    for (int i = 0; i < 30; i++) {
        peer_call(&peer, "{'op':'load_map','map':'level %d','file':'small.tmx'}", i);
        one = i ? one : process_mib(daemon.pid, "VmRSS") - idle;
    }
    double all = process_mib(daemon.pid, "VmRSS") - idle;
    bench_figure(bench, work, "resident", all, "MiB");
    bench_target(bench, work, "times the memory of one", all / one, AT_MOST, 1.5);
    peer_finish(&peer);
    daemon_stop(&daemon);
}

BENCH_SUITE(art_library) {
    race_collections(bench);
    race_objects(bench);
    weigh_maps(bench);
}
