/* Generated maps: memory on a long journey, what verdicts save at sea, and the widest view. */
#include "bench/harness.h"

#include "engine/map/biome.h"
#include "engine/worldgen/rotated_grid.h"
#include "support/daemon.h"
#include "support/worlds.h"

#define SEED "7"

enum { VIEW_W = 1920, VIEW_H = 1080, HELD = 64 };

/* A daemon, and a client of it that names the stamps of its last frame. */
struct traveller {
    struct daemon daemon;
    struct peer peer;
    int64_t held[HELD];
    size_t held_count;
    isobake_tile start;
};

static void traveller_start(struct traveller *traveller, const char *option) {
    daemon_start(&traveller->daemon,
                 ARGUMENTS("--generate", SEED, "--cache-mb=32", "--workers=2", option));
    peer_connect(&traveller->peer, traveller->daemon.url);
}

static void traveller_stop(struct traveller *traveller) {
    peer_finish(&traveller->peer);
    daemon_stop(&traveller->daemon);
}

/* Returns how many chunks the view has. */
static size_t ask_for_frame(struct traveller *traveller, double x, double y, double zoom) {
    struct wire_writer *request = peer_begin(
        &traveller->peer,
        "{'op': 'frame', 'map': 'world', 'camera': {'x': %.17g, 'y': %.17g, 'zoom': %.17g},"
        " 'viewport': {'w': %d, 'h': %d}, 'wait_ms': 30000}",
        x, y, zoom, VIEW_W, VIEW_H);
    wire_open_array(request, "have");
    for (size_t i = 0; i < traveller->held_count; i++)
        wire_put_int(request, NULL, traveller->held[i]);
    wire_close(request);
    const wire_value *reply = assert_succeeded(peer_send(&traveller->peer));
    struct wire_list chunks = field_list(reply, "chunks");
    assert_true(field_bool(reply, "complete") && chunks.count <= HELD);
    for (traveller->held_count = 0; traveller->held_count < chunks.count; traveller->held_count++)
        traveller->held[traveller->held_count] =
            field_int(&chunks.items[traveller->held_count], "stamp");
    return chunks.count;
}

/* Steps of 20 tiles leave no gap between one view and the next. */
static void travel(struct bench *bench) {
    const char *work = "60,000 tiles of travel, 32 MiB cache";
    int length = bench_is_quick(bench) ? 600 : 60000;
    struct traveller traveller = {0};
    double early = 0;
    traveller_start(&traveller, NULL);
    for (int x = 0; x <= length; x += 20) {
        ask_for_frame(&traveller, x, 0, 1);
        if (x == length / 3)
            early = process_mib(traveller.daemon.pid, "VmHWM");
    }
    double peak = process_mib(traveller.daemon.pid, "VmHWM");
    bench_figure(bench, work, "blocks dropped",
                 (double)peer_stat(&traveller.peer, "dropped_blocks"), "blocks");
    bench_target(bench, work, "peak MiB", peak, AT_MOST, 128);
    bench_target(bench, work, "times the peak after a third of the way", peak / early, AT_MOST,
                 1.1);
    traveller_stop(&traveller);
}

enum { FLIGHT_FRAMES = 200, FLIGHT_TILES = 2 * FLIGHT_FRAMES, OPEN_WATER = 64 };

/* Found by samples alone, so that no verdict has a say in where verdicts are measured. */
static isobake_tile find_open_ocean(const struct generator *generator) {
    enum { PITCH = 4, LENGTH = (FLIGHT_TILES + 2 * OPEN_WATER) / PITCH };
    for (int32_t x = 0;; x += OPEN_WATER) {
        bool open = true;
        for (int32_t y = -OPEN_WATER; open && y <= OPEN_WATER; y += PITCH) {
            struct samples run = {.count = LENGTH};
            for (int i = 0; i < LENGTH; i++) {
                run.x[i] = 2 * (x - OPEN_WATER + i * PITCH);
                run.y[i] = 2 * y;
            }
            generator_sample(generator, &run);
            for (int i = 0; i < LENGTH; i++)
                open = open && run.tiles[i] == TILE_DEEPS;
        }
        if (open)
            return (isobake_tile){x, 0};
    }
}

