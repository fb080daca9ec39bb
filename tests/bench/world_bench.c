/* Generated maps: memory on a long journey, what verdicts save at sea, and the widest view. */
#include "bench/harness.h"

#include "engine/map/biome.h"
#include "engine/worldgen/span.h"
#include "support/daemon.h"
#include "support/worlds.h"

#define SEED "7"

enum { VIEW_W = 1920, VIEW_H = 1080, HELD = 64 };

/* A daemon, and a client of it that names the stamps of its last frame. */
struct flier {
    struct daemon daemon;
    struct peer peer;
    int64_t held[HELD];
    size_t held_count;
    isobake_tile start;
};

static void take_off(struct flier *flier, const char *option) {
    daemon_start(&flier->daemon,
                 ARGUMENTS("--generate", SEED, "--cache-mb=32", "--workers=2", option));
    peer_connect(&flier->peer, flier->daemon.url);
}

static void land(struct flier *flier) {
    peer_finish(&flier->peer);
    daemon_stop(&flier->daemon);
}

/* Returns how many chunks the view has. */
static size_t animation(struct flier *flier, double x, double y, double zoom) {
    struct wire_writer *request = peer_begin(
        &flier->peer,
        "{'op': 'frame', 'map': 'world', 'camera': {'x': %.17g, 'y': %.17g, 'zoom': %.17g},"
        " 'viewport': {'w': %d, 'h': %d}, 'wait_ms': 30000}",
        x, y, zoom, VIEW_W, VIEW_H);
    wire_open_array(request, "have");
    for (size_t i = 0; i < flier->held_count; i++)
        wire_put_int(request, NULL, flier->held[i]);
    wire_close(request);
    const wire_value *reply = assert_succeeded(peer_send(&flier->peer));
    struct wire_list chunks = field_list(reply, "chunks");
    assert_true(field_bool(reply, "complete") && chunks.count <= HELD);
    for (flier->held_count = 0; flier->held_count < chunks.count; flier->held_count++)
        flier->held[flier->held_count] = field_int(&chunks.items[flier->held_count], "stamp");
    return chunks.count;
}

/* Steps of 20 tiles leave no gap between one view and the next. */
static void travel(struct bench *bench) {
    const char *work = "60,000 tiles of travel, 32 MiB cache";
    int length = bench_is_quick(bench) ? 600 : 60000;
    struct flier flier = {0};
    double early = 0;
    take_off(&flier, NULL);
    for (int x = 0; x <= length; x += 20) {
        animation(&flier, x, 0, 1);
        if (x == length / 3)
            early = process_mib(flier.daemon.pid, "VmHWM");
    }
    double peak = process_mib(flier.daemon.pid, "VmHWM");
    bench_figure(bench, work, "blocks dropped", (double)peer_stat(&flier.peer, "dropped_blocks"),
                 "blocks");
    bench_target(bench, work, "peak MiB", peak, AT_MOST, 128);
    bench_target(bench, work, "times the peak after a third of the way", peak / early, AT_MOST,
                 1.1);
    land(&flier);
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

/* A map that is put anew has no survey left, and the flight is far longer than the cache. */
static void forget_the_map(void *context) {
    struct flier *flier = context;
    peer_call(&flier->peer, "{'op': 'put_map', 'map': 'world', 'generate': {'seed': " SEED "}}");
    flier->held_count = 0;
}

static double fly(void *context) {
    struct flier *flier = context;
    double before = process_cpu_seconds(flier->daemon.pid);
    for (int frame = 0; frame < FLIGHT_FRAMES; frame++)
        animation(flier, flier->start.x + (double)frame * FLIGHT_TILES / FLIGHT_FRAMES,
                  flier->start.y, 1);
    return process_cpu_seconds(flier->daemon.pid) - before;
}

static void cross_the_ocean(struct bench *bench, const struct generator *generator) {
    const char *work = "the daemon's time for a frame over open ocean, at 2 tiles a frame";
    struct flier with = {.start = find_open_ocean(generator)}, without = with;
    take_off(&with, NULL);
    take_off(&without, "--no-verdicts");
    struct contender contenders[] = {
        {.name = "with verdicts", .context = &with, .prepare = forget_the_map, .measure = fly},
        {.name = "without", .context = &without, .prepare = forget_the_map, .measure = fly}};
    bench_race(bench, work, contenders, 2, 7, FLIGHT_FRAMES);
    bench_target(bench, work, "times cheaper with verdicts",
                 contenders[1].median / contenders[0].median, AT_LEAST, 10);
    land(&with);
    land(&without);
}

struct survey {
    struct flier flier;
    struct generator generator;
    int views;
    size_t chunks;
};

/* Each round looks somewhere new, from the corner of a chunk, so all have as many chunks. */
static double view_from_afar(void *context) {
    struct survey *survey = context;
    double before = process_cpu_seconds(survey->flier.daemon.pid);
    survey->chunks = animation(&survey->flier, 4096.0 * survey->views++, 0, MIN_ZOOM);
    return process_cpu_seconds(survey->flier.daemon.pid) - before;
}

/* Only the land's fractal, with only the octaves that this level keeps, on the fastest kernel. */
static double sample_the_noise(void *context) {
    const struct survey *survey = context;
    uint64_t x[CHUNK_SIZE], y[CHUNK_SIZE];
    int32_t values[CHUNK_SIZE];
    for (uint64_t i = 0; i < CHUNK_SIZE; i++)
        x[i] = y[i] = i * survey->generator.step;
    double before = process_cpu_seconds(0);
    for (size_t row = 0; row < survey->chunks * CHUNK_SIZE; row++)
        survey->generator.kernel(&survey->generator.land, x, y, values, CHUNK_SIZE);
    return process_cpu_seconds(0) - before;
}

static void zoom_right_out(struct bench *bench, const struct generator *generator) {
    const char *work = "processor time for a cold 1920x1080 view at zoom 1/64";
    struct survey survey = {.generator = *generator};
    generator_coarsen(&survey.generator, 2 * span_pitch(MAX_LEVEL));
    take_off(&survey.flier, NULL);
    view_from_afar(&survey);
    struct contender contenders[] = {
        {.name = "the daemon", .context = &survey, .measure = view_from_afar},
        {.name = "a noise sample for each pixel", .context = &survey, .measure = sample_the_noise}};
    bench_race(bench, work, contenders, 2, 15, 1);
    bench_target(bench, work, "times the noise's cost", contenders[0].median / contenders[1].median,
                 AT_MOST, 2);
    land(&survey.flier);
}

BENCH_SUITE(worlds) {
    struct worldgen_params worldgen = recipe_of(SEED);
    struct generator generator;
    generator_init(&generator, &worldgen);
    zoom_right_out(bench, &generator);
    cross_the_ocean(bench, &generator);
    travel(bench);
}
