#include "engine/map/tile_art.h"

#include <stdlib.h>

struct tile_painting {
    struct tileset *set;
    const struct tile *tile;
    struct object_transform box; /* as in Tiled, every frame fills that of the animated tile */
    size_t pixels, bytes;
    struct fault *fault;
};

static bool is_stretched(const struct tile_painting *job, const struct tile *shown) {
    return job->box.w != shown->image.w || job->box.h != shown->image.h;
}

/* Small files can ask for much art, by scaling tiles up or by showing one image many times. */
static bool charge(struct tile_painting *job, struct box bounds) {
    job->pixels += budget_pixels(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0);
    return job->set->art_pixels + job->pixels <= TILESET_MAX_ART_PIXELS ||
           FAIL(job->fault, ISOBAKE_TOO_LARGE,
                "the tiles in use and their frames cover more than %d pixels",
                TILESET_MAX_ART_PIXELS);
}

static bool paint_frame(struct tile_painting *job, const struct tile *shown, struct art **art) {
    struct image_fit fit = tile_fit(shown, &job->box);
    struct image source;
    struct box bounds;
    if (!image_fit_bounds(&fit, &job->box, &bounds, job->fault) || !charge(job, bounds) ||
        !tile_read_image(job->set, shown, &source, job->fault))
        return false;
    *art = job->box.cell >> CELL_FLIP_SHIFT || is_stretched(job, shown)
               ? image_fit_paint(&fit, &job->box, &source, bounds)
               : art_create(&source, shown->offset_x, shown->offset_y - source.h);
    job->bytes += *art ? (*art)->bytes : 0;
    return *art || fail_no_memory(job->fault);
}

/* An animation may show one tile many times, which then share their art. */
static struct art *earlier_art(const struct tile *tile, struct art *const *frames, uint32_t frame) {
    for (uint32_t i = 0; i < frame; i++)
        if (tile->frame_ids[i] == tile->frame_ids[frame])
            return art_ref(frames[i]);
    return NULL;
}

static struct tile_animation *paint_frames(struct tile_painting *job) {
    uint32_t count = tile_frame_count(job->tile), made = 0;
    struct art **frames = calloc(count, sizeof(struct art *));
    bool ok = frames || fail_no_memory(job->fault);
    for (; ok && made < count; made++) {
        frames[made] = earlier_art(job->tile, frames, made);
        ok = frames[made] || paint_frame(job, tile_frame(job->set, job->tile, made), &frames[made]);
    }
    struct tile_animation *animation =
        ok ? tile_animation_create(job->set->grid, frames, job->tile->clock, NULL) : NULL;
    if (ok && !animation)
        fail_no_memory(job->fault);
    for (uint32_t i = 0; i < made; i++)
        art_unref(frames[i]);
    free(frames);
    return tile_animation_share(animation, job->set->shared);
}

/* On a grid of odd height, every other row stands between two pixels. Tiled samples it there, which
 * is the same as rounding its place unless the image is upside down or stretched. */
static bool differs_between_rows(const struct tile_painting *job) {
    bool differs = job->box.cell & CELL_FLIP_Y;
    for (uint32_t i = 0; i < tile_frame_count(job->tile); i++)
        differs |= is_stretched(job, tile_frame(job->set, job->tile, i));
    return differs && job->set->grid.tile_h % 2;
}

struct tile_animation *tile_art_create(struct tileset *set, uint32_t cell, struct fault *fault) {
    const struct tile *tile = tileset_find(set, cell);
    struct tile_painting job = {set, tile, tile_transform(tile, cell), .fault = fault};
    struct tile_animation *animation = paint_frames(&job);
    if (!animation)
        return NULL;
    if (differs_between_rows(&job)) {
        job.box.y = -0.5;
        animation->between_rows = paint_frames(&job);
        if (!animation->between_rows) {
            tile_animation_destroy(animation);
            return NULL;
        }
    }
    set->art_pixels += job.pixels;
    tileset_count_art(set, job.bytes);
    return animation;
}
