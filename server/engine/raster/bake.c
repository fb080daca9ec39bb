#include "engine/raster/bake.h"

#include "engine/map/content_hash.h"
#include "engine/map/overlay.h"
#include "engine/raster/preview.h"
#include "engine/raster/sampler.h"
#include "engine/raster/slopes.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)CHUNK_SIZE == PAINTER_SIZE, "the painter's target is a chunk");

struct baker {
    _Alignas(CHUNK_ALIGNMENT) uint32_t fine[CHUNK_SIZE * CHUNK_SIZE]; /* not yet scaled down */
    struct painter painter;
    struct overlay overlay;
    /* A buffer that is baked into twice in a row is scratch memory, and so is in the processor's
     * cache. */
    const uint32_t *last_chunk;
};

struct baker *baker_create(void) {
    struct baker *baker = aligned_alloc(CHUNK_ALIGNMENT, sizeof *baker);
    if (baker) {
        baker->painter.kernels = kernels_select();
        baker->last_chunk = NULL;
    }
    return baker;
}

void baker_destroy(struct baker *baker) {
    free(baker);
}

struct layer_job {
    struct painter *painter;
    int64_t left, top; /* the target's place in the world */
    uint32_t tint;
    int64_t time_ms;
    struct overlay *overlay; /* or null */
};

static void draw(const struct layer_job *job, const struct placed_art *placed,
                 const struct art *art) {
    painter_draw(job->painter, art, placed->x - job->left, placed->y - job->top,
                 placed->opacity == 255 ? job->tint : pixel_scale(job->tint, placed->opacity));
}

static void draw_backdrop(const struct placed_art *placed, void *job) {
    draw(job, placed, placed->animation->backdrop);
}

static void draw_surface(const struct placed_art *placed, void *context) {
    const struct layer_job *job = context;
    if (job->overlay && overlay_takes(job->overlay, placed) &&
        !((job->tint >> 24 & placed->opacity) == 255 &&
          overlay_is_solid(job->overlay, placed->animation)))
        return;
    draw(job, placed, tile_animation_art(placed->animation, job->time_ms));
}

/* Paints at least `wanted`, on a target whose top left pixel is (left, top) in the world. */
static void paint(struct baker *baker, const struct map *map, const struct draw_params *params,
                  struct box wanted, int64_t left, int64_t top, uint32_t *target,
                  enum destination destination) {
    struct painter *painter = &baker->painter;
    struct overlay *overlay = params->has_overlay ? &baker->overlay : NULL;
    if (overlay)
        overlay_begin(overlay, left, top);
    struct box clip = painter_snap(box_moved(wanted, -left, -top));
    painter_begin(painter, target, clip);
    for (size_t layer = 0; layer < map->def->layer_count; layer++) {
        if (!layer_is_baked(params, map->def, layer))
            continue;
        struct layer_walk walk = layer_walk_prepare(map, layer, box_moved(clip, left, top));
        struct layer_job job = {painter,         left,   top, layer_tint(params, map->def, layer),
                                params->time_ms, overlay};
        if (walk.features & NODE_HAS_SLOPES) {
            slopes_paint(painter, &walk, left, top);
        } else {
            layer_walk_backdrops(&walk, draw_backdrop, &job);
            layer_walk_forward(&walk, draw_surface, &job);
        }
    }
    painter_complete(painter, destination);
}

bool bake_box(struct baker *baker, const struct map *map, const struct draw_params *params,
              struct box box, uint32_t *pixels, struct fault *fault) {
    struct map *region = map->ops->stored_region(map, params, box, fault);
    if (!region)
        return false;
    paint(baker, region, params, box, box.x0, box.y0, pixels, DESTINATION_CACHED);
    map_unref(region);
    return true;
}

/* Box-filters `fine`, in place, until it is the size of `out`. */
static void shrink(const struct kernels *kernels, struct image fine, const struct image *out) {
    while (fine.w > out->w) {
        fine.w /= 2;
        fine.h /= 2;
        for (int64_t y = 0; y < fine.h; y++)
            kernels->halve(image_row(fine.w == out->w ? out : &fine, y), image_row(&fine, 2 * y),
                           image_row(&fine, 2 * y + 1), (size_t)fine.w);
    }
}

/* A palette map is seldom sparse and its slopes are slow to hash, so only its blocks are tested. */
static bool is_blank(const struct map *map, const struct draw_params *params, struct box box) {
    if (map->def->has_palette)
        return box_is_empty(layer_walk_prepare(map, 0, box).overhang);
    return !content_hash_of_box(map, params, box).count;
}