/* A map that is put anew has no content hash left, and the flight is far longer than the cache. */
static void forget_the_map(void *context) {
    struct traveller *traveller = context;
    peer_call(&traveller->peer,
              "{'op': 'put_map', 'map': 'world', 'generate': {'seed': " SEED "}}");
    traveller->held_count = 0;
}

static double cross_ocean(void *context) {
    struct traveller *traveller = context;
    double before = process_cpu_seconds(traveller->daemon.pid);
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++)
        ask_for_frame(traveller, traveller->start.x + (double)frame * FLIGHT_TILES / FLIGHT_FRAMES,
                      traveller->start.y, 1);
    return process_cpu_seconds(traveller->daemon.pid) - before;
}

static void cross_the_ocean(struct bench *bench, const struct generator *generator) {
    const char *work = "the daemon's time for a frame over open ocean, at 2 tiles a frame";
    struct traveller with = {.start = find_open_ocean(generator)}, without = with;
    traveller_start(&with, NULL);
    traveller_start(&without, "--no-verdicts");
    struct contender contenders[] = {{.name = "with verdicts",
                                      .context = &with,
                                      .prepare = forget_the_map,
                                      .measure = cross_ocean},
                                     {.name = "without",
                                      .context = &without,
                                      .prepare = forget_the_map,
                                      .measure = cross_ocean}};
    bench_race(bench, work, contenders, 2, 7, FLIGHT_FRAMES);
    bench_target(bench, work, "times cheaper with verdicts",
                 contenders[1].median / contenders[0].median, AT_LEAST, 10);
    traveller_stop(&with);
    traveller_stop(&without);
}

struct far_view {
    struct traveller traveller;
    struct generator generator;
    int views;
    size_t chunks;
};

/* Each round looks somewhere new, from the corner of a chunk, so all have as many chunks. */
static double view_from_afar(void *context) {
    struct far_view *far = context;
    double before = process_cpu_seconds(far->traveller.daemon.pid);
    far->chunks = ask_for_frame(&far->traveller, 4096.0 * far->views++, 0, MIN_ZOOM);
    return process_cpu_seconds(far->traveller.daemon.pid) - before;
}

/* Only the land's fractal, with only the octaves that this level keeps, on the fastest kernel. */
static double sample_the_noise(void *context) {
    const struct far_view *far = context;
    uint64_t x[CHUNK_SIZE], y[CHUNK_SIZE];
    int32_t values[CHUNK_SIZE];
    for (uint64_t i = 0; i < CHUNK_SIZE; i++)
        x[i] = y[i] = i * far->generator.step;
    double before = process_cpu_seconds(0);
    for (size_t row = 0; row < far->chunks * CHUNK_SIZE; row++)
        far->generator.kernel(&far->generator.land, x, y, values, CHUNK_SIZE);
    return process_cpu_seconds(0) - before;
}

static void zoom_right_out(struct bench *bench, const struct generator *generator) {
    const char *work = "processor time for a cold 1920x1080 view at zoom 1/64";
    struct far_view far = {.generator = *generator};
    generator_coarsen(&far.generator, 2 * sample_pitch(MAX_LEVEL));
    traveller_start(&far.traveller, NULL);
    view_from_afar(&far);
    struct contender contenders[] = {
        {.name = "the daemon", .context = &far, .measure = view_from_afar},
        {.name = "a noise sample for each pixel", .context = &far, .measure = sample_the_noise}};
    bench_race(bench, work, contenders, 2, 15, 1);
    bench_target(bench, work, "times the noise's cost", contenders[0].median / contenders[1].median,
                 AT_MOST, 2);
    traveller_stop(&far.traveller);
}

BENCH_SUITE(worlds) {
    struct worldgen_params worldgen = worldgen_params_from_text(SEED);
    struct generator generator;
    generator_init(&generator, &worldgen);
    zoom_right_out(bench, &generator);
    cross_the_ocean(bench, &generator);
    travel(bench);
}
