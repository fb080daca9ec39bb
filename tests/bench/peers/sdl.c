/* SDL2's software blitter in its fastest form: run-length encoded surfaces. */
#include "bench/bake_scene.h"
#include "bench/harness.h"

#include <SDL_surface.h>
#include <string.h>

struct sdl {
    const struct bake_scene *scene;
    SDL_Surface *target;
    SDL_Surface *images[];
};

static uint32_t straight(uint32_t pixel) {
    uint32_t alpha = pixel >> 24, result = alpha << 24;
    for (int shift = 0; alpha && shift < 24; shift += 8)
        result |= ((pixel >> shift & 0xff) * 255 + alpha / 2) / alpha << shift;
    return result;
}

static SDL_Surface *surface_of(const struct image *image) {
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, image->w, image->h, 32, SDL_PIXELFORMAT_ARGB8888);
    assert_non_null(surface);
    struct image copy = {surface->pixels, image->w, image->h, (size_t)surface->pitch / 4};
    for (int32_t y = 0; y < image->h; y++)
        for (int32_t x = 0; x < image->w; x++)
            image_row(&copy, y)[x] = straight(image_row(image, y)[x]);
    SDL_SetSurfaceBlendMode(surface, SDL_BLENDMODE_BLEND);
    SDL_SetSurfaceRLE(surface, 1);
    return surface;
}

static void *open_sdl(const struct bake_scene *scene) {
    struct sdl *self = test_calloc(1, sizeof *self + scene->image_count * sizeof(void *));
    self->scene = scene;
    self->target = SDL_CreateRGBSurfaceWithFormatFrom(chunk_buffer(0), scene->w, scene->h, 32,
                                                      scene->w * 4, SDL_PIXELFORMAT_ARGB8888);
    for (size_t i = 0; i < scene->image_count; i++)
        self->images[i] = surface_of(&scene->images[i]->image);
    return self;
}

static double draw(void *context, size_t first, size_t end, size_t buffers) {
    const struct sdl *self = context;
    double start = bench_seconds();
    for (size_t i = first; i < end; i++) {
        const struct scene_chunk *chunk = &self->scene->chunks[i];
        /* SDL encodes an image again for each new target, so one target moves over the buffers. */
        self->target->pixels = chunk_buffer(i % buffers);
        if (chunk->has_gaps)
            memset(chunk_buffer(i % buffers), 0, scene_bytes(self->scene));
        for (size_t b = 0; b < chunk->blit_count; b++)
            SDL_BlitSurface(self->images[chunk->blits[b].image], NULL, self->target,
                            (&(SDL_Rect){chunk->blits[b].x, chunk->blits[b].y, 0, 0}));
    }
    return bench_seconds() - start;
}

static void close_sdl(void *context) {
    struct sdl *self = context;
    for (size_t i = 0; i < self->scene->image_count; i++)
        SDL_FreeSurface(self->images[i]);
    SDL_FreeSurface(self->target);
    test_free(self);
}

const struct library sdl_library = {.name = "SDL2",
                                    .ignored_bits =
                                        0xff000000, /* this blitter makes all ink opaque */
                                    .open = open_sdl,
                                    .draw = draw,
                                    .close = close_sdl};
