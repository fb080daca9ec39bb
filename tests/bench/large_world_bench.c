/* A large map seen from afar: how soon it shows, and what its edits cost. */
#include "bench/harness.h"

#include "support/daemon.h"
#include "support/map_files.h"
#include "support/peer.h"

#include <unistd.h>

enum { WIDTH = 512, HEIGHT = 500, MAX_HELD = 256 };

#define VIEW                                                                                       \
    "'op': 'frame', 'map': '%s', 'camera': {'x': %d, 'y': %d, 'zoom': %g}, "                       \
    "'viewport': {'w': 1920, 'h': 1080}"

/* A client that keeps the stamps of the last pictures that it got. */
struct viewer {
    struct peer peer;
    const char *map, *format;
    double zoom;
    int64_t held[MAX_HELD];
    size_t taken;
    struct random random;
    int edits; /* tiles in a round */
};

struct sight {
    size_t blank, fresh;
    bool complete;
};

static int centre(const struct viewer *viewer) {
    return strcmp(viewer->map, "vast") ? WIDTH / 2 : 1024;
}

static struct sight look(struct viewer *viewer, const char *fields) {
    struct wire_writer *request =
        peer_begin(&viewer->peer, "{" VIEW ", 'format': '%s', %s}", viewer->map, centre(viewer),
                   centre(viewer), viewer->zoom, viewer->format ? viewer->format : "rgba", fields);
    wire_open_array(request, "have");
    for (size_t i = 0; i < viewer->taken && i < MAX_HELD; i++)
        wire_put_int(request, NULL, viewer->held[i]);
    wire_close(request);
    const wire_value *reply = assert_succeeded(peer_send(&viewer->peer));
    struct wire_list chunks = field_list(reply, "chunks");
    struct sight sight = {.complete = field_bool(reply, "complete")};
    for (const wire_value *chunk = chunks.items; chunks.count--; chunk++) {
        sight.blank += wire_find(chunk, "pending") && !wire_find(chunk, "fallback");
        if (wire_find(chunk, "pixels")) {
            viewer->held[viewer->taken++ % MAX_HELD] = field_int(chunk, "stamp");
            sight.fresh++;
        }
    }
    return sight;
}

static void scatter(struct viewer *viewer) {
    struct wire_writer *request =
        peer_begin(&viewer->peer, "{'op': 'set_tiles', 'map': '%s'}", viewer->map);
    wire_open_array(request, "tiles");
    for (int i = 0; i < viewer->edits; i++) {
        wire_open_array(request, NULL);
        wire_put_int(request, NULL, random_int(&viewer->random, 20, WIDTH - 20));
        wire_put_int(request, NULL, random_int(&viewer->random, 20, HEIGHT - 20));
        wire_put_int(request, NULL, random_int(&viewer->random, 1, 8));
        wire_close(request);
    }
    wire_close(request);
    assert_succeeded(peer_send(&viewer->peer));
}

static void edit_and_look(void *viewer) {
    scatter(viewer);
    assert_true(look(viewer, "'wait_ms': 50000").complete);
}

static void start(struct daemon *daemon, struct viewer *viewer) {
    daemon_start(daemon, ARGUMENTS("--workers", "2", "--maps", scratch_folder()));
    peer_connect(&viewer->peer, daemon->url);
    peer_call(&viewer->peer, "{'op': 'load_map', 'map': '%s', 'file': '%s.tmx'}", viewer->map,
              viewer->map);
}

static void stop(struct daemon *daemon, struct viewer *viewer) {
    peer_finish(&viewer->peer);
    daemon_stop(daemon);
}

/* The client never waits, and ten tiles change before each of its frames. */
static void watch_busy_map(struct bench *bench) {
    enum { FRAMES = 120, LAST = 30 };
    const char *work = "zoom 1/16, ten edits a frame";
    struct daemon daemon;
    struct viewer viewer = {.map = "large", .zoom = 1.0 / 16, .edits = 10};
    start(&daemon, &viewer);
    double began = bench_seconds(), whole_after = 1e9;
    int following = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        scatter(&viewer);
        struct sight sight = look(&viewer, "'wait_ms': 0, 'stand_ins': 'at_deadline'");
        double now = bench_seconds() - began, next = (frame + 1) / 60.0;
        whole_after = sight.blank ? 1e9 : now < whole_after ? now : whole_after;
        following += frame >= FRAMES - LAST && sight.fresh;
        usleep(next > now ? (useconds_t)((next - now) * 1e6) : 0);
    }
    bench_target(bench, work, "ms until every chunk shows", whole_after * 1e3, AT_MOST, 1000);
    bench_target(bench, work, "% of later frames with new pixels", 100.0 * following / LAST,
                 AT_LEAST, 90);
    stop(&daemon, &viewer);
}

static void catch_up(void *viewer) {
    look(viewer, "'wait_ms': 50000");
}

/* Has the raw picture patched for another format's sake, which leaves only the encoding to do. */
static void patch_beforehand(void *context) {
    struct viewer *viewer = context;
    catch_up(viewer);
    scatter(viewer);
    peer_call(&viewer->peer, "{" VIEW ", 'wait_ms': 50000}", viewer->map, centre(viewer),
              centre(viewer), viewer->zoom);
}

