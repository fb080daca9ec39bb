/* Composing a frame from chunks, beside the fastest ways of just copying one. */
#include "bench/harness.h"

#include "bench/bake_scene.h"
#include "engine/raster/compose.h"

#include <math.h>
#include <stdlib.h>

enum { FRAMES = 32, ROUNDS = 41, MOST_CHUNKS = 64 };

struct frames {
    struct composer *composer;
    const uint32_t *chunks[MOST_CHUNKS];
    struct image source, target;
    double zoom;
};

/* The camera walks, as one would, so that frames start at every alignment. */
static void compose_frames(void *context) {
    struct frames *frames = context;
    for (int i = 0; i < FRAMES; i++) {
        struct composition composition = {viewport_around((isobake_point){1000 + 3 * i, 1000 + i},
                                                          frames->zoom, frames->target.w,
                                                          frames->target.h),
                                          .smooth = true, .chunks = frames->chunks};
        composition.range = compose_range(&composition.viewport, true);
        compose(frames->composer, &composition, &frames->target, 0, 0);
    }
}

static size_t pixel_count(const struct frames *frames) {
    return (size_t)frames->target.w * (size_t)frames->target.h;
}

static void copy_frames(void *context) {
    struct frames *frames = context;
    for (int i = 0; i < FRAMES; i++) {
        memcpy(frames->target.pixels, frames->source.pixels,
               pixel_count(frames) * sizeof(uint32_t));
        __asm__ volatile("" ::: "memory"); /* or the repeats would be optimised away */
    }
}

static void stream_frames(void *context) {
    struct frames *frames = context;
    const struct kernels *kernels = kernels_select();
    for (int i = 0; i < FRAMES; i++) {
        kernels->stream(frames->target.pixels, frames->source.pixels, pixel_count(frames));
        kernels->stream_fence();
    }
}

static struct image written_image(int32_t w, int32_t h) {
    size_t bytes = (size_t)ceil_div((int64_t)w * h * 4, CHUNK_BYTES) * CHUNK_BYTES;
    struct image image = {aligned_alloc(CHUNK_ALIGNMENT, bytes), w, h, (size_t)w};
    assert_non_null(image.pixels);
    memset(image.pixels, 0xff, bytes);
    return image;
}

static void race_size(struct bench *bench, const char *work, int32_t w, int32_t h) {
    struct frames frames = {composer_create(), {0}, written_image(w, h), written_image(w, h), 1};
    for (size_t i = 0; i < MOST_CHUNKS; i++)
        frames.chunks[i] = memset(chunk_buffer(i), 0xff, CHUNK_BYTES);
    struct frames zoomed = frames;
    zoomed.zoom = 0.75;
    struct contender contenders[] = {
        {"isobake", &frames, .run = compose_frames},
        {"memcpy", &frames, .run = copy_frames},
        {"streaming stores", &frames, .run = stream_frames},
        {"isobake, smooth at zoom 0.75", &zoomed, .run = compose_frames}};
    bench_race(bench, work, contenders, 4, ROUNDS, FRAMES);
    bench_target(bench, work, "times the fastest plain copy",
                 contenders[0].median / fmin(contenders[1].median, contenders[2].median), AT_MOST,
                 1.3);
    image_finish(&frames.source);
    image_finish(&frames.target);
    composer_destroy(frames.composer);
}

BENCH_SUITE(compose) {
    race_size(bench, "390x844", 390, 844);
    race_size(bench, "1920x1080", 1920, 1080);
}
