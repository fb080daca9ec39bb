/* `isobake render` beside Tiled's rasterizer, from a map file to a PNG file. */
#include "bench/harness.h"

#include "support/daemon.h"
#include "support/map_files.h"
#include "support/pictures.h"

#include <stdlib.h>
#include <sys/stat.h>

/* A child of this large process would inherit its peak memory, so a small one does the measuring.
 */
#define MEASURED(report, ...)                                                                      \
    ARGUMENTS("time", "-f", "%M", "-o", report, "env", "QT_QPA_PLATFORM=offscreen", __VA_ARGS__)

enum { QT_ROUNDING = 3 };

struct renderer {
    const char *const *words;
    const char *picture, *report;
};

static void render(void *context) {
    struct outcome outcome;
    program_run(&outcome, ((const struct renderer *)context)->words);
    if (outcome.status)
        fail_msg("a renderer failed: %s", outcome.err);
}

static double peak_mib(const struct renderer *renderer) {
    char *report = file_contents(renderer->report, NULL);
    double kib = strtod(report, NULL);
    free(report);
    return kib / 1024;
}

static double file_mib(const struct renderer *renderer) {
    struct stat status;
    assert_int_equal(stat(renderer->picture, &status), 0);
    return (double)status.st_size / (1 << 20);
}

static void assert_alike(const struct renderer *ours, const struct renderer *theirs) {
    struct image a = picture_of_file(ours->picture), b = picture_of_file(theirs->picture);
    assert_true(a.w == b.w && a.h == b.h);
    const uint8_t *left = (const uint8_t *)a.pixels, *right = (const uint8_t *)b.pixels;
    for (size_t i = 0; i < (size_t)a.w * (size_t)a.h * 4; i++)
        if (abs(left[i] - right[i]) > QT_ROUNDING)
            fail_msg("the pictures differ at pixel %zu", i / 4);
    image_finish(&a);
    image_finish(&b);
}

static void race(struct bench *bench, int32_t w, int32_t h, int layers) {
    const char *map = scratch_path("render.tmx");
    write_textured_map(map, (struct textured_map){w, h, layers, {.encoding = CELLS_ZLIB}});
    struct renderer ours = {NULL, scratch_path("isobake.png"), scratch_path("isobake.kib")};
    struct renderer theirs = {NULL, scratch_path("tiled.png"), scratch_path("tiled.kib")};
    ours.words =
        MEASURED(ours.report, ISOBAKE_PROGRAM, "render", map, "--canvas=tiled", "-o", ours.picture);
    struct renderer single = {NULL, scratch_path("single.png"), scratch_path("single.kib")};
    single.words = MEASURED(single.report, ISOBAKE_PROGRAM, "render", map, "--canvas=tiled",
                            "--workers=1", "-o", single.picture);
    theirs.words = MEASURED(theirs.report, "tmxrasterizer", "--no-smoothing", map, theirs.picture);

    char work[64];
    snprintf(work, sizeof work, "%dx%d to PNG, %d layer%s", w, h, layers, layers > 1 ? "s" : "");
    struct contender contenders[] = {
        {.name = "isobake, on all cores", .context = &ours, .run = render},
        {.name = "tmxrasterizer", .context = &theirs, .run = render},
        {.name = "isobake, on one thread", .context = &single, .run = render}};
    bench_race(bench, work, contenders, 3, 3, 1);
    assert_alike(&single, &theirs);
    assert_alike(&ours, &theirs);
    bench_figure(bench, work, "isobake's peak memory", peak_mib(&ours), "MiB");
    bench_figure(bench, work, "tmxrasterizer's peak memory", peak_mib(&theirs), "MiB");
    bench_target(bench, work, "times as fast as tmxrasterizer",
                 contenders[1].median / contenders[0].median, AT_LEAST, 4);
    bench_figure(bench, work, "on one thread", contenders[1].median / contenders[2].median,
                 "times as fast");
    bench_target(bench, work, "times its memory", peak_mib(&ours) / peak_mib(&theirs), AT_MOST,
                 0.2);
    bench_target(bench, work, "times its file's size", file_mib(&ours) / file_mib(&theirs), AT_MOST,
                 2);
}

BENCH_SUITE(render_command) {
    struct outcome outcome;
    program_run(&outcome, ARGUMENTS("sh", "-c", "command -v tmxrasterizer && env time true"));
    if (outcome.status) {
        bench_skip(bench, "map to PNG", "it needs tmxrasterizer and GNU time");
    } else if (bench_is_quick(bench)) {
        race(bench, 48, 32, 3);
    } else {
        race(bench, 256, 100, 1);
        race(bench, 256, 256, 3);
    }
}
