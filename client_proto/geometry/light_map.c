#include "geometry/light_map.h"

#include "base/array.h"
#include "base/hash.h"
#include "geometry/fog_weights.h"
#include "geometry/terrain_internal.h"
#include "platform/wide_vectors.h"

#include <stdlib.h>

enum { CHANNELS = 3, MAX_ROWS_OF_HILLS = 1024 };

_Static_assert((ISOBAKE_MAX_LIGHTS + 1) * 255 <= UINT16_MAX, "the sum of all lights fits 16 bits");

struct square_sums {
    uint16_t channels[CHANNELS][SQUARE_POINTS];
};

struct light_cache {
    struct light_lattice lattice;
    struct box squares; /* those whose ground shows: the lattice's own, unless there are hills */
    uint64_t squares_key;
    struct fog_weights fog_weights;
    struct light_patch *patches;
    size_t patch_capacity;

    float *ground_rows;       /* with hills: from lattice_find_ground() */
    struct square_sums *sums; /* of `squares`; all 0 between updates */
    uint32_t *pixels;         /* of `squares`, and then with hills of the lattice */
    size_t ground_capacity, sum_capacity, pixel_capacity;
};

void light_map_finish(struct light_map *map) {
    struct light_cache *cache = map->cache;
    *map = (struct light_map){0};
    if (!cache)
        return;
    for (size_t i = 0; i < cache->patch_capacity; i++)
        light_patch_finish(&cache->patches[i]);
    free(cache->patches);
    fog_weights_finish(&cache->fog_weights);
    free(cache->ground_rows);
    free(cache->sums);
    free(cache->pixels);
    free(cache);
}

size_t light_map_bytes(const struct light_map *map) {
    const struct light_cache *cache = map->cache;
    if (!cache)
        return 0;
    size_t bytes = sizeof *cache + cache->fog_weights.capacity * sizeof(struct square_weights) +
                   cache->ground_capacity * sizeof *cache->ground_rows +
                   cache->sum_capacity * sizeof *cache->sums +
                   cache->pixel_capacity * sizeof *cache->pixels;
    for (size_t i = 0; i < cache->patch_capacity; i++)
        bytes += light_patch_bytes(&cache->patches[i]);
    return bytes;
}

static bool has_hills(const struct light_view *view) {
    return view->ground && (view->ground->source.lowest || view->ground->source.highest);
}

/* The rows of points whose ground shows on the lattice. */
static struct box find_hills(struct light_cache *cache, const isobake_terrain *ground) {
    struct box points = cache->lattice.points;
    int64_t first = INT64_MAX, last = INT64_MIN;
    lattice_find_ground(&cache->lattice, ground, cache->ground_rows);
    for (size_t i = 0; i < box_area(points); i++) {
        first = min64(first, whole_below(cache->ground_rows[i]));
        last = max64(last, whole_below(cache->ground_rows[i]) + 1);
    }
    return (struct box){points.x0, points.y0 + first, points.x1,
                        min64(points.y0 + last + 1, points.y1 + first + MAX_ROWS_OF_HILLS)};
}

static bool find_squares(struct light_cache *cache, const struct light_view *view) {
    struct light_lattice lattice = light_lattice_over(view->grid, view->world, view->zoom);
    uint64_t key = hash_bytes(hash_with(has_hills(view), has_hills(view) ? view->version : 0),
                              &lattice, sizeof lattice);
    if (key == cache->squares_key)
        return true;
    if (has_hills(view) &&
        !ARRAY_RESERVE(cache->ground_rows, cache->ground_capacity, box_area(lattice.points)))
        return false;
    cache->lattice = lattice;
    cache->squares_key = key;
    struct box points = has_hills(view) ? find_hills(cache, view->ground) : lattice.points;
    cache->squares = (struct box){points.x0 / SQUARE_SIDE, floor_div(points.y0, SQUARE_SIDE),
                                  points.x1 / SQUARE_SIDE, ceil_div(points.y1, SQUARE_SIDE)};
    return true;
}

static inline uint16_t weighed(uint16_t value, uint16_t weight) {
    return (uint16_t)(value * weight + FULL_WEIGHT / 2) >> 8;
}

static inline void add_square(struct square_sums *restrict sums,
                              const struct square_weights *restrict weights, uint32_t color) {
#pragma GCC unroll 3
    for (int channel = 0; channel < CHANNELS; channel++)
        for (int i = 0; i < SQUARE_POINTS; i++)
            sums->channels[channel][i] += weighed(channel_of(color, channel), weights->at[i]);
}

WIDE_VECTORS static void add_patch(const struct light_cache *cache,
                                   const struct light_patch *patch) {
    struct box all = cache->squares;
    int64_t w = all.x1 - all.x0;
    uint32_t color = patch->source.color;
    struct square_sums *sums =
        cache->sums + (patch->squares.y0 - all.y0) * w + (patch->squares.x0 - all.x0);
    for (const struct lit_square *lit = patch->lit; lit < patch->lit + patch->count; lit++)
        add_square(&sums[lit->row * w + lit->column], &lit->weights, color);
}

static inline uint16_t finish_channel(uint16_t sum, uint16_t ambient, uint16_t fog) {
    uint16_t light = sum + ambient;
    return weighed(light < 255 ? light : 255, fog);
}

