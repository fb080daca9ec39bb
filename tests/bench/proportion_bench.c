/* Costs that must stay in proportion to the work. */
#include "bench/harness.h"

#include "faults/requests.h"
#include "support/daemon.h"
#include "support/map_files.h"

#include <unistd.h>

struct crowd {
    struct peer *peer;
    int size, moves, *next;
};

/* Each round moves sprites that no round has moved yet. */
static void write_moves(void *context) {
    const struct crowd *crowd = context;
    struct wire_writer *request =
        peer_begin(crowd->peer, "{'op': 'move_sprites', 'map': 'meadow'}");
    wire_open_array(request, "moves");
    for (int i = 0; i < crowd->moves; i++) {
        int id = (int)((int64_t)(*crowd->next)++ * 7919 % crowd->size);
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, id);
        wire_put_int(request, NULL, id % 32 + 3);
        wire_put_int(request, NULL, id / 32);
        wire_close(request);
    }
    wire_close(request);
}

static void send_moves(void *crowd) {
    assert_succeeded(peer_send(((struct crowd *)crowd)->peer));
}

static void race_moves(struct bench *bench, struct peer *peer) {
    const char *work = "moves among a million sprites";
    int size = bench_is_quick(bench) ? 200000 : 1000000, next = 0;
    add_sprites(peer_begin(peer, "{'op': 'put_sprites', 'map': 'meadow'}"), size);
    assert_succeeded(peer_send(peer));
    struct crowd few = {peer, size, 5000, &next}, many = {peer, size, 20000, &next};
    struct contender contenders[] = {{"5,000", &few, write_moves, .run = send_moves},
                                     {"20,000", &many, write_moves, .run = send_moves}};
    bench_race(bench, work, contenders, 2, 9, 1);
    bench_target(bench, work, "times as long for each move",
                 contenders[1].median / contenders[0].median / 4, AT_MOST, 1.5);
}

static void write_grid(struct peer *peer) {
    add_tiles(peer_begin(peer, "{'op': 'put_map', 'map': 'm', 'biome': 1}"), 3072);
}

static void write_layers(struct peer *peer) {
    enum { SIDE = 1536, LAYERS = 2 };
    uint32_t *cells = malloc(sizeof *cells * SIDE * SIDE);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++)
        cells[i] = 1;
    struct wire_writer *request =
        peer_begin(peer,
                   "{'op': 'put_map', 'map': 'm', 'width': %d, 'height': %d, 'tilesets': "
                   "[{'tile_width': 64, 'tile_height': 32, 'image': {'$file': '%s'}}]}",
                   SIDE, SIDE, scratch_path("tile.png"));
    wire_open_array(request, "layers");
    for (int layer = 0; layer < LAYERS; layer++) {
        wire_open_map(request, NULL);
        wire_put_bin(request, "tiles", cells, sizeof *cells * SIDE * SIDE);
        wire_close(request);
    }
    wire_close(request);
    free(cells);
}

struct large_map {
    void (*write)(struct peer *peer);
    bool fits;
};

/* Both daemons have to receive the request. */
static double put_large_map(void *context) {
    const struct large_map *map = context;
    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS("--max-map-mb", map->fits ? "256" : "16"));
    peer_connect(&peer, daemon.url);
    map->write(&peer);
    double start = bench_seconds();
    bool was_put = field_bool(peer_send(&peer), "ok");
    double seconds = bench_seconds() - start;
    assert_int_equal(was_put, map->fits);
    peer_finish(&peer);
    daemon_stop(&daemon);
    return seconds;
}

static void race_refusal(struct bench *bench, const char *work, void (*write)(struct peer *peer),
                         double target) {
    struct large_map refused = {write, false}, built = {write, true};
    struct contender contenders[] = {{"refused", &refused, .measure = put_large_map},
                                     {"built", &built, .measure = put_large_map}};
    bench_race(bench, work, contenders, 2, 3, 1);
    bench_target(bench, work, "refusing, as a share of building",
                 contenders[0].median / contenders[1].median, AT_MOST, target);
}

static void set_far_tile(struct peer *peer, int serial, int64_t tile) {
    peer_call(peer, "{'op': 'set_tiles', 'map': 'm', 'tiles': [[%d, %d, %d]]}", serial % 100 * 97,
              serial / 100 * 97, (int)tile);
}

/* Each edit is in a block of its own. Reading the tiles first fills the cache of blocks. */
static void weigh_undone_edits(struct bench *bench) {
    enum { EDITS = 10000 };
    static int64_t former[EDITS];
    const char *work = "10,000 edits of a generated world";
    int count = bench_is_quick(bench) ? 100 : EDITS;
    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS("--workers", "2"));
    peer_connect(&peer, daemon.url);
    peer_call(&peer, "{'op': 'put_map', 'map': 'm', 'generate': {'seed': 1}}");
    for (int i = 0; i < count; i++) {
        const wire_value *reply = peer_call(
            &peer, "{'op': 'get_tiles', 'map': 'm', 'x': %d, 'y': %d}", i % 100 * 97, i / 100 * 97);
        former[i] = field_list(reply, "tiles").items[0].via.i64;
    }
    double before = process_mib(daemon.pid, "VmRSS");
    for (int i = 0; i < count; i++)
        set_far_tile(&peer, i, 14);
    double edited = process_mib(daemon.pid, "VmRSS") - before;
    for (int i = 0; i < count; i++)
        set_far_tile(&peer, i, former[i]);
    usleep(100000); /* for the thread that gives memory back */
    double undone = process_mib(daemon.pid, "VmRSS") - before;
    bench_figure(bench, work, "resident growth: made", edited, "MiB");
    bench_figure(bench, work, "resident growth: undone", undone, "MiB");
    bench_target(bench, work, "share that stays", undone / edited, AT_MOST, 0.25);
    peer_finish(&peer);
    daemon_stop(&daemon);
}

BENCH_SUITE(proportion) {
    struct daemon daemon;
    struct peer peer;
    daemon_start(&daemon, ARGUMENTS("--workers", "2"));
    peer_connect(&peer, daemon.url);
    put_meadow(&peer, "meadow", 1024);
    race_moves(bench, &peer);
    peer_finish(&peer);
    daemon_stop(&daemon);

    write_plain_png(scratch_path("tile.png"), 64, 32, PIXEL_WHITE);
    race_refusal(bench, "put_map of 3072x3072", write_grid, 0.1);
    /* Here a cell is four bytes to send, not one. */
    race_refusal(bench, "put_map of two layers of 1536x1536", write_layers, 0.4);
    weigh_undone_edits(bench);
}
