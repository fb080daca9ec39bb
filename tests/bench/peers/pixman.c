/* The order of the colour channels makes no difference to blending, so no peer converts them. */
#include "bench/bake_scene.h"
#include "bench/harness.h"

#include <pixman.h>
#include <string.h>

struct pixman {
    const struct bake_scene *scene;
    pixman_image_t *targets[COLD_BUFFERS];
    pixman_image_t *images[];
};

static void *open_pixman(const struct bake_scene *scene) {
    struct pixman *self = test_calloc(1, sizeof *self + scene->image_count * sizeof(void *));
    self->scene = scene;
    for (size_t i = 0; i < COLD_BUFFERS; i++)
        self->targets[i] = pixman_image_create_bits(PIXMAN_a8r8g8b8, scene->w, scene->h,
                                                    chunk_buffer(i), scene->w * 4);
    for (size_t i = 0; i < scene->image_count; i++) {
        const struct image *image = &scene->images[i]->image;
        self->images[i] = pixman_image_create_bits(PIXMAN_a8r8g8b8, image->w, image->h,
                                                   image->pixels, (int)image->stride * 4);
    }
    return self;
}

static double draw(void *context, size_t first, size_t end, size_t buffers) {
    const struct pixman *self = context;
    double start = bench_seconds();
    for (size_t i = first; i < end; i++) {
        const struct scene_chunk *chunk = &self->scene->chunks[i];
        if (chunk->has_gaps)
            memset(chunk_buffer(i % buffers), 0, scene_bytes(self->scene));
        for (size_t b = 0; b < chunk->blit_count; b++) {
            const struct blit *blit = &chunk->blits[b];
            const struct image *image = &self->scene->images[blit->image]->image;
            pixman_image_composite32(PIXMAN_OP_OVER, self->images[blit->image], NULL,
                                     self->targets[i % buffers], 0, 0, 0, 0, blit->x, blit->y,
                                     image->w, image->h);
        }
    }
    return bench_seconds() - start;
}

static void close_pixman(void *context) {
    struct pixman *self = context;
    for (size_t i = 0; i < COLD_BUFFERS; i++)
        pixman_image_unref(self->targets[i]);
    for (size_t i = 0; i < self->scene->image_count; i++)
        pixman_image_unref(self->images[i]);
    test_free(self);
}

const struct library pixman_library = {
    .name = "pixman", .open = open_pixman, .draw = draw, .close = close_pixman};