/* Fills `out` from as much of the world as fits the baker's scratch at a pitch of 2^shift. */
static void bake_part(struct baker *baker, const struct map *map, const struct draw_params *params,
                      struct box box, int shift, const struct image *out) {
    if (is_blank(map, params, box)) {
        for (int32_t y = 0; y < out->h; y++)
            memset(image_row(out, y), 0, (size_t)out->w * sizeof(uint32_t));
        return;
    }
    struct image fine = {baker->fine, (int32_t)((box.x1 - box.x0) >> shift),
                         (int32_t)((box.y1 - box.y0) >> shift), CHUNK_SIZE};
    if (shift)
        sampler_paint(map, params, box, shift, &fine);
    else
        paint(baker, map, params, box, box.x0, box.y0, fine.pixels, DESTINATION_CACHED);
    shrink(baker->painter.kernels, fine, out);
}

static void bake_coarse(struct baker *baker, const struct map *map,
                        const struct draw_params *params, struct chunk_key key, int shift,
                        struct box wanted, uint32_t *pixels) {
    int level = key.level;
    int64_t pixel = INT64_C(1) << level, step = (int64_t)CHUNK_SIZE << shift;
    struct box chunk = chunk_box(key);
    struct image target = {pixels, CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE};
    wanted = (struct box){wanted.x0 & -pixel, wanted.y0 & -pixel, (wanted.x1 + pixel - 1) & -pixel,
                          (wanted.y1 + pixel - 1) & -pixel};
    for (int64_t y = wanted.y0; y < wanted.y1; y += step) {
        for (int64_t x = wanted.x0; x < wanted.x1; x += step) {
            struct box part = box_intersection((struct box){x, y, x + step, y + step}, wanted);
            struct image out = image_crop(
                &target, (int32_t)((x - chunk.x0) >> level), (int32_t)((y - chunk.y0) >> level),
                (int32_t)((part.x1 - x) >> level), (int32_t)((part.y1 - y) >> level));
            bake_part(baker, map, params, part, shift, &out);
        }
    }
}

static void bake_tiles(struct baker *baker, const struct map *map, const struct draw_params *params,
                       struct chunk_key key, int shift, struct box wanted, uint32_t *pixels) {
    struct box chunk = chunk_box(key);
    enum destination destination =
        pixels == baker->last_chunk ? DESTINATION_CACHED : DESTINATION_STREAMED;
    baker->last_chunk = pixels;
    if (key.level == 0)
        paint(baker, map, params, wanted, chunk.x0, chunk.y0, pixels, destination);
    else
        bake_coarse(baker, map, params, key, shift, wanted, pixels);
}

static int sampling_shift(const struct map *map, int level) {
    /* On the last level before an overview a tile is 8 by 4 pixels, and 4 samples to a pixel do. */
    return level == map->ops->overview_level - 1 ? level - 1 : sampler_shift(map->def->grid, level);
}

int64_t bake_part_side(const struct map *map, int level) {
    if (level >= map->ops->overview_level)
        return (int64_t)CHUNK_SIZE << level;
    return sampling_shift(map, level) ? 2 * CHUNK_SIZE : CHUNK_SIZE;
}

void bake_preview(struct baker *baker, const struct map *map, const struct draw_params *params,
                  struct chunk_key key, struct box part, uint32_t *pixels) {
    int shift = key.level + 1;
    struct box chunk = chunk_box(key);
    struct image half = {baker->fine, (int32_t)((part.x1 - part.x0) >> shift),
                         (int32_t)((part.y1 - part.y0) >> shift), CHUNK_SIZE / 2};
    preview_paint(map, params, part, shift, &half);
    pixels +=
        ((part.y0 - chunk.y0) >> key.level) * CHUNK_SIZE + ((part.x0 - chunk.x0) >> key.level);
    for (int32_t y = 0; y < half.h; y++) {
        uint32_t *row = pixels + (size_t)y * 2 * CHUNK_SIZE;
        for (size_t x = 0; x < (size_t)half.w; x++)
            row[2 * x] = row[2 * x + 1] = image_row(&half, y)[x];
        memcpy(row + CHUNK_SIZE, row, (size_t)half.w * 2 * sizeof *row);
    }
}

bool bake_chunk(struct baker *baker, const struct map *map, const struct draw_params *params,
                struct chunk_key key, const struct box *changed, uint32_t *pixels,
                struct fault *fault) {
    struct box chunk = chunk_box(key), wanted = changed ? box_intersection(*changed, chunk) : chunk;
    if (box_is_empty(wanted))
        return true;
    if (map->ops->paint_overview(map, params, chunk, key.level, wanted, baker->fine, pixels))
        return true;
    /* The painted box is rounded out to whole pixels of the level and whole cells of the
     * painter. */
    int64_t step = max64(INT64_C(1) << key.level, CELL_W);
    struct box painted = {wanted.x0 & -step, wanted.y0 & -step, (wanted.x1 + step - 1) & -step,
                          (wanted.y1 + step - 1) & -step};
    struct map *region = map->ops->stored_region(map, params, painted, fault);
    if (!region)
        return false;
    bake_tiles(baker, region, params, key, sampling_shift(map, key.level), wanted, pixels);
    map_unref(region);
    return true;
}