/* `out` is in rows of `w` pixels. */
static inline void finish_square(struct square_sums *restrict sums,
                                 const struct square_weights *restrict fog, uint32_t ambient,
                                 uint32_t *restrict out, int64_t w) {
    uint16_t halves[2 * SQUARE_POINTS];
    for (size_t i = 0; i < SQUARE_POINTS; i++) {
        uint16_t red = finish_channel(sums->channels[0][i], channel_of(ambient, 0), fog->at[i]);
        uint16_t green = finish_channel(sums->channels[1][i], channel_of(ambient, 1), fog->at[i]);
        uint16_t blue = finish_channel(sums->channels[2][i], channel_of(ambient, 2), fog->at[i]);
        halves[2 * i] = (uint16_t)(red | green << 8);
        halves[2 * i + 1] = blue | 0xff00;
        sums->channels[0][i] = sums->channels[1][i] = sums->channels[2][i] = 0;
    }
#pragma GCC unroll 4
    for (int64_t row = 0; row < SQUARE_SIDE; row++)
        memcpy(out + row * w, halves + 2 * row * SQUARE_SIDE, SQUARE_SIDE * sizeof *out);
}

WIDE_VECTORS static void finish_squares(const struct light_cache *cache, uint32_t ambient) {
    int64_t w = cache->squares.x1 - cache->squares.x0, h = cache->squares.y1 - cache->squares.y0;
    const struct square_weights *fog = cache->fog_weights.squares;
    struct square_sums *sums = cache->sums;
    uint32_t *pixels = cache->pixels;
    for (int64_t j = 0; j < h; j++)
        for (int64_t i = 0; i < w; i++)
            finish_square(sums++, fog++, ambient, pixels + j * w * SQUARE_POINTS + i * SQUARE_SIDE,
                          w * SQUARE_SIDE);
}

static uint32_t mix_colors(uint32_t a, uint32_t b, uint32_t weight) {
    uint32_t even = (a & 0x00ff00ff) * (FULL_WEIGHT - weight) + (b & 0x00ff00ff) * weight;
    uint32_t odd = (a >> 8 & 0x00ff00ff) * (FULL_WEIGHT - weight) + (b >> 8 & 0x00ff00ff) * weight;
    return (even >> 8 & 0x00ff00ff) | (odd & 0xff00ff00);
}

/* Moves each point's light to where its ground shows. */
static void drape_over_hills(const struct light_cache *cache, uint32_t *out) {
    struct box shown = cache->lattice.points;
    int64_t w = shown.x1 - shown.x0, top = cache->squares.y0 * SQUARE_SIDE;
    int64_t last = (cache->squares.y1 * SQUARE_SIDE - top - 1) * FULL_WEIGHT - 1;
    const float *row = cache->ground_rows;
    for (int64_t j = shown.y0; j < shown.y1; j++) {
        for (int64_t i = 0; i < w; i++) {
            int64_t at =
                clamp64((int64_t)(*row++ * FULL_WEIGHT) + (shown.y0 - top) * FULL_WEIGHT, 0, last);
            const uint32_t *upper = cache->pixels + at / FULL_WEIGHT * w + i;
            *out++ = mix_colors(upper[0], upper[w], (uint32_t)(at % FULL_WEIGHT));
        }
    }
}

static bool update_patches(struct light_cache *cache, const struct lighting *lighting,
                           const struct light_view *view) {
    if (!ARRAY_RESERVE(cache->patches, cache->patch_capacity, lighting->source_count))
        return false;
    for (size_t i = 0; i < lighting->source_count; i++)
        if (!light_patch_update(&cache->patches[i], &lighting->sources[i], &view->blockers,
                                view->version, cache->squares, cache->lattice.step))
            return false;
    return true;
}

bool light_map_update(struct light_map *map, const struct lighting *lighting,
                      const struct light_view *view) {
    if (!map->cache && !(map->cache = calloc(1, sizeof *map->cache)))
        return false;
    struct light_cache *cache = map->cache;
    if (!find_squares(cache, view) || !update_patches(cache, lighting, view) ||
        !fog_weights_update(&cache->fog_weights, lighting->fog, &cache->lattice, cache->squares))
        return false;
    struct box shown = cache->lattice.points;
    map->lights =
        (struct placed_lights){cache->patches, lighting->source_count,
                               lighting->has_light ? lighting->ambient : COLOR_WHITE, lighting->fog,
                               lattice_place(&cache->lattice, shown.x0, (double)shown.y0)};
    uint64_t hash =
        hash_with(hash_with(cache->squares_key, cache->fog_weights.key), map->lights.ambient);
    for (size_t i = 0; i < lighting->source_count; i++)
        if (cache->patches[i].count)
            hash = hash_with(hash ^ cache->patches[i].weights_key, cache->patches[i].source.color);
    if (hash == map->hash)
        return true;

    isobake_point spacing = cache->lattice.spacing;
    size_t count = box_area(cache->squares) * SQUARE_POINTS;
    size_t draped = has_hills(view) ? box_area(shown) : 0;
    map->hash = 0;
    if (!ARRAY_RESERVE(cache->sums, cache->sum_capacity, box_area(cache->squares)) ||
        !ARRAY_RESERVE(cache->pixels, cache->pixel_capacity, count + draped))
        return false;
    for (size_t i = 0; i < lighting->source_count; i++)
        if (cache->patches[i].count)
            add_patch(cache, &cache->patches[i]);
    finish_squares(cache, map->lights.ambient);
    if (draped)
        drape_over_hills(cache, cache->pixels + count);
    map->pixels = cache->pixels + (draped ? count : 0);
    map->w = (int32_t)(shown.x1 - shown.x0);
    map->h = (int32_t)(shown.y1 - shown.y0);
    map->world =
        (isobake_rect){((double)shown.x0 - 0.5) * spacing.x, ((double)shown.y0 - 0.5) * spacing.y,
                       map->w * spacing.x, map->h * spacing.y};
    map->hash = hash;
    return true;
}
