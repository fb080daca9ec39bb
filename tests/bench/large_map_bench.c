/* A very large Tiled map beside a small one: the daemon's memory, and the cost of a frame. */
#include "bench/harness.h"

#include "support/daemon.h"
#include "support/map_files.h"
#include "support/peer.h"

#include <unistd.h>

enum { FRAMES = 100, MARGIN = 30 };

struct served {
    int32_t w, h;
    struct daemon daemon;
    struct peer peer;
    struct random random;
};

/* Without a cache, since much of the small map would fit one and its frames would bake less. */
static void serve(struct served *served, struct map_syntax syntax) {
    const char *path = scratch_path("ground.map");
    write_textured_map(path, (struct textured_map){served->w, served->h, 1, syntax});
    daemon_start(&served->daemon, ARGUMENTS(path, "--cache-mb=0"));
    peer_connect(&served->peer, served->daemon.url);
    unlink(path);
}

static void stop(struct served *served) {
    peer_finish(&served->peer);
    daemon_stop(&served->daemon);
}

/* The cameras jump all over the map, but keep the view inside it, so both maps fill every frame. */
static void ask_for_frames(void *context) {
    struct served *served = context;
    for (int i = 0; i < FRAMES; i++)
        peer_call(&served->peer, "{'op':'frame','map':'ground','camera':{'x':%d,'y':%d}}",
                  random_int(&served->random, MARGIN, served->w - MARGIN),
                  random_int(&served->random, MARGIN, served->h - MARGIN));
}

BENCH_SUITE(large_map) {
    static const struct {
        const char *name;
        struct map_syntax syntax;
    } forms[] = {{"peak MiB, from JSON with base64", {true, CELLS_BASE64}},
                 {"peak MiB, from TMX with CSV", {false, CELLS_CSV}},
                 {"peak MiB, from TMX with zlib", {false, CELLS_ZLIB}}};
    int32_t side = bench_is_quick(bench) ? 256 : 4096;
    struct served large = {.w = side, .h = side}, small = {.w = 120, .h = 90};
    char work[64];
    snprintf(work, sizeof work, "a map of %dx%d", side, side);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (i)
            stop(&large);
        serve(&large, forms[i].syntax);
        bench_target(bench, work, forms[i].name, process_mib(large.daemon.pid, "VmHWM"), AT_MOST,
                     200);
    }
    serve(&small, forms[0].syntax);
    struct contender contenders[] = {
        {.name = "a cold frame", .context = &large, .run = ask_for_frames},
        {.name = "the same on 120x90", .context = &small, .run = ask_for_frames}};
    bench_race(bench, work, contenders, 2, 9, FRAMES);
    bench_figure(bench, work, "resident, without a cache", process_mib(large.daemon.pid, "VmRSS"),
                 "MiB");
    bench_target(bench, work, "times a frame's cost on 120x90",
                 contenders[0].median / contenders[1].median, AT_MOST, 1.2);
    stop(&large);
    stop(&small);
}
