#include "bench/bake_scene.h"
#include "bench/harness.h"

#include <cairo.h>
#include <string.h>

struct cairo {
    const struct bake_scene *scene;
    cairo_t *targets[COLD_BUFFERS];
    cairo_surface_t *images[];
};

static cairo_surface_t *surface_of(const struct image *image) {
    return cairo_image_surface_create_for_data((unsigned char *)image->pixels, CAIRO_FORMAT_ARGB32,
                                               image->w, image->h, (int)image->stride * 4);
}

static void *open_cairo(const struct bake_scene *scene) {
    struct cairo *self = test_calloc(1, sizeof *self + scene->image_count * sizeof(void *));
    self->scene = scene;
    for (size_t i = 0; i < COLD_BUFFERS; i++) {
        cairo_surface_t *surface =
            surface_of(&(struct image){chunk_buffer(i), scene->w, scene->h, (size_t)scene->w});
        self->targets[i] = cairo_create(surface);
        cairo_surface_destroy(surface);
    }
    for (size_t i = 0; i < scene->image_count; i++)
        self->images[i] = surface_of(&scene->images[i]->image);
    return self;
}

static double draw(void *context, size_t first, size_t end, size_t buffers) {
    const struct cairo *self = context;
    double start = bench_seconds();
    for (size_t i = first; i < end; i++) {
        const struct scene_chunk *chunk = &self->scene->chunks[i];
        cairo_t *target = self->targets[i % buffers];
        if (chunk->has_gaps)
            memset(chunk_buffer(i % buffers), 0, scene_bytes(self->scene));
        for (size_t b = 0; b < chunk->blit_count; b++) {
            const struct blit *blit = &chunk->blits[b];
            cairo_set_source_surface(target, self->images[blit->image], blit->x, blit->y);
            cairo_paint(target);
        }
    }
    return bench_seconds() - start;
}

static void close_cairo(void *context) {
    struct cairo *self = context;
    for (size_t i = 0; i < COLD_BUFFERS; i++)
        cairo_destroy(self->targets[i]);
    for (size_t i = 0; i < self->scene->image_count; i++)
        cairo_surface_destroy(self->images[i]);
    test_free(self);
}

const struct library cairo_library = {
    .name = "cairo", .open = open_cairo, .draw = draw, .close = close_cairo};