static void race_edits(struct bench *bench) {
    enum { ONE, TEN, LZ4, LZ4_ENCODING, PNG, PNG_ENCODING, WORLD, COUNT };
    static struct viewer viewers[COUNT];
    static const char *const names[] = {"one tile",      "ten tiles",   "one, as lz4",
                                        "only that lz4", "one, as png", "only that png",
                                        "one, generated"};
    const char *work = "an edit and its frame at zoom 1/16";
    struct contender contenders[COUNT];
    struct daemon daemon;
    for (int i = 0; i < COUNT; i++) {
        bool only_encodes = i == LZ4_ENCODING || i == PNG_ENCODING;
        viewers[i] = (struct viewer){.map = i == WORLD ? "world" : "large",
                                     .format = i < LZ4 || i == WORLD ? NULL
                                               : i < PNG             ? "lz4"
                                                                     : "png",
                                     .zoom = 1.0 / 16,
                                     .random = {(uint64_t)i},
                                     .edits = i == TEN ? 10 : 1};
        contenders[i] =
            (struct contender){names[i], &viewers[i], only_encodes ? patch_beforehand : catch_up,
                               .run = only_encodes ? catch_up : edit_and_look};
        if (i == ONE)
            start(&daemon, &viewers[i]);
        else
            peer_connect(&viewers[i].peer, daemon.url);
    }
    peer_call(&viewers[WORLD].peer, "{'op': 'put_map', 'map': 'world', 'generate': {'seed': 1}}");
    bench_race(bench, work, contenders, COUNT, 21, 1);

    double one = contenders[ONE].median;
    bench_target(bench, work, "ten tiles, in ones", contenders[TEN].median / one, AT_MOST, 12);
    for (int i = LZ4; i <= PNG; i += 2)
        bench_target(bench, work, i == LZ4 ? "lz4, of a patch and an encoding" : "png, of the same",
                     contenders[i].median / (one + contenders[i + 1].median), AT_MOST, 1.25);
    bench_target(bench, work, "generated, in stored ones", contenders[WORLD].median / one, AT_MOST,
                 4);
    for (int i = ONE + 1; i < COUNT; i++)
        peer_finish(&viewers[i].peer);
    stop(&daemon, &viewers[ONE]);
}

struct cold_view {
    const char *map, *fields;
    double zoom;
};

/* The processor time of a new daemon, until the first reply that leaves no chunk blank. */
static double open_cold(void *context) {
    const struct cold_view *view = context;
    struct daemon daemon;
    struct viewer viewer = {.map = view->map, .zoom = view->zoom};
    start(&daemon, &viewer);
    double before = process_cpu_seconds(daemon.pid);
    assert_int_equal(look(&viewer, view->fields).blank, 0);
    double seconds = process_cpu_seconds(daemon.pid) - before;
    stop(&daemon, &viewer);
    return seconds;
}

static void race_cold_views(struct bench *bench, const char *work, const char *map, double zoom) {
    struct cold_view views[] = {{map, "'wait_ms': 50000", 1},
                                {map, "'wait_ms': 50000, 'stand_ins': 'at_once'", zoom},
                                {map, "'wait_ms': 50000", zoom}};
    struct contender contenders[] = {{"zoom 1", &views[0], .measure = open_cold},
                                     {"first picture", &views[1], .measure = open_cold},
                                     {"exact picture", &views[2], .measure = open_cold}};
    bench_race(bench, work, contenders, 3, 3, 1);
    bench_target(bench, work, "first picture, in views at zoom 1",
                 contenders[1].median / contenders[0].median, AT_MOST, 10);
}

/* The same 25,000 objects are in view on both maps. One has three times as many far away. */
static void write_objects(const char *name, int far_count) {
    struct random random = {1};
    FILE *file = fopen(scratch_path(name), "w");
    assert_non_null(file);
    fputs("<map orientation='isometric' width='512' height='500' tilewidth='64' tileheight='32'>"
          "<tileset firstgid='1' tilewidth='64' tileheight='32'><image source='ground.png'/>"
          "</tileset><objectgroup name='things'>",
          file);
    for (int i = 0; i < 25000 + far_count; i++) {
        int x = random_int(&random, 0, WIDTH * 32) + (i < 25000 ? 0 : 100000);
        fprintf(file, "<object id='%d' gid='1' x='%d' y='%d' width='64' height='32'/>", i + 1, x,
                random_int(&random, 0, HEIGHT * 32));
    }
    fputs("</objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
}

static void race_objects(struct bench *bench) {
    const char *work = "CPU of a cold view of objects at 1/16";
    write_objects("few.tmx", 0);
    write_objects("many.tmx", 75000);
    struct cold_view views[] = {{"few", "'wait_ms': 50000", 1.0 / 16},
                                {"many", "'wait_ms': 50000", 1.0 / 16}};
    struct contender contenders[] = {
        {"25,000, all in view", &views[0], .measure = open_cold},
        {"100,000, a quarter in view", &views[1], .measure = open_cold}};
    bench_race(bench, work, contenders, 2, 3, 1);
    bench_target(bench, work, "times as long with those out of view",
                 contenders[1].median / contenders[0].median, AT_MOST, 1.25);
}

BENCH_SUITE(large_world) {
    struct map_syntax syntax = {.encoding = CELLS_ZLIB};
    int side = bench_is_quick(bench) ? 1100 : 2048;
    write_textured_map(scratch_path("large.tmx"), (struct textured_map){WIDTH, HEIGHT, 3, syntax});
    write_textured_map(scratch_path("vast.tmx"), (struct textured_map){side, side, 3, syntax});
    watch_busy_map(bench);
    race_edits(bench);
    race_cold_views(bench, "CPU of a cold view at 1/16", "large", 1.0 / 16);
    race_cold_views(bench, "CPU of a cold view at 1/64", "vast", 1.0 / 64);
    race_objects(bench);
}
